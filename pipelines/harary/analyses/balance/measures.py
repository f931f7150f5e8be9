"""The measures of Rusnak and Tesic (Data Mining and Knowledge Discovery 35, 2021), from exact counts.

Each comes from integers by correctly rounded steps, so it has the same bits on every device. A tie gives
every vertex half a state, so majorities are counted in halves.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Array, device_of

from ...core.columns import Column, Columns
from ...execution.tally import Tally
from ..scope import Scope
from .numbering import invert
from .problem import BalanceProblem


@dataclass(frozen=True)
class Cloud:
    """Counts over the balanced states of a scope, as int64 in the scope's own order."""

    states: Array  # for each vertex: the states of its component
    ties: Array  # for each vertex: those with no majority
    majority_halves: Array  # for each vertex: twice the states with it in the majority, plus the ties
    in_tree: Array  # for each edge: the trees that hold it
    negative: Array  # for each edge: the states in which it is negative
    common_states: int | None  # the states of every component, if all have equally many

    @classmethod
    def of(cls, tally: Tally, problem: BalanceProblem, order: Array) -> "Cloud":
        """`order` is the scope's vertex for each of the problem's."""
        device, counts, number = problem.device, tally.counts, invert(order)
        component = device.xp.searchsorted(device.put(problem.starts, np.int32), number, side="right") - 1
        totals = np.minimum(problem.totals, tally.samples)
        states, common = device.put(totals)[component], None if np.ptp(totals) else int(totals[0])
        ties = counts["ties"][component] if "ties" in counts else device.xp.zeros_like(states)
        return cls(
            states, ties, 2 * counts["majority"][number] + ties, counts["in_tree"], counts["negative"], common
        )

    def status(self) -> Array:
        return self.majority_halves / (2 * self.states)

    def status_error(self) -> Array:
        """The standard error of each status, as a mean of two or more states that count 0, 1/2 or 1."""
        xp, states, halves = device_of(self.states).xp, self.states, self.majority_halves
        spread = states * (2 * halves - self.ties) - halves * halves
        return xp.sqrt(spread / (4 * states * states) / (states - 1))


def measure(scope: Scope, cloud: Cloud, sampled: bool) -> dict[str, Columns]:
    """The columns that `balance` adds to the nodes and to the edges. A random sample has error bars."""
    xp = scope.graph.device.xp
    states = cloud.states[scope.source] if cloud.common_states is None else cloud.common_states
    end_quarters = cloud.majority_halves[scope.source] + cloud.majority_halves[scope.target]
    # A negative edge has one end in the majority, and a positive edge has both or neither.
    agreement_quarters = end_quarters - 2 * cloud.negative
    agreement_at_vertex = xp.zeros(len(scope.vertices), xp.uint64)
    for end in (scope.source, scope.target):
        xp.add.at(agreement_at_vertex, end, agreement_quarters.view(xp.uint64))
    degree = scope.graph.degree[scope.vertices].astype(xp.int64)

    def share(counts: Array, parts: int = 1) -> Column:
        return scope.edge_column(counts.astype(xp.uint32), divisor=parts * states)  # 4 * MAX_TREES fits

    nodes = {
        "status": scope.node_column(cloud.status()),
        **({"status_error": _error_column(scope, cloud)} if sampled else {}),
        "influence": scope.node_column(agreement_at_vertex / (4 * cloud.states * degree)),
    }
    edges = {
        "tree_share": share(cloud.in_tree),
        "negative_share": share(cloud.negative),
        "flipped_share": share(xp.where(scope.sign < 0, states - cloud.negative, cloud.negative)),
        "agreement": share(agreement_quarters, 4),
        "authority": share(end_quarters, 4),
    }
    return {"nodes": nodes, "edges": edges}


def _error_column(scope: Scope, cloud: Cloud) -> Column:
    if cloud.common_states == 1:
        return Column(pa.nulls(scope.graph.node_count, pa.float64()))
    return scope.node_column(cloud.status_error())
