"""Runs the three stages of balancing on ranges of trees."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from harary_kernels.balance.bulk import States, balance_in_bulk, bulk_bytes_per_tree
from harary_kernels.balance.components import count_majorities, largest_component_sides, side_sizes
from harary_kernels.balance.cycles import balance_cycles
from harary_kernels.balance.trees import BfsTrees, Sampler
from harary_kernels.graph.roots import roots_by_degree
from harary_kernels.graph.signed import SignedCsr
from harary_kernels.graph.union import DisjointUnion
from harary_kernels.runtime.batches import batch_size
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.errors import UsageError
from ...execution.tally import Tally
from .problem import BalanceProblem
from .spec import BalanceOptions

Arrays = dict[str, Array]


class Balancer:
    """The CSR and sampler of a problem with one component, on its device."""

    def __init__(self, problem: BalanceProblem) -> None:
        self.graph = SignedCsr.build(problem.vertices, problem.source, problem.target, problem.negative)
        self._problem, self._larger_side = problem, problem.options.majority == "larger-side"
        self.sampler = self._make_sampler()
        edges, vertices = len(problem.source), problem.vertices
        counts = 2 * (8 * edges + 4 * vertices)  # a batch's, and the totals
        self.batch = batch_size(
            problem.device, edges, self.bytes_per_tree, self.sampler.slowdown, counts + 4 * vertices
        )

    @property
    def bytes_per_tree(self) -> int:
        return max(self.sampler.bytes_per_tree, self.graph.vertices // 4 + 1)

    def run(self, trees: range) -> Tally:
        return tally_of(trees, *self.draw(trees))

    def draw(self, trees: range) -> tuple[Arrays, Arrays]:
        """The counts of `trees`, and their rows of the table, on whichever device they were made."""
        device, count = self.graph.device, len(trees)
        in_tree = device.xp.zeros(len(self.graph.source), np.int32)
        forest = self.sampler.grow(trees.start, count, in_tree)
        states = self._balance(forest.side, count)
        counts = {"majority": states.majority, "in_tree": in_tree, "negative": states.negative}
        if self._larger_side:
            sizes = device_of(states.majority_size).put(np.diff(self._problem.starts), np.int32)
            counts["ties"] = device.put((2 * states.majority_size.reshape(count, -1) == sizes).sum(axis=0))
        rows = {"root": forest.roots, "depth": forest.depths}
        return {name: device.put(each, np.int32) for name, each in counts.items()}, rows | {
            "frustration": states.frustration,
            "majority_size": states.majority_size,
        }

    @cached_property
    def _union(self) -> DisjointUnion:
        return DisjointUnion.of(self.graph, self._problem.starts)

    def _make_sampler(self) -> Sampler:
        options, graph = self._problem.options, self.graph
        if options.sampler == "bfs" and self._problem.components == 1:
            return BfsTrees(graph, roots_by_degree(graph.degree, min(options.trees, graph.vertices)))
        from harary_kernels.balance.samplers import make_sampler

        with explaining_refusal(options):
            return make_sampler(options.sampler, graph, self._union, options.seed, options.trees)

    def _balance(self, side: Array, count: int) -> States:
        graph, xp = self.graph, self.graph.device.xp
        majority, negative = xp.zeros(graph.vertices, xp.int32), xp.zeros(len(graph.source), xp.int32)
        frustration = balance_cycles(graph, side, count, negative)
        sizes = side_sizes(side, count)
        winner, decided = self._majority_sides(side, sizes)
        count_majorities(side, winner, decided, majority)
        ones = to_host(sizes)
        return States(frustration, np.where(winner, ones, graph.vertices - ones), majority, negative)

    def _majority_sides(self, side: Array, sizes: Array) -> tuple[np.ndarray, np.ndarray]:
        """For each tree, whether side 1 is the majority, and whether there is one rather than a tie."""
        if not self._larger_side:
            return largest_component_sides(self.graph, side, sizes), np.ones(len(sizes), bool)
        lead = 2 * to_host(sizes).astype(np.int64) - self.graph.vertices
        return lead > 0, lead != 0


class BulkBalancer(Balancer):
    """The same for a problem with many small components."""

    @property
    def bytes_per_tree(self) -> int:
        return self.sampler.bytes_per_tree + bulk_bytes_per_tree(self._union)

    def _balance(self, side: Array, count: int) -> States:
        return balance_in_bulk(self._union, side, count, self._larger_side)


def tally_of(trees: range, counts: Arrays, rows: Arrays) -> Tally:
    return Tally(counts, {trees: {name: to_host(column).ravel() for name, column in rows.items()}})


@contextmanager
def explaining_refusal(options: BalanceOptions) -> Iterator[None]:
    """Turn a sampler's refusal of the graph into an error for the user."""
    from harary_kernels.balance.samplers.limits import OutOfReach

    try:
        yield
    except OutOfReach as refusal:
        instead = "uniform" if options.sampler == "exhaustive" else "mst"
        raise UsageError(
            f"sampler {options.sampler}: {refusal}. The nearest sampler without this limit is {instead}."
        ) from None
