"""The Numba twins of `flood.cu`, `sets.cu` and `counts.cu`.

Here a flood always runs to its end. A vertex is queued at most once for each of a word's 64 trees, so even on
a deep graph that costs no more than union-find would.
"""

import numpy as np

from ...graph.connectivity.cpu import unite
from ...graph.csr import Csr
from ...graph.csr.prefetching import AHEAD, CACHED_VERTICES, look_ahead
from ...graph.signed import SignedCsr
from ...runtime.bitsets_cpu import NONE, ONE, count_bits, trees_of_word
from ...runtime.jit import in_threads, popcount, serial
from . import UNDECIDED


def side_sizes(side: np.ndarray, trees: int) -> np.ndarray:
    rows = side.view(np.uint64)
    sizes = np.zeros((rows.shape[1], 64), np.int64)
    in_threads(lambda word: count_bits(_column(side, word), sizes[word]), range(len(sizes)), work=len(side))
    return sizes.ravel()[:trees].astype(np.int32)


def flood_sides(graph: SignedCsr, side: np.ndarray, sizes: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    trees, words = len(sizes), side.shape[1] // 2
    counts = np.zeros((2, words, 64), np.int64)

    def flood_word(word: int) -> None:
        column = _column(side, word)
        reached = flood(graph.csr, column, seeds, trees, word)
        count_bits(reached & ~column, counts[0, word])
        count_bits(reached & column, counts[1, word])

    in_threads(flood_word, range(words), work=len(graph.csr.heads))
    flooded = counts.reshape(2, -1)[:, :trees]
    most = np.maximum(flooded, np.stack([graph.vertices - sizes, sizes]) - flooded)
    return np.select([flooded[0] > most[1], flooded[1] > most[0]], [0, 1], UNDECIDED)


def decide_sides(graph: SignedCsr, side: np.ndarray, undecided: np.ndarray) -> np.ndarray:
    def decide_word(word: int) -> np.ndarray:
        bits = undecided[undecided // 64 == word] % 64
        return largest_sides(graph.source, graph.target, _column(side, word), bits)

    return np.concatenate(in_threads(decide_word, np.unique(undecided // 64), work=len(graph.csr.heads)))


def count_majorities(
    side: np.ndarray, winner: np.ndarray, counted: np.ndarray, majority_counts: np.ndarray
) -> None:
    _count_majorities(side.view(np.uint64), winner.view(np.uint64), counted.view(np.uint64), majority_counts)


def _column(side: np.ndarray, word: int) -> np.ndarray:
    """One word of every row, side by side, so that walking the graph stays in cache."""
    return np.ascontiguousarray(side.view(np.uint64)[:, word])


@serial
def flood(csr: Csr, side: np.ndarray, seeds: np.ndarray, trees: int, word: int) -> np.ndarray:
    """For each vertex, the trees in which it is in the component of its side's first seed."""
    reached, waiting = np.zeros(csr.vertices, np.uint64), np.zeros(csr.vertices, np.bool_)
    ring, taken, added = np.empty(csr.vertices, np.int32), 0, 0
    lacks_zero = lacks_one = trees_of_word(trees, word)
    for seed in seeds:
        reached[seed] = (lacks_zero & ~side[seed]) | (lacks_one & side[seed])
        lacks_zero, lacks_one = lacks_zero & side[seed], lacks_one & ~side[seed]
        ring[added], waiting[seed] = seed, True
        added += 1

    while taken < added:
        at = taken % len(ring)
        if csr.vertices > CACHED_VERTICES and taken + AHEAD < added and at + AHEAD < len(ring):
            look_ahead(csr.offsets, csr.heads, 0, ring, at, side, reached)
        vertex = ring[at]
        taken += 1
        waiting[vertex] = False
        flooded, own_side = reached[vertex], side[vertex]
        for head in csr.heads[csr.offsets[vertex] : csr.offsets[vertex + 1]]:
            gained = flooded & ~(own_side ^ side[head]) & ~reached[head]
            if gained != NONE:
                reached[head] |= gained
                if not waiting[head]:
                    ring[added % len(ring)], waiting[head] = head, True
                    added += 1
    return reached


@serial
def largest_sides(source: np.ndarray, target: np.ndarray, side: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """For the trees at `bits` of one word, the side of the largest component."""
    winners = np.empty(len(bits), np.int64)
    parent, size = np.empty(len(side), np.int32), np.empty(len(side), np.int32)
    for at in range(len(bits)):
        tree = ONE << np.uint64(bits[at])
        for vertex in range(len(side)):
            parent[vertex], size[vertex] = vertex, 1
        for edge in range(len(source)):
            if (side[source[edge]] ^ side[target[edge]]) & tree == NONE:
                unite(parent, source[edge], target[edge])
        # A parent is smaller than its children, so going down completes each size before it is read.
        largest, largest_size = 0, 0
        for vertex in range(len(side) - 1, -1, -1):
            if parent[vertex] != vertex:
                size[parent[vertex]] += size[vertex]
            elif size[vertex] > largest_size:
                largest, largest_size = vertex, size[vertex]
        winners[at] = side[largest] & tree != NONE
    return winners


@serial
def _count_majorities(side: np.ndarray, winner: np.ndarray, counted: np.ndarray, counts: np.ndarray) -> None:
    for vertex in range(len(side)):
        for word in range(len(winner)):
            counts[vertex] += popcount(~(side[vertex, word] ^ winner[word]) & counted[word])
