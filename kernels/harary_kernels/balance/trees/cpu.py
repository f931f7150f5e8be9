"""The Numba twin of `bfs.cu`. Each thread grows 64 trees at a time, a bit of a word for each.

A level pushes from a queue to find the vertices that it reaches. Each of those then pulls, to choose parents.
"""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...graph.csr.prefetching import AHEAD, CACHED_VERTICES, look_ahead
from ...graph.signed import SignedCsr
from ...graph.union import DisjointUnion
from ...graph.union_cpu import component_csr, in_shares
from ...runtime.bitsets import words_for
from ...runtime.bitsets_cpu import NONE, ONE
from ...runtime.jit import atomic_add, in_place, in_threads, lowest_bit, popcount, serial

_NO_LEADER = -(2**63)

# A frontier that holds more than one vertex in this many is put in order, so that the CSR is read in order.
_DENSE = 16


class _Search(NamedTuple):
    """One thread's state. The words hold a bit for each of its trees."""

    seen: np.ndarray  # a word for each vertex, as are the next three
    side: np.ndarray
    frontier: np.ndarray  # the trees that reached the vertex at the last level
    upcoming: np.ndarray  # those that reach it at this level
    queue: np.ndarray  # the vertices of `frontier`
    next_queue: np.ndarray  # those of `upcoming`
    wins: np.ndarray  # for each arc, the trees in which its head is the parent of its tail
    candidates: np.ndarray  # the arcs of one vertex that lead to a possible parent
    leaders: np.ndarray  # for each tree, the best of them: hash, arc and side, from the top bit down


def _new_search(vertices: int, arcs: int) -> _Search:
    """For any graph up to this size."""
    seen, side, frontier, upcoming = np.zeros((4, vertices), np.uint64)
    queue, next_queue, candidates = np.empty((3, vertices + 1), np.int32)
    wins, leaders = np.zeros(arcs, np.uint8), np.full(64, _NO_LEADER)
    return _Search(seen, side, frontier, upcoming, queue, next_queue, wins, candidates, leaders)


def bfs_bytes_per_tree(graph: SignedCsr) -> int:
    return (52 * graph.vertices + len(graph.csr.heads)) // 64 + 1


def grow_bfs(
    graph: SignedCsr, roots: np.ndarray, first: int, key: int, tree_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    side = np.empty((graph.vertices, words_for(len(roots)) // 2), np.uint64)
    csr, signed_heads, depths = graph.csr, graph.signed_heads, np.zeros(len(roots), np.int32)

    def grow_word(word: int) -> None:
        search, trees = _new_search(csr.vertices, len(csr.heads)), slice(64 * word, 64 * word + 64)
        _grow(csr, signed_heads, search, roots[trees], first + trees.start, key, depths[trees], tree_counts)
        side[:, word] = search.side

    in_threads(grow_word, range(side.shape[1]), work=len(signed_heads))
    return side.view(np.uint32), depths


def grow_bfs_in_components(
    graph: DisjointUnion, roots: np.ndarray, first: int, key: int, tree_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The same for each component. The roots, and the depths, have the shape (trees, components)."""
    side = np.empty((graph.vertices, words_for(len(roots)) // 2), np.uint64)
    own_roots = np.ascontiguousarray((roots - graph.starts[:-1]).T, np.int32)
    depths = np.zeros_like(own_roots)

    def grow_share(begin: int, end: int) -> None:
        starts = graph.starts[begin : end + 1]
        search = _new_search(np.diff(starts).max(), np.diff(graph.offsets[starts]).max())
        _grow_components(graph, begin, end, search, own_roots, first, key, side, depths, tree_counts)

    in_shares(graph, grow_share, side.shape[1])
    return side.view(np.uint32), depths.T


@serial
def _grow_components(
    graph: DisjointUnion,
    begin: int,
    end: int,
    search: _Search,
    roots: np.ndarray,
    first: int,
    key: int,
    side: np.ndarray,
    depths: np.ndarray,
    tree_counts: np.ndarray,
) -> None:
    for component in range(begin, end):
        csr = component_csr(graph, component)
        signed_heads = np.empty(len(csr.heads), np.int32)
        for arc in range(len(csr.heads)):
            signed_heads[arc] = csr.heads[arc] << 1 | graph.negative[csr.edges[arc]]
        for word in range(side.shape[1]):
            tree = 64 * word
            own_roots, own_depths = roots[component][tree : tree + 64], depths[component][tree : tree + 64]
            _grow(csr, signed_heads, search, own_roots, first + tree, key, own_depths, tree_counts)
            for vertex in range(csr.vertices):
                side[graph.starts[component] + vertex, word] = search.side[vertex]
                search.side[vertex] = search.seen[vertex] = NONE


@serial
def parent_hash(arc_key: int, tree: int) -> int:
    """graphB+'s hash, as a signed 32-bit number. It is a bijection, so two neighbours never tie."""
    seed = tree + 17
    x = np.uint32(arc_key ^ (seed * seed + seed))
    x = np.uint32((x >> 16 ^ x) * 0x45D9F3B)
    x = np.uint32((x >> 16 ^ x) * 0x45D9F3B)
    return np.int64(np.int32(x >> 16 ^ x))  # type: ignore[return-value]


@in_place
def _grow(
    csr: Csr,
    signed_heads: np.ndarray,
    search: _Search,
    roots: np.ndarray,
    first: int,
    key: int,
    depths: np.ndarray,
    tree_counts: np.ndarray,
) -> None:
    queued = level = 0
    for tree in range(len(roots)):
        search.queue[queued] = roots[tree]
        queued += search.frontier[roots[tree]] == NONE
        search.frontier[roots[tree]] |= ONE << np.uint64(tree)
        search.seen[roots[tree]] = search.frontier[roots[tree]]

    while queued:
        reached, grown = _advance(csr, search, search.queue[:queued]), NONE
        for at, child in enumerate(search.next_queue[:reached]):
            if csr.vertices > CACHED_VERTICES and at + AHEAD < reached:
                look_ahead(csr.offsets, signed_heads, 1, search.next_queue, at, search.frontier, search.side)
            start, stop = csr.offsets[child], csr.offsets[child + 1]
            child_key, trees = child ^ key ^ (2 | level & 1), search.upcoming[child]
            search.side[child] |= _choose_parents(
                signed_heads[start:stop], search.wins[start:stop], search, trees, child_key, first
            )
            grown |= trees
        _next_level(search, search.queue[:queued], search.next_queue[:reached])
        queued, level = reached, level + 1
        while grown:
            depths[lowest_bit(grown)] = level
            grown &= grown - ONE

    for arc in range(len(signed_heads)):
        if search.wins[arc]:
            atomic_add(tree_counts, csr.edges[arc], search.wins[arc])
            search.wins[arc] = 0


@in_place
def _advance(csr: Csr, search: _Search, queue: np.ndarray) -> int:
    """Fill `upcoming` and `next_queue`, and return the length of that queue."""
    upcoming, next_queue, touched = search.upcoming, search.next_queue, 0
    for at, vertex in enumerate(queue):
        if csr.vertices > CACHED_VERTICES and at + AHEAD < len(queue):
            look_ahead(csr.offsets, csr.heads, 0, queue, at, upcoming)
        trees = search.frontier[vertex]
        for head in csr.heads[csr.offsets[vertex] : csr.offsets[vertex + 1]]:
            next_queue[touched] = head
            touched += upcoming[head] == NONE
            upcoming[head] |= trees

    dense, reached = touched * _DENSE > csr.vertices, 0
    for at in range(csr.vertices if dense else touched):
        vertex = at if dense else next_queue[at]
        upcoming[vertex] &= ~search.seen[vertex]
        next_queue[reached] = vertex
        reached += upcoming[vertex] != NONE
    return reached


@in_place
def _next_level(search: _Search, queue: np.ndarray, reached: np.ndarray) -> None:
    for vertex in queue:
        search.frontier[vertex] = NONE
    for at, vertex in enumerate(reached):
        search.queue[at] = vertex
        search.seen[vertex] |= search.upcoming[vertex]
        search.frontier[vertex], search.upcoming[vertex] = search.upcoming[vertex], NONE


@in_place
def _choose_parents(
    signed_heads: np.ndarray, wins: np.ndarray, search: _Search, trees: np.uint64, child_key: int, first: int
) -> np.uint64:
    """Choose one vertex's parent in each of `trees`, add to its arcs' `wins`, and return its sides.

    Only trees with two or more candidates need the hash.
    """
    frontier, leaders = search.frontier, search.leaders
    found, once, contested = 0, NONE, NONE
    for arc in range(len(signed_heads)):
        offered = frontier[signed_heads[arc] >> 1] & trees
        contested |= once & offered
        once |= offered
        search.candidates[found] = arc
        found += offered != NONE

    child_side = NONE
    for arc in search.candidates[:found]:
        parent = signed_heads[arc] >> 1
        offered, side = frontier[parent] & trees, search.side[parent] ^ np.uint64(-(signed_heads[arc] & 1))
        wins[arc] += popcount(offered & ~contested)
        child_side |= side & offered & ~contested
        entered = offered & contested
        while entered:
            tree = lowest_bit(entered)
            entered &= entered - ONE
            entry = parent_hash(parent << 2 ^ child_key, first + tree) << 32 | arc << 1
            leaders[tree] = max(leaders[tree], entry | np.int64(side >> np.uint64(tree) & ONE))

    while contested:
        tree = lowest_bit(contested)
        contested &= contested - ONE
        wins[(leaders[tree] & 0xFFFFFFFF) >> 1] += 1
        child_side |= np.uint64(leaders[tree] & 1) << np.uint64(tree)
        leaders[tree] = _NO_LEADER
    return child_side
