"""The Numba twin of `triangles.cu`. A thread lists some triangles into a buffer, and then counts those."""

from collections.abc import Callable
from threading import get_ident

import numpy as np

from ..runtime.jit import atomic_add, in_place, in_threads, serial
from . import DYADS, Oriented

ARCS_PER_TASK = 2**14
BUFFER = 2**17  # triangles; more than any arc has, since 2^31 edges leave no vertex over 2^16 arcs
_SPAN = 255  # the words that can be added into one byte
_LOW_BITS = np.uint64(0x0101010101010101)


def orient(
    degree: np.ndarray, source: np.ndarray, target: np.ndarray, sign: np.ndarray
) -> tuple[np.ndarray, ...]:
    rank = degree.astype(np.int64) << 32 | np.arange(len(degree))
    tails = np.where(rank[source] < rank[target], source, target)
    heads = (source ^ target ^ tails) << 1 | (sign < 0)
    order = np.argsort(tails.astype(np.int64) << 32 | heads).astype(np.int32)
    return np.r_[0, np.cumsum(np.bincount(tails, minlength=len(degree)))], tails[order], heads[order], order


def take_census(graph: Oriented, at_edges: np.ndarray, at_vertices: np.ndarray) -> np.ndarray:
    at_arcs = np.zeros(graph.arcs, np.uint64)
    totals = _summed(graph, (4,), lambda found, counts: _add_census(graph.heads, found, at_arcs, counts))
    at_edges[graph.edges] = at_arcs
    for ends in (graph.tails, graph.heads >> 1):
        np.add.at(at_vertices, ends, at_arcs)
    at_vertices >>= np.uint64(1)
    return totals


def count_in_samples(graph: Oriented, negative: np.ndarray) -> np.ndarray:
    rows = negative.view(np.uint64)
    return _summed(
        graph, (3, 64 * rows.shape[1]), lambda found, counts: _add_samples(graph.edges, rows, found, counts)
    )


def count_by_dyads(graph: Oriented, dyads: np.ndarray) -> np.ndarray:
    return _summed(graph, (DYADS**3,), lambda found, counts: _add_dyads(dyads, found, counts))


def _summed(
    graph: Oriented, shape: tuple[int, ...], add: Callable[[np.ndarray, np.ndarray], None]
) -> np.ndarray:
    """What `add` makes of all triangles, which it gets as rows of three arcs."""
    of_thread: dict[int, tuple[np.ndarray, ...]] = {}

    def count_from(arc: int) -> None:
        if get_ident() not in of_thread:
            marks = np.full(len(graph.offsets) - 1, -1, np.int32)
            of_thread[get_ident()] = np.zeros(shape, np.int64), marks, np.empty((BUFFER, 3), np.int32)
        (counts, marks, found), stop = of_thread[get_ident()], min(arc + ARCS_PER_TASK, graph.arcs)
        while arc < stop:
            arc, count = _list_triangles(graph, arc, stop, marks, found)
            add(found[:count], counts)

    in_threads(count_from, range(0, graph.arcs, ARCS_PER_TASK), work=ARCS_PER_TASK)
    return sum((each[0] for each in of_thread.values()), np.zeros(shape, np.int64))


@in_place
def _list_triangles(
    graph: Oriented, first: int, stop: int, marks: np.ndarray, found: np.ndarray
) -> tuple[int, int]:
    """Up to `stop`, or until `found` is full.

    `marks` holds the arc from the tail at hand to each of its heads.
    """
    count, tail = 0, -1
    for arc in range(first, stop):
        begin, end = graph.offsets[graph.tails[arc]], graph.offsets[graph.tails[arc] + 1]
        if count + end - begin >= len(found):
            return arc, count
        if graph.tails[arc] != tail:
            tail = graph.tails[arc]
            for own in range(begin, end):
                marks[graph.heads[own] >> 1] = own
        head = graph.heads[arc] >> 1
        for onward in range(graph.offsets[head], graph.offsets[head + 1]):
            closing = marks[graph.heads[onward] >> 1]
            found[count, 0], found[count, 1], found[count, 2] = arc, closing, onward
            count += (begin <= closing) & (closing < end)
    return stop, count


@in_place
def _add_census(heads: np.ndarray, found: np.ndarray, at_arcs: np.ndarray, totals: np.ndarray) -> None:
    for at in range(len(found)):
        negatives = (heads[found[at, 0]] & 1) + (heads[found[at, 1]] & 1) + (heads[found[at, 2]] & 1)
        totals[negatives] += 1
        for side in range(3):
            atomic_add(at_arcs, found[at, side], (negatives & 1) << 32 | 1)


@serial
def _add_samples(edges: np.ndarray, rows: np.ndarray, found: np.ndarray, counts: np.ndarray) -> None:
    """An addition counts eight samples, a byte each."""
    words = rows.shape[1]
    flags, packed = np.empty(3 * words, np.uint64), np.zeros((8, 3 * words), np.uint64)
    for start in range(0, len(found), _SPAN):
        for at in range(start, min(start + _SPAN, len(found))):
            a, b, c = edges[found[at, 0]], edges[found[at, 1]], edges[found[at, 2]]
            for word in range(words):
                x, y, z = rows[a, word], rows[b, word], rows[c, word]
                flags[word], flags[words + word], flags[2 * words + word] = (
                    x ^ y ^ z,
                    x & y | z & (x | y),
                    x & y & z,
                )
            for bit in range(8):
                for word in range(len(flags)):
                    packed[bit, word] += flags[word] >> np.uint64(bit) & _LOW_BITS
        for bit in range(8):
            for word in range(len(flags)):
                kind, sample = word // words, 64 * (word % words) + bit
                for byte in range(8):
                    counts[kind, sample + 8 * byte] += np.int64(
                        packed[bit, word] >> np.uint64(8 * byte) & np.uint64(0xFF)
                    )
                packed[bit, word] = 0


@in_place
def _add_dyads(dyads: np.ndarray, found: np.ndarray, counts: np.ndarray) -> None:
    for at in range(len(found)):
        counts[dyads[found[at, 0]] + DYADS * (dyads[found[at, 1]] + DYADS * dyads[found[at, 2]])] += 1
