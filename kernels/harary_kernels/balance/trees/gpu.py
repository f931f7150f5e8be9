"""Launches `bfs.cu`, or on a deep graph `deep.cu`."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import cupy as cp

from ...graph.frontier.gpu import Frontier
from ...graph.signed import SignedCsr
from ...runtime.arrays import select, within
from ...runtime.bitsets import words_for
from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule
from . import deep

_KERNELS = CudaModule(__file__, "bfs.cu")

# A graph is deep if this many levels reach less than half of it, and no hub would hold up a single thread.
DEEP_LEVELS = 64
DEEP_MOST_DEGREE = 256
_IS_DEEP: WeakKeyDictionary[SignedCsr, bool] = WeakKeyDictionary()


class Search(NamedTuple):
    trees: int
    words: int
    first_tree: int
    key: int
    last_level: int
    roots: Array
    arc_edges: Array
    seen_even: Array  # rows, written in even levels
    seen_odd: Array
    side: Array
    claims: Array  # for each split hub and tree
    arrived: Array  # for each split hub, its segments that have filed their claims in this level
    growing: Array  # three rows: the trees that grew in a level
    depths: Array
    tree_counts: Array


def bfs_bytes_per_tree(graph: SignedCsr) -> int:
    if _is_deep(graph):
        return deep.bytes_per_tree(graph)
    return 3 * graph.vertices // 8 + 8 * graph.arcs.core.split_hubs + 1


def grow_bfs(graph: SignedCsr, roots: Array, first: int, key: int, tree_counts: Array) -> tuple[Array, Array]:
    if _is_deep(graph):
        return deep.grow_apart(graph, roots, first, key, tree_counts)
    search, leaves = _grow_core(graph, roots, first, key, tree_counts, graph.vertices), graph.arcs.leaves
    threads = max(WARP * len(leaves), len(roots))
    _KERNELS.launch("attach_leaves", threads, graph.arcs.core, search, len(leaves), leaves)
    return search.side, search.depths


def _is_deep(graph: SignedCsr) -> bool:
    if graph not in _IS_DEEP:
        has_no_hub = graph.vertices > 2 * DEEP_LEVELS and graph.degree.max() <= DEEP_MOST_DEGREE
        _IS_DEEP[graph] = has_no_hub and 2 * _reached_early(graph) < graph.vertices - len(graph.arcs.leaves)
    return _IS_DEEP[graph]


def _reached_early(graph: SignedCsr) -> int:
    in_tree = cp.zeros(len(graph.source), cp.int32)
    _grow_core(graph, graph.hubs[:1], 0, 0, in_tree, DEEP_LEVELS)
    return 1 + select(within(in_tree, 1, 1)).count


def _grow_core(
    graph: SignedCsr, roots: Array, first: int, key: int, tree_counts: Array, last_level: int
) -> Search:
    schedule, words = graph.arcs.core, words_for(len(roots))
    search = Search(
        trees=len(roots),
        words=words,
        first_tree=first % 2**32,
        key=key,
        last_level=last_level,
        roots=roots,
        arc_edges=graph.arcs.edges,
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
    return search
