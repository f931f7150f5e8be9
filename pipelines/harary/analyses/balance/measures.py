"""The measures of Rusnak and Tesic (Data Mining and Knowledge Discovery 35, 2021), from exact counts.

Each comes from integers by correctly rounded steps, so it has the same bits on every device. A tie gives
every vertex half a state, so majorities are counted in halves.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Array, device_of

from ...core.tables import described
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

    @classmethod
    def of(cls, tally: Tally, problem: BalanceProblem, order: Array) -> "Cloud":
        """`order` is the scope's vertex for each of the problem's."""
        device, counts, number = problem.device, tally.counts, invert(order)
        component = device.xp.searchsorted(device.put(problem.starts, np.int32), number, side="right") - 1
        states = device.put(np.minimum(problem.totals, tally.trees))[component]
        ties = counts["ties"][component] if "ties" in counts else device.xp.zeros_like(states)
        return cls(states, ties, 2 * counts["majority"][number] + ties, counts["in_tree"], counts["negative"])

    def status(self) -> Array:
        return self.majority_halves / (2 * self.states)

    def status_error(self) -> Array:
        """The standard error of each status, as a mean of two or more states that count 0, 1/2 or 1."""
        xp, states, halves = device_of(self.states).xp, self.states, self.majority_halves
        spread = states * (2 * halves - self.ties) - halves * halves
        return xp.sqrt(spread / (4 * states * states) / (states - 1))


def measure(scope: Scope, cloud: Cloud, sampled: bool) -> tuple[pa.Table, pa.Table]:
    """The columns that `balance` adds to the nodes and to the edges. A random sample has error bars."""
    xp, states = scope.graph.device.xp, cloud.states[scope.source]
    end_quarters = cloud.majority_halves[scope.source] + cloud.majority_halves[scope.target]
    # A negative edge has one end in the majority, and a positive edge has both or neither.
    agreement_quarters = end_quarters - 2 * cloud.negative
    agreement_at_vertex = xp.zeros(len(scope.vertices), xp.uint64)
    for end in (scope.source, scope.target):
        xp.add.at(agreement_at_vertex, end, agreement_quarters.view(xp.uint64))
    degree = scope.graph.degree[scope.vertices].astype(xp.int64)
    flipped = xp.where(scope.sign < 0, states - cloud.negative, cloud.negative)

    errors = {"status_error": (_error_column(scope, cloud), "Standard error of status")} if sampled else {}
    nodes = described(
        status=(
            scope.node_column(cloud.status()),
            "Share of the balanced states in which the vertex is in the majority",
        ),
        **errors,
        influence=(
            scope.node_column(agreement_at_vertex / (4 * cloud.states * degree)),
            "Mean agreement of the vertex's edges",
        ),
    )
    edges = described(
        tree_share=(
            scope.edge_column(cloud.in_tree / states),
            "Share of the spanning trees that hold the edge",
        ),
        negative_share=(
            scope.edge_column(cloud.negative / states),
            "Share of the balanced states in which the edge is negative",
        ),
        flipped_share=(
            scope.edge_column(flipped / states),
            "Share of the balanced states that change the edge's sign",
        ),
        agreement=(
            scope.edge_column(agreement_quarters / (4 * states)),
            "Share of the balanced states with both ends in the majority",
        ),
        authority=(scope.edge_column(end_quarters / (4 * states)), "Mean status of the edge's two ends"),
    )
    return nodes, edges


def _error_column(scope: Scope, cloud: Cloud) -> pa.Array:
    if int(cloud.states[0]) == 1:
        return pa.nulls(scope.graph.node_count, pa.float64())
    return scope.node_column(cloud.status_error())
