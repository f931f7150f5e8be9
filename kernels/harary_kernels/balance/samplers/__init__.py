"""The samplers of stage 1 of balancing, for one connected graph or for many side by side.

On several components, a `Forest` has a root and a depth for each tree and component, in that order, and each
component gets the trees that it would get alone. Breadth-first trees come from `trees`, which grows them as
rows of bits, except those of several components on a GPU. All others are grown as parents (see `batch.py`),
then traced from their roots.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...graph.signed import SignedCsr
from ...graph.union import DisjointUnion
from ...runtime.batches import SLOWDOWN_ONE_BY_ONE
from ...runtime.device import CPU, Array
from ...runtime.hashing import mix64
from ..trees import Forest, Sampler, bfs_bytes_per_tree, grow_bfs
from .batch import TreeBatch, tree_keys
from .exhaustive import plan_diagram
from .mst import RankedEdges
from .roots import Roots, fixed_roots, random_roots, roots_in_turn
from .wilson import plan_arrows


def make_sampler(name: str, graph: SignedCsr, union: DisjointUnion, seed: int, trees: int) -> Sampler:
    """The sampler `name` for a job of `trees` on `union`, which is `graph`. May raise `OutOfReach`."""
    twin, bfs_key = union.device.twin(__name__), int(mix64(seed)) >> 32

    def traced(roots: Roots, parents_in: Callable[[TreeBatch], Array], steps: float = 0) -> Sampler:
        return _ComponentTrees(union, seed, roots, partial(twin.grow, parents_in), steps)

    match name:
        case "bfs":
            return _ComponentTrees(union, seed, roots_in_turn(union, trees), partial(twin.grow_bfs, 0))
        case "random-bfs" if union.components == 1:
            return _RandomBfsTrees(graph, seed, random_roots(union), bfs_key)
        case "random-bfs":
            return _ComponentTrees(union, seed, random_roots(union), partial(twin.grow_bfs, bfs_key))
        case "dfs":
            return traced(random_roots(union), partial(twin.dfs_parents, union))
        case "mst":
            return traced(fixed_roots(union.hubs()), partial(twin.mst_parents, union, RankedEdges.of(union)))
        case "uniform":
            hubs = union.hubs()
            arrows, steps = plan_arrows(union, hubs)
            return traced(fixed_roots(hubs), partial(twin.uniform_parents, union, arrows), steps)
        case "exhaustive":
            diagram, _ = plan_diagram(union)
            return traced(fixed_roots(union.hubs()), partial(twin.exhaustive_parents, union, diagram))
    raise ValueError(f"there is no sampler {name!r}")


def count_spanning_trees(union: DisjointUnion) -> np.ndarray:
    """For each component, the trees of the exhaustive sampler. Raises `OutOfReach` if they are too many."""
    return plan_diagram(union.to(CPU))[1]


class _ComponentTrees:
    def __init__(
        self,
        union: DisjointUnion,
        seed: int,
        roots: Roots,
        grow: Callable[[DisjointUnion, TreeBatch, Array], tuple[Array, Array]],
        steps: float = 0,
    ) -> None:
        """`steps` are those of a tree's walks, which can be many more than the edges."""
        self._union, self._seed, self._roots, self._grow = union, seed, roots, grow
        self.bytes_per_tree: int = union.device.twin(__name__).bytes_per_tree(union)
        self.slowdown = SLOWDOWN_ONE_BY_ONE * max(steps / len(union.source), 1)

    def grow(self, first: int, count: int, tree_counts: Array) -> Forest:
        keys = self._union.device.put(tree_keys(self._seed, first, count))
        batch = TreeBatch(count, first, keys, self._roots(first, keys))
        side, depths = self._grow(self._union, batch, tree_counts)
        return Forest(side, batch.roots.ravel(), depths.ravel())


class _RandomBfsTrees:
    slowdown = 1.0

    def __init__(self, graph: SignedCsr, seed: int, roots: Roots, key: int) -> None:
        self._graph, self._seed, self._roots, self._key = graph, seed, roots, key
        self.bytes_per_tree = bfs_bytes_per_tree(graph)

    def grow(self, first: int, count: int, tree_counts: Array) -> Forest:
        roots = self._roots(first, self._graph.device.put(tree_keys(self._seed, first, count)))
        return grow_bfs(self._graph, roots.ravel(), first, tree_counts, self._key)
