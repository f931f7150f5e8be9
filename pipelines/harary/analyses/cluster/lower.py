"""The lower bound of `cluster`, as figures and a table."""

import math
from typing import Any

from harary_kernels.runtime.device import Array

from ...algorithms.packing.multicut import MulticutBound
from ...algorithms.packing.problem import ROUNDING_MARGIN
from ...algorithms.scope import Scope
from ...core.deadline import Deadline
from ...core.messages import progress


def find_lower_bound(
    scope: Scope, cost: Array | None, labels: Array, seed: int, deadline: Deadline
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Figures for the summary, and the certificate. Without a signed `cost`, each edge counts once."""
    counts = cost is None
    bound = MulticutBound(
        len(scope.vertices), scope.source, scope.target, scope.sign if counts else cost, seed, deadline
    )
    with progress("Lower bound", deadline.seconds, "seconds") as advance:
        while (is_open := bound.tighten(labels, (1 - 2 * ROUNDING_MARGIN) * counts)) and not deadline.expired:
            advance(deadline.elapsed)
    cycles = bound.certificate(scope.vertices)
    amount = float(cycles.amounts.sum())
    figures = {
        "lower": math.ceil(amount) if counts else amount,
        "lower_cycles": len(cycles.amounts),
        "lower_cut_short": is_open,
    }
    return figures, cycles.table(scope.graph)
