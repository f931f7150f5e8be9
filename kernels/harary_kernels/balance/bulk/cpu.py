"""The Numba twin of `bulk.cu`. Each thread takes a range of the components, and 64 trees at a time."""

import numpy as np

from ...graph.csr import Csr
from ...graph.union import DisjointUnion
from ...graph.union_cpu import component_csr, in_shares
from ...runtime.bitsets_cpu import NONE, ONE, count_bits, trees_of_word
from ...runtime.jit import popcount, serial
from ..components.cpu import flood, largest_sides
from . import States

_SEEDS = 8


def balance_in_bulk(graph: DisjointUnion, side: np.ndarray, larger_side: bool, states: States) -> None:
    rows = side.view(np.uint64)
    in_shares(graph, lambda begin, end: _balance(graph, begin, end, rows, larger_side, states), rows.shape[1])


@serial
def _balance(
    graph: DisjointUnion, begin: int, end: int, rows: np.ndarray, larger_side: bool, states: States
) -> None:
    flips, ones = np.empty(64, np.int64), np.empty(64, np.int64)
    for component in range(begin, end):
        csr = component_csr(graph, component)
        first, vertices, seeds = graph.starts[component], csr.vertices, _hubs(csr)
        edges, low, high = _own_edges(csr)
        side, flipped = np.empty(vertices, np.uint64), np.empty(len(edges), np.uint64)
        for word in range(rows.shape[1]):
            present = trees_of_word(len(states.frustration), word)
            for vertex in range(vertices):
                side[vertex] = rows[first + vertex, word]
            for at, edge in enumerate(edges):
                cut = side[low[at]] ^ side[high[at]]
                states.negative[edge] += popcount(cut)
                flipped[at] = cut ^ (present if graph.negative[edge] else NONE)
            flips.fill(0)
            ones.fill(0)
            count_bits(flipped, flips)
            count_bits(side, ones)

            largest = ones if larger_side else _largest(csr, low, high, seeds, side, ones, popcount(present))
            winners, decided = NONE, present
            for bit in range(popcount(present)):
                tree, zeros = ONE << np.uint64(bit), vertices - ones[bit]
                winner = ones[bit] > zeros if larger_side else largest[bit] == 1
                winners |= tree if winner else NONE
                decided ^= tree if larger_side and ones[bit] == zeros else NONE
                states.frustration[64 * word + bit, component] = flips[bit]
                states.majority_size[64 * word + bit, component] = ones[bit] if winner else zeros
            for vertex in range(vertices):
                states.majority[first + vertex] += popcount(~(side[vertex] ^ winners) & decided)


@serial
def _largest(
    csr: Csr,
    low: np.ndarray,
    high: np.ndarray,
    seeds: np.ndarray,
    side: np.ndarray,
    ones: np.ndarray,
    trees: int,
) -> np.ndarray:
    """The side of each tree's largest component: by a flood of each side, or in doubt by union-find."""
    reached, flooded = flood(csr, side, seeds, trees, 0), np.zeros((2, 64), np.int64)
    count_bits(reached & ~side, flooded[0])
    count_bits(reached & side, flooded[1])
    largest, undecided, count = np.empty(trees, np.int64), np.empty(trees, np.int32), 0
    for bit in range(trees):
        zero, one = flooded[0, bit], flooded[1, bit]
        largest[bit], undecided[count] = one > zero, bit
        count += zero <= max(one, ones[bit] - one) and one <= max(zero, len(side) - ones[bit] - zero)
    for at, winner in enumerate(largest_sides(low, high, side, undecided[:count])):
        largest[undecided[at]] = winner
    return largest


@serial
def _hubs(csr: Csr) -> np.ndarray:
    """A few vertices of the highest degrees."""
    degree, hubs = csr.offsets[1:] - csr.offsets[:-1], np.empty(min(_SEEDS, csr.vertices), np.int32)
    for at in range(len(hubs)):
        hubs[at] = degree.argmax()
        degree[hubs[at]] = -1
    return hubs


@serial
def _own_edges(csr: Csr) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The edges of one component, and their lower and higher ends."""
    count, found = len(csr.heads) // 2, 0
    edges, low, high = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    for vertex in range(csr.vertices):
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            if vertex < csr.heads[arc]:
                edges[found], low[found], high[found] = csr.edges[arc], vertex, csr.heads[arc]
                found += 1
    return edges, low, high
