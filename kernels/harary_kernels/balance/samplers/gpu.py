"""Launches the samplers' kernels. Their working arrays have the shape (vertices, trees)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cupy as cp

from ...graph.union import DisjointUnion
from ...runtime.bitsets import words_for
from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule
from .batch import UNREACHED, TreeBatch
from .exhaustive import Diagram
from .mst import RankedEdges
from .wilson import Arrows

_BFS = CudaModule(__file__, "bfs.cu")
_DFS = CudaModule(__file__, "dfs.cu")
_EXHAUSTIVE = CudaModule(__file__, "exhaustive.cu")
_MST = CudaModule(__file__, "mst.cu")
_TRACE = CudaModule(__file__, "trace.cu")
_WILSON = CudaModule(__file__, "wilson.cu")

_EDGES_PER_THREAD = 16  # as in mst.cu


class Fragments(NamedTuple):
    name: Array  # the vertex after which the vertex's fragment is named
    joined: Array  # by name: the fragment that it joined, or itself
    lightest: Array  # by name: the weight of the lightest edge that leaves the fragment
    knots: Array  # see hang.cuh


def bytes_per_tree(graph: DisjointUnion) -> int:
    """The most that any sampler needs: fragments, parents and paths, then a few values for each component."""
    return (24 + 4 + 8 + 1) * graph.vertices + 24 * graph.components


def grow(
    parents_in: Callable[[TreeBatch], Array], graph: DisjointUnion, batch: TreeBatch, tree_counts: Array
) -> tuple[Array, Array]:
    parents = parents_in(batch)
    paths = cp.empty(parents.shape, cp.uint64)
    _TRACE.launch("start_paths", paths.size, graph, batch, parents, paths, tree_counts)
    _finish(_TRACE, "lengthen_paths", paths.size, graph.vertices, batch, paths)
    side = cp.empty((graph.vertices, words_for(batch.trees)), cp.uint32)
    depths = cp.zeros((graph.components, batch.trees), cp.int32)
    _TRACE.launch("read_paths", WARP * side.size, graph, batch.trees, paths, side, depths)
    return side, depths.T


def grow_bfs(key: int, graph: DisjointUnion, batch: TreeBatch, tree_counts: Array) -> tuple[Array, Array]:
    return grow(partial(_bfs_parents, graph, key), graph, batch, tree_counts)


def _bfs_parents(graph: DisjointUnion, key: int, batch: TreeBatch) -> Array:
    levels = cp.full((graph.vertices, batch.trees), UNREACHED, cp.int32)
    queues, parents = cp.empty_like(levels), cp.empty_like(levels)
    _BFS.launch("search", batch.roots.size, graph, key, batch, levels, queues, parents)
    return parents


def dfs_parents(graph: DisjointUnion, batch: TreeBatch) -> Array:
    parents = cp.full((graph.vertices, batch.trees), UNREACHED, cp.int32)
    positions, windows = batch.roots.copy(), cp.zeros_like(parents)
    _finish(_DFS, "search", WARP * positions.size, graph, batch, positions, parents, windows)
    return parents


def mst_parents(graph: DisjointUnion, ranked: RankedEdges, batch: TreeBatch) -> Array:
    shape, edges = (graph.vertices, batch.trees), len(ranked.edge)
    fragments = Fragments(*(cp.empty(shape, dtype) for dtype in (cp.int32, cp.int32, cp.uint64, cp.uint64)))
    cells, runs = fragments.name.size, -(-edges // _EDGES_PER_THREAD) * batch.trees
    _MST.launch("start_fragments", cells, graph.vertices, batch, fragments)
    while _unfinished(_MST, "offer_edges", runs, edges, ranked, batch, fragments):
        _MST.launch("join_fragments", cells, graph.vertices, ranked, batch, fragments)
        _MST.launch("rename_fragments", cells, graph.vertices, batch, fragments)
    return _hang(_MST, graph, batch, fragments.knots)


def uniform_parents(graph: DisjointUnion, arrows: Arrows, batch: TreeBatch) -> Array:
    states = cp.zeros((graph.vertices, batch.trees), cp.uint64)
    parents = cp.empty(states.shape, cp.int32)
    _WILSON.launch("plant_roots", batch.roots.size, graph, batch, states, parents)
    work, progress = (arrows, batch, states, parents), cp.zeros((batch.trees, 2), cp.int32)
    _finish(_WILSON, "walk_alone", WARP * batch.trees, graph.vertices, *work, progress)
    walkers = min(max(_WILSON.resident_threads("walk_in_crowds") // batch.trees, 1), graph.vertices)
    _finish(_WILSON, "walk_in_crowds", walkers * batch.trees, graph.vertices, walkers, *work)
    return parents


def exhaustive_parents(graph: DisjointUnion, diagram: Diagram, batch: TreeBatch) -> Array:
    knots = cp.empty((graph.vertices, batch.trees), cp.uint64)
    _EXHAUSTIVE.launch("fill_knots", knots.size, graph, batch, knots)
    _EXHAUSTIVE.launch("cut_edges", batch.roots.size, graph, diagram, batch, knots)
    return _hang(_EXHAUSTIVE, graph, batch, knots)


def _hang(module: CudaModule, graph: DisjointUnion, batch: TreeBatch, knots: Array) -> Array:
    parents = cp.empty(knots.shape, cp.int32)
    module.launch("hang_trees", knots.size, graph, batch, knots, parents)
    return parents


def _unfinished(module: CudaModule, kernel: str, threads: int, *arguments: object) -> bool:
    """Launch a kernel whose last parameter is a flag, and return whether it set the flag."""
    flag = cp.zeros(1, bool)
    module.launch(kernel, threads, *arguments, flag)
    return bool(flag.get()[0])


def _finish(module: CudaModule, kernel: str, threads: int, *arguments: object) -> None:
    """Launch such a kernel until it leaves its flag alone."""
    while _unfinished(module, kernel, threads, *arguments):
        pass
