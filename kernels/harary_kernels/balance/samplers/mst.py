"""Minimum spanning trees under random weights: the edges' ranks, and the Numba twin of `mst.cu`."""

from typing import NamedTuple

import numpy as np

from ...graph.connectivity.cpu import find_root
from ...graph.union import DisjointUnion
from ...runtime.device import Array
from ...runtime.hashing import draw
from ...runtime.jit import in_place, serial
from .batch import TreeBatch
from .hanging import hang, tie

_NO_EDGE = ~np.uint64(0)
_RANK_BITS = np.uint64(0xFFFFFFFF)


class RankedEdges(NamedTuple):
    """The edges in order of their ends, which does not depend on the order of a file's rows. All int32."""

    edge: Array
    low: Array
    high: Array
    rank_in_component: Array

    @classmethod
    def of(cls, graph: DisjointUnion) -> "RankedEdges":
        xp, tails = graph.device.xp, graph.tails()
        upward = xp.flatnonzero(tails < graph.heads)
        first_rank = graph.offsets[graph.starts] // 2
        ranks = xp.arange(len(upward)) - first_rank[graph.component[tails[upward]]]
        return cls(graph.edges[upward], tails[upward], graph.heads[upward], ranks.astype(xp.int32))


def mst_parents(graph: DisjointUnion, ranked: RankedEdges, batch: TreeBatch) -> np.ndarray:
    return _boruvka(ranked, graph.source, graph.target, graph.vertices, batch.keys, batch.roots)


@serial
def _boruvka(
    ranked: RankedEdges,
    source: np.ndarray,
    target: np.ndarray,
    vertices: int,
    keys: np.ndarray,
    roots: np.ndarray,
) -> np.ndarray:
    """The lightest edges go first, about one for each vertex. Most others then lie within a fragment."""
    parents, degree = np.zeros((len(keys), vertices), np.int32), np.empty(vertices, np.int32)
    name, lightest = np.empty(vertices, np.int32), np.empty(vertices, np.uint64)
    weights, ends = np.empty(len(source), np.uint64), np.empty((len(source), 2), np.int32)
    fragments = np.empty(vertices, np.int32)
    heavy = _NO_EDGE // np.uint64(max(len(source) // vertices, 1))
    for tree in range(len(keys)):
        for vertex in range(vertices):
            name[vertex], fragments[vertex], lightest[vertex], degree[vertex] = vertex, vertex, _NO_EDGE, 0
        knot, remaining = parents[tree], vertices
        for heaviest in (heavy, _NO_EDGE):
            weighed = _weigh_edges(ranked, keys[tree], heaviest, name, weights, ends)
            crossing = _offer_edges(weights, ends, weighed, name, lightest)
            while crossing:
                remaining = _join_fragments(ranked, fragments[:remaining], name, lightest, degree, knot)
                crossing = _offer_edges(weights, ends, crossing, name, lightest)
            if remaining == roots.shape[1]:
                break
        hang(source, target, roots[tree], degree, knot)
    return parents


@in_place
def _weigh_edges(
    ranked: RankedEdges,
    key: np.uint64,
    heaviest: np.uint64,
    name: np.ndarray,
    weights: np.ndarray,
    ends: np.ndarray,
) -> int:
    """List the edges up to the weight `heaviest` that join two fragments, and count them."""
    for vertex in range(len(name)):
        name[vertex] = name[name[vertex]]
    kept = 0
    for rank in range(len(ranked.low)):
        weight = draw(key, ranked.rank_in_component[rank]) & ~_RANK_BITS | np.uint64(rank)
        low, high = name[ranked.low[rank]], name[ranked.high[rank]]
        weights[kept], ends[kept, 0], ends[kept, 1] = weight, low, high
        kept += (weight <= heaviest) & (low != high)
    return kept


@in_place
def _offer_edges(
    weights: np.ndarray, ends: np.ndarray, edges: int, name: np.ndarray, lightest: np.ndarray
) -> int:
    """Keep those of the first `edges` that join two fragments, now as their ends, and count them."""
    kept = 0
    for at in range(edges):
        low, high = name[ends[at, 0]], name[ends[at, 1]]
        weights[kept], ends[kept, 0], ends[kept, 1] = weights[at], low, high
        kept += low != high
    for at in range(kept):
        low, high = ends[at, 0], ends[at, 1]
        lightest[low], lightest[high] = min(lightest[low], weights[at]), min(lightest[high], weights[at])
    return kept


@in_place
def _join_fragments(
    ranked: RankedEdges,
    fragments: np.ndarray,
    name: np.ndarray,
    lightest: np.ndarray,
    degree: np.ndarray,
    knot: np.ndarray,
) -> int:
    """Add each fragment's lightest edge to the tree. Lists the fragments that are left, and counts them."""
    for fragment in fragments:
        if lightest[fragment] != _NO_EDGE:
            rank, lightest[fragment] = lightest[fragment] & _RANK_BITS, _NO_EDGE
            low, high = find_root(name, ranked.low[rank]), find_root(name, ranked.high[rank])
            if low != high:
                name[max(low, high)] = min(low, high)
                tie(degree, knot, ranked.edge[rank], ranked.low[rank], ranked.high[rank], 1)
    left = 0
    for fragment in fragments:
        name[fragment] = name[name[fragment]]
        fragments[left] = fragment
        left += name[fragment] == fragment
    return left
