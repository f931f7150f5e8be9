"""A lower bound: any factions disagree with an edge of each cycle that has exactly one negative edge.

So a packing of such cycles bounds the disagreements (Chopra and Rao, Mathematical Programming 59, 1993).
"""

import math
from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...core.deadline import Deadline
from ...core.graph import SignedGraph
from ...core.messages import progress
from ..frustration.certificate import cycle_table, cycle_vertices, without_rounding
from ..frustration.lower import ROUNDS_PER_TURN, Packing
from ..frustration.problem import TOLERANCE, Problem
from ..frustration.search import ROUNDING_MARGIN
from ..frustration.units import in_units
from ..scope import Scope


def find_lower_bound(
    graph: SignedGraph,
    scope: Scope,
    cost: np.ndarray,
    disagrees: np.ndarray,
    counts: bool,
    seed: int,
    deadline: Deadline,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Figures for the summary, and the certificate. With `counts` each edge's `cost` is 1."""
    scaled, unit = in_units(cost)
    costly = np.flatnonzero(scaled)
    source, target, sign = (to_host(each)[costly] for each in (scope.source, scope.target, scope.sign))
    problem = Problem(len(scope.vertices), source, target, sign * scaled[costly])
    packing = Packing(problem, np.random.default_rng(seed), deadline, one_negative=True)
    is_whole = _pack(packing, problem, disagrees[costly], (1 - 2 * ROUNDING_MARGIN) * counts, deadline)
    cycles = without_rounding(packing.best._replace(amounts=packing.best.amounts * unit), cost[costly])
    amount = float(cycles.amounts.sum())
    figures = {
        "lower": math.ceil(amount) if counts else amount,
        "lower_cycles": len(cycles.amounts),
        "lower_cut_short": not is_whole,
    }
    return figures, cycle_table(graph, cycles, to_host(scope.vertices)[cycle_vertices(problem, cycles)])


def _pack(packing: Packing, problem: Problem, broken: np.ndarray, slack: float, deadline: Deadline) -> bool:
    """Whether the packing came within `slack` of what the `broken` edges cost, or stalled, in time."""
    negative, component = problem.negative, problem.edge_component
    upper = np.bincount(component[broken], problem.cost[broken], len(problem.sizes))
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
                packing.grow(negative & is_open[component])
                advance(deadline.elapsed)
            packing.end_turn(upper, is_open)
    return not deadline.expired
