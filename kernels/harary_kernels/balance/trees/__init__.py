"""Stage 1 of balancing: spanning trees, a batch at a time.

A sampler hands on each vertex's side in each tree, and counts the trees that hold each edge. Later stages
see nothing else of a tree.
"""

from typing import NamedTuple, Protocol

import numpy as np

from ...graph.signed import SignedCsr
from ...runtime.device import Array


class Forest(NamedTuple):
    """A batch of spanning trees."""

    side: Array  # rows of bits (see bitsets.py): the parity of negative edges on the path from the root
    roots: Array  # int32 per tree
    depths: Array  # int32 per tree: the most edges on a path from the root


class Sampler(Protocol):
    """A numbered sequence of spanning trees of one graph, in which a tree depends only on its number."""

    @property
    def bytes_per_tree(self) -> int:
        """The device memory that each tree of a batch needs while it grows."""

    @property
    def slowdown(self) -> float:
        """About how many times longer a CPU takes over one of its trees than over one of `BfsTrees`."""

    def grow(self, first: int, count: int, tree_counts: Array) -> Forest:
        """Trees `first` to `first + count - 1`. Adds those that hold each edge to the int32 `tree_counts`."""


class BfsTrees:
    """graphB+'s trees: tree `t` grows breadth first from `roots[t % len(roots)]`."""

    slowdown = 1.0

    def __init__(self, graph: SignedCsr, roots: np.ndarray) -> None:
        self._graph, self._roots = graph, roots
        self.bytes_per_tree = bfs_bytes_per_tree(graph)

    def grow(self, first: int, count: int, tree_counts: Array) -> Forest:
        roots = self._roots[np.arange(first, first + count) % len(self._roots)]
        return grow_bfs(self._graph, self._graph.device.put(roots, np.int32), first, tree_counts)


def grow_bfs(graph: SignedCsr, roots: Array, first: int, tree_counts: Array, key: int = 0) -> Forest:
    """The BFS trees from the int32 `roots`, which are numbered from `first`.

    A tree's number and the 32-bit `key` enter the hash that chooses among parents. graphB+'s key is 0.
    """
    side, depths = graph.device.twin(__name__).grow_bfs(graph, roots, first, key, tree_counts)
    return Forest(side, roots, depths)


def bfs_bytes_per_tree(graph: SignedCsr) -> int:
    """The device memory that each tree of `grow_bfs` needs."""
    return int(graph.device.twin(__name__).bfs_bytes_per_tree(graph))
