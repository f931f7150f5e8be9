"""The Numba twin of `bulk.cu`. Each thread takes a range of the components, and 64 trees at a time."""

import numpy as np

from ...graph.union import DisjointUnion
from ...runtime.bitsets_cpu import NONE, ONE, count_bits, trees_of_word
from ...runtime.jit import in_threads, popcount, serial
from ...runtime.threads import thread_count
from ..components.cpu import largest_sides
from . import States

# Shares with equally many arcs are not equal work, so each thread takes several.
_SHARES_PER_THREAD = 8


def balance_in_bulk(graph: DisjointUnion, side: np.ndarray, larger_side: bool, states: States) -> None:
    rows, shares = side.view(np.uint64), _SHARES_PER_THREAD * thread_count()
    arcs = graph.offsets[graph.starts]
    bounds = np.unique(np.searchsorted(arcs, np.arange(shares + 1) * arcs[-1] // shares)).tolist()
    in_threads(
        lambda share: _balance(graph, bounds[share], bounds[share + 1], rows, larger_side, states),
        range(len(bounds) - 1),
        work=side.size // shares,
    )


@serial
def _balance(
    graph: DisjointUnion, begin: int, end: int, rows: np.ndarray, larger_side: bool, states: States
) -> None:
    flips, ones, bits = np.empty(64, np.int64), np.empty(64, np.int64), np.empty(64, np.int32)
    for bit in range(64):
        bits[bit] = bit
    for component in range(begin, end):
        first, vertices = graph.starts[component], graph.starts[component + 1] - graph.starts[component]
        edges, low, high = _own_edges(graph, first, first + vertices)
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

            largest = largest_sides(low, high, side, bits[: 0 if larger_side else popcount(present)])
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
def _own_edges(graph: DisjointUnion, first: int, stop: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The edges of one component, and their lower and higher ends as it numbers them."""
    count, found = (graph.offsets[stop] - graph.offsets[first]) // 2, 0
    edges, low, high = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    for vertex in range(first, stop):
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1]):
            if vertex < graph.heads[arc]:
                edges[found] = graph.edges[arc]
                low[found], high[found] = vertex - first, graph.heads[arc] - first
                found += 1
    return edges, low, high
