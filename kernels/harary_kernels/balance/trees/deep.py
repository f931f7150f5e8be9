"""Launches `deep.cu`."""

from typing import NamedTuple

import cupy as cp

from ...graph.signed import SignedCsr
from ...runtime.bitsets import words_for
from ...runtime.device import Array
from ...runtime.launch import BLOCK, CudaModule

_KERNELS = CudaModule(__file__, "deep.cu")
MOST_AT_ONCE = 512  # trees. The frontiers of more would crowd each other out of the cache


class Searches(NamedTuple):
    trees: int
    words: int
    first_tree: int
    key: int
    roots: Array
    arc_edges: Array
    marks: Array  # for each tree and vertex
    queues: Array  # for each block and vertex
    side: Array
    depths: Array
    tree_counts: Array


def bytes_per_tree(graph: SignedCsr) -> int:
    return 37 * graph.vertices // 8 + 8


def grow_apart(
    graph: SignedCsr, roots: Array, first: int, key: int, tree_counts: Array
) -> tuple[Array, Array]:
    trees, words = len(roots), words_for(len(roots))
    blocks = min(trees, MOST_AT_ONCE)
    searches = Searches(
        trees=trees,
        words=words,
        first_tree=first % 2**32,
        key=key,
        roots=roots,
        arc_edges=graph.arcs.edges,
        marks=cp.zeros((trees, -(-graph.vertices // 8)), cp.uint32),
        queues=cp.empty((blocks, graph.vertices), cp.int32),
        side=cp.empty((graph.vertices, words), cp.uint32),
        depths=cp.empty(trees, cp.int32),
        tree_counts=tree_counts,
    )
    _KERNELS.launch("grow_trees_apart", blocks * BLOCK, graph.arcs.whole, searches)
    _KERNELS.launch("read_sides", searches.marks.shape[1] * words, graph.arcs.whole, searches)
    return searches.side, searches.depths
