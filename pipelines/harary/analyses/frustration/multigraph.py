"""The input's rows as the edges of a multigraph, in which loops and repeated pairs stay.

Any two camps frustrate every negative loop, and either all positive or all negative rows of a pair. So the
loops and the lighter sign of each pair are a constant cost, and the search needs only what is left of the
heavier sign: a simple graph. In the certificate, that constant is cycles of one and of two rows.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.graph.layout import starts_of
from harary_kernels.graph.pairs import first_rows
from harary_kernels.runtime.arrays import gather, mask_of, select
from harary_kernels.runtime.device import CPU, Array, Device, to_host
from harary_kernels.runtime.histograms import count_true

from ...algorithms.packing.certificate import EXACT_BITS, Certificate
from ...algorithms.packing.costs import Costs, in_units
from ...algorithms.packing.problem import Problem
from ...algorithms.scope import Scope
from ...core.graph import Rows, SignedGraph


def count_contradictions(graph: SignedGraph) -> int:
    """Return the number of pairs that have rows of both signs, plus that of the negative loops."""
    source, target, _, sign = graph.rows
    if len(sign) == graph.edge_count:
        return 0  # each row is an edge of its own
    proper = select((source != target) & (sign != 0))
    pair, negative = first_rows(graph.node_count, *map(proper.take, (source, target))), proper.take(sign) < 0
    has_positive, has_negative = (mask_of(select(own).take(pair), len(pair)) for own in (~negative, negative))
    return count_true(has_positive & has_negative) + count_true((source == target) & (sign < 0))


def rows_within(scope: Scope) -> Rows:
    """Return the rows that have a sign and both ends in `scope`, in its numbering and on its device."""
    rows, inside = Rows._make(map(scope.graph.device.put, scope.graph.rows)), scope.of_vertices
    kept = select(gather(inside.flags, rows.source) & gather(inside.flags, rows.target) & (rows.sign != 0))
    source, target, weight, sign = map(kept.take, rows)
    return Rows(inside.rows.ranks(source), inside.rows.ranks(target), weight, sign)


class Bundles(NamedTuple):
    """The rows of each pair and sign as one edge, on the host.

    Edge `2p` has the positive rows of pair `p`. Edge `2p + 1` runs the other way, and has the negative ones.
    """

    problem: Problem  # its couplings are only signs
    cost: np.ndarray  # of each bundle's rows together, in units
    unit: float
    capacity: np.ndarray  # the same in the user's units, and never above the exact sum

    @classmethod
    def of(cls, vertices: int, rows: Rows, weighted: bool) -> "Bundles":
        source, target, weight, sign = map(to_host, rows)
        keys = np.minimum(source, target).astype(np.int64) << 32 | np.maximum(source, target)
        keys, pair = np.unique(keys, return_inverse=True)
        ends = np.stack([keys >> 32, keys & 2**32 - 1], axis=1).astype(np.int32)
        problem = Problem(vertices, ends.ravel(), ends[:, ::-1].ravel(), np.tile([1.0, -1.0], len(keys)))
        bundle, weight = 2 * pair + (sign < 0), np.abs(weight) if weighted else np.ones(len(sign))

        def added(values: np.ndarray) -> np.ndarray:
            return np.bincount(bundle, values, problem.edges).astype(np.float64)

        cost, unit = in_units(weight)
        quantum = np.ldexp(1.0, np.maximum(np.frexp(added(weight))[1] - EXACT_BITS, -1074))[bundle]
        return cls(problem, added(cost), unit, added(np.floor(weight / quantum) * quantum))

    @property
    def is_loop(self) -> np.ndarray:
        """A flag for each pair."""
        return self.problem.source[::2] == self.problem.target[::2]

    @property
    def constant(self) -> np.ndarray:
        """For each pair, the cost in units that no two camps avoid."""
        return np.where(self.is_loop, self.cost[1::2], np.minimum(self.cost[::2], self.cost[1::2]))

    def net_costs(self, device: Device) -> Costs:
        """Return the simple graph of what each pair costs beyond the constant. Its edges are bundles."""
        net = self.cost - np.repeat(self.constant, 2)
        edges = np.flatnonzero((net > 0) & ~np.repeat(self.is_loop, 2)).astype(np.int32)
        ends, net = (self.problem.source[edges], self.problem.target[edges]), net[edges]
        simple = Problem(self.problem.vertices, *ends, net * self.problem.coupling[edges])
        return Costs(simple.on(device), edges, net * self.unit, self.unit)

    def certificate(self, cycles: Cycles, edges: Array, vertices: Array) -> Certificate:
        """Return the loops, the pairs of opposite rows and `cycles`, whose edges are the bundles `edges`.

        `vertices` has the graph's vertex for each one here.
        """
        longer = cycles._replace(edges=gather(edges, cycles.edges)).on(CPU)
        pairs = np.flatnonzero(self.constant).astype(np.int32)
        taken = np.stack([~self.is_loop[pairs], np.ones(len(pairs), bool)], axis=1)
        steps = np.stack([2 * pairs, 2 * pairs + 1], axis=1)[taken]
        packing = Cycles.joined([Cycles(starts_of(taken.sum(axis=1)), steps, self.constant[pairs]), longer])
        return Certificate.of(self.problem, packing, self.unit, self.capacity, to_host(vertices), signed=True)
