"""Greedy additive edge contraction (Keuper, Levinkov, Bonneel, Lavoué, Brox and Andres, ICCV 2015).

It contracts the heaviest edge and sums parallel ones, until no edge is positive. The end with fewer edges
hands them to the other, and a hash table finds the parallel ones, so that a hub costs no more than its edges.
It is sequential, and runs on the host for both devices.
"""

import math
from typing import Any

import numpy as np

from ..runtime.jit import in_place
from .heap import ITEM, KEY, pop, push
from .level import Level

NONE = -1


def agglomerate(level: Level, balanced: bool) -> np.ndarray:
    """Return the clusters of a `level` on the host, each labelled by one of its vertices.

    If `balanced`, an edge's turn goes by its weight over the root of the number of edges summed in it. That
    keeps one large cluster from swallowing its neighbours before they have formed.
    """
    edges = level.arcs // 2
    leader = np.arange(level.vertices, dtype=np.int32)
    after, end = np.empty((2, level.arcs), np.int64)
    weight, count, urge, chain = np.ones((4, edges), np.int64)
    _agglomerate(
        level,
        int(balanced),
        leader,
        level.offsets[1:] - level.offsets[:-1],
        np.full(level.vertices, NONE),
        *(after, end, weight, count, urge, chain),
        np.full(2 << edges.bit_length(), NONE),
        np.empty((2 * edges, 2), np.int64),
    )
    return leader


@in_place
def _bucket(a: Any, b: Any, buckets: int) -> int:
    return ((min(a, b) * 0x2545F491 + max(a, b)) * 0x5851F42D4C957F2D >> 32) & (buckets - 1)


@in_place
def _agglomerate(
    level: Level,
    balanced: int,
    leader: np.ndarray,
    degree: np.ndarray,
    first: np.ndarray,  # per vertex: its first half-edge. Edge e has the halves 2e and 2e + 1
    after: np.ndarray,  # per half-edge: the next of its vertex
    end: np.ndarray,  # per half-edge: its vertex, or NONE once the edge is gone
    weight: np.ndarray,
    count: np.ndarray,  # per edge: the edges summed in it if `balanced`, or else 1
    urge: np.ndarray,  # per edge: its key in the heap
    chain: np.ndarray,  # per edge: the next in its bucket
    table: np.ndarray,  # per bucket: its first edge
    heap: np.ndarray,  # a row is stale unless its key is the edge's urge
) -> None:
    edge = size = np.int64(0)
    for arc in range(level.arcs):
        a, b = np.int64(level.tails[arc]), np.int64(level.heads[arc])
        if a < b:
            end[2 * edge], after[2 * edge], first[a] = a, first[a], 2 * edge
            end[2 * edge + 1], after[2 * edge + 1], first[b] = b, first[b], 2 * edge + 1
            bucket = _bucket(a, b, len(table))
            chain[edge], table[bucket] = table[bucket], edge
            weight[edge] = urge[edge] = level.weights[arc]
            if weight[edge] > 0:
                size = push(heap, size, weight[edge], edge)
            edge += 1

    while size:
        key, edge = heap[0, KEY], heap[0, ITEM]
        size = pop(heap, size)
        kept, gone = end[2 * edge], end[2 * edge + 1]
        if kept == NONE or key != urge[edge]:
            continue
        if degree[kept] < degree[gone]:
            kept, gone = gone, kept
        leader[gone], coming = kept, first[gone]
        while coming != NONE:
            half, coming = coming, after[coming]
            edge, other = half >> 1, end[half ^ 1]
            if other == NONE:
                continue
            _unlink(table, chain, _bucket(gone, other, len(table)), edge)
            bucket = _bucket(kept, other, len(table))
            twin = table[bucket]
            while twin != NONE and not (
                min(end[2 * twin], end[2 * twin + 1]) == min(kept, other)
                and end[2 * twin] + end[2 * twin + 1] == kept + other
            ):
                twin = chain[twin]
            if other != kept and twin == NONE:
                end[half], after[half], first[kept] = kept, first[kept], half
                chain[edge], table[bucket] = table[bucket], edge
                degree[kept] += 1
                continue
            end[half] = end[half ^ 1] = NONE
            degree[other] -= 1
            if twin != NONE:
                weight[twin] += weight[edge]
                count[twin] += balanced * count[edge]
                urge[twin] = math.ceil(weight[twin] / math.sqrt(count[twin]))
                if weight[twin] > 0:
                    size = push(heap, size, urge[twin], twin)

    for vertex in range(level.vertices):
        root = vertex
        while leader[root] != root:
            leader[root] = leader[leader[root]]
            root = leader[root]
        leader[vertex] = root


@in_place
def _unlink(table: np.ndarray, chain: np.ndarray, bucket: int, edge: Any) -> None:
    before = table[bucket]
    if before == edge:
        table[bucket] = chain[edge]
        return
    while chain[before] != edge:
        before = chain[before]
    chain[before] = chain[edge]
