"""Launches `bfs.cu`."""

from typing import NamedTuple

import cupy as cp

from ...graph.frontier.gpu import Frontier
from ...graph.signed import SignedCsr
from ...runtime.bitsets import words_for
from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule

_KERNELS = CudaModule(__file__, "bfs.cu")


class Search(NamedTuple):
    trees: int
    words: int
    first_tree: int
    key: int
    roots: Array
    arc_edges: Array
    seen_even: Array  # rows, written in even levels
    seen_odd: Array
    side: Array
    claims: Array  # for each split hub and tree
    arrived: Array  # for each split hub, its pieces that have filed their claims in this level
    growing: Array  # three rows: the trees that grew in a level
    depths: Array
    tree_counts: Array


def bfs_bytes_per_tree(graph: SignedCsr) -> int:
    return 3 * graph.vertices // 8 + 8 * graph.arcs.core.split_hubs + 1


def grow_bfs(graph: SignedCsr, roots: Array, first: int, key: int, tree_counts: Array) -> tuple[Array, Array]:
    arcs, words = graph.arcs, words_for(len(roots))
    schedule, leaves = arcs.core, len(arcs.leaves)
    search = Search(
        trees=len(roots),
        words=words,
        first_tree=first % 2**32,
        key=key,
        roots=roots,
        arc_edges=arcs.edges,
        seen_even=cp.zeros((graph.vertices, words), cp.uint32),
        seen_odd=cp.zeros((graph.vertices, words), cp.uint32),
        side=cp.zeros((graph.vertices, words), cp.uint32),
        claims=cp.zeros((schedule.split_hubs, WARP, words), cp.uint64),
        arrived=cp.zeros(schedule.split_hubs, cp.uint32),
        growing=cp.zeros((3, WARP), cp.uint32),
        depths=cp.zeros(len(roots), cp.int32),
        tree_counts=tree_counts,
    )
    _KERNELS.launch_resident("grow_trees", schedule.threads, schedule, Frontier.empty(schedule), search)
    _KERNELS.launch("attach_leaves", max(WARP * leaves, len(roots)), schedule, search, leaves, arcs.leaves)
    return search.side, search.depths
