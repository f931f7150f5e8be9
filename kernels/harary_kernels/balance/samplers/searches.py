"""The Numba twin of `dfs.cu`, and the one search with which other samplers size up a graph."""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...graph.union import DisjointUnion
from ...runtime.hashing import below, draw
from ...runtime.jit import in_place, lowest_bit, popcount, serial
from .batch import ROOT, UNREACHED, TreeBatch

_WINDOW_BITS = 5
_WINDOW = 1 << _WINDOW_BITS


class Survey(NamedTuple):
    """A breadth-first tree of each component. All int32 per vertex."""

    order: np.ndarray  # the vertices, each after its parent
    level: np.ndarray
    parent_edge: np.ndarray


@serial
def survey(csr: Csr, roots: np.ndarray) -> Survey:
    order, parent_edge = np.empty(csr.vertices, np.int32), np.empty(csr.vertices, np.int32)
    level = np.full(csr.vertices, UNREACHED, np.int32)
    for added, root in enumerate(roots):
        order[added], level[root], parent_edge[root] = root, 0, ROOT
    added = len(roots)
    for taken in range(csr.vertices):
        vertex = order[taken]
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            head = csr.heads[arc]
            if level[head] == UNREACHED:
                order[added], level[head], parent_edge[head] = head, level[vertex] + 1, csr.edges[arc]
                added += 1
    return Survey(order, level, parent_edge)


@serial
def dfs_parents(graph: DisjointUnion, batch: TreeBatch) -> np.ndarray:
    parents = np.full((batch.trees, graph.vertices), UNREACHED, np.int32)
    path, windows = np.empty(graph.vertices, np.int32), np.empty(graph.vertices, np.int32)
    for tree in range(batch.trees):
        for component, root in enumerate(batch.roots[tree]):
            _search_deep(graph, component, root, batch.keys[tree], parents[tree], path, windows)
    return parents


@in_place
def _search_deep(
    graph: DisjointUnion,
    component: int,
    root: int,
    key: np.uint64,
    parent_edge: np.ndarray,
    path: np.ndarray,
    windows: np.ndarray,
) -> None:
    """`path` holds the vertices from the root down, and `windows` the window that each of them has got to."""
    path[0], windows[0], parent_edge[root] = root, 0, ROOT
    depth, unreached = 0, graph.starts[component + 1] - graph.starts[component] - 1
    while unreached:
        vertex, window = path[depth], np.int64(windows[depth])
        first, degree = graph.offsets[vertex], graph.offsets[vertex + 1] - graph.offsets[vertex]
        vertex_key, bits = draw(key, vertex - graph.starts[component]), _WINDOW_BITS
        while 1 << bits < degree:
            bits += 1
        lanes = 0
        for lane in range(min(degree, _WINDOW)):
            arc = _arc_at(_WINDOW * window + lane, bits, vertex_key)
            head = graph.heads[first + min(arc, degree - 1)]
            lanes |= ((arc < degree) & (parent_edge[head] == UNREACHED)) << lane
        if lanes:
            for _ in range(below(draw(vertex_key, window << 32 | popcount(lanes)), popcount(lanes))):
                lanes &= lanes - 1
            arc = first + _arc_at(_WINDOW * window + lowest_bit(lanes), bits, vertex_key)
            depth, unreached = depth + 1, unreached - 1
            path[depth], windows[depth], parent_edge[graph.heads[arc]] = graph.heads[arc], 0, graph.edges[arc]
        elif _WINDOW * (window + 1) < 1 << bits:
            windows[depth] += 1
        else:
            depth -= 1


@serial
def _arc_at(place: int | np.integer, bits: int, vertex_key: np.uint64) -> np.int64:
    """The arc that is dealt to a place among a vertex's windows."""
    if bits == _WINDOW_BITS:
        return np.int64(place)
    key, mask = np.int64(vertex_key), (1 << bits) - 1
    arc = (place * (key | 1) + (key >> 32)) & mask
    return (arc ^ arc >> (bits >> 1)) * (key >> 16 | 1) & mask
