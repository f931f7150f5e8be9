"""A lower bound: any factions disagree with an edge of each cycle that has exactly one negative edge.

So a packing of such cycles bounds the disagreements (Chopra and Rao, Mathematical Programming 59, 1993).
"""

import math
from typing import Any

import numpy as np

from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array

from ...algorithms.packing.certificate import Certificate
from ...algorithms.packing.costs import Costs
from ...algorithms.packing.problem import ROUNDING_MARGIN, TOLERANCE, Problem, place_for
from ...algorithms.packing.rounds import ROUNDS_PER_TURN, Packing
from ...algorithms.scope import Scope
from ...core.deadline import Deadline
from ...core.messages import progress


def find_lower_bound(
    scope: Scope, cost: Array | None, disagrees: Array, seed: int, deadline: Deadline
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Figures for the summary, and the certificate. `cost` is as the weight of `Costs.of`."""
    place, counts = place_for(scope.edge_count, scope.graph.device), cost is None
    problem, edges, weight, unit = Costs.of(scope, cost, place)
    packing = Packing(problem, np.random.default_rng(seed), deadline, one_negative=True)
    broken = gather(place.put(disagrees), edges)
    is_whole = _pack(packing, problem, broken, (1 - 2 * ROUNDING_MARGIN) * counts, deadline)
    cycles = Certificate.of(problem, packing.best, unit, weight, place.put(scope.vertices))
    amount = float(cycles.amounts.sum())
    figures = {
        "lower": math.ceil(amount) if counts else amount,
        "lower_cycles": len(cycles.amounts),
        "lower_cut_short": not is_whole,
    }
    return figures, cycles.table(scope.graph)


def _pack(packing: Packing, problem: Problem, broken: Array, slack: float, deadline: Deadline) -> bool:
    """Whether the packing came within `slack` of what the `broken` edges cost, or stalled, in time."""
    negative, upper = problem.negative, problem.cost_of(broken)
    packing.route(negative & broken, ~negative & ~broken, broken)  # these cycles waste nothing
    packing.route(negative, ~negative, broken)
    with progress("Lower bound", deadline.seconds, "seconds") as advance:
        while not packing.has_stalled:
            for _ in range(ROUNDS_PER_TURN):
                is_open = packing.totals < upper * (1 - TOLERANCE)
                if not is_open.any() or packing.totals.sum() >= upper.sum() - slack:
                    return True
                if deadline.expired:
                    return False
                packing.grow(negative & problem.per_edge(is_open))
                advance(deadline.elapsed)
            packing.end_turn(upper, is_open)
    return not deadline.expired
