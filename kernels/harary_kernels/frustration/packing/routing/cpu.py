"""The twin of `routing.cu`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ....runtime.jit import atomic_add, in_place, in_threads, prefetch
from ..searches import GAVE_UP, Searches, threads_for
from . import MAX_LENGTH, STRIDE, Residual

_STAMPS = 254
_NO_PATH = 0


class Waves(NamedTuple):
    """One thread's memory."""

    marks: np.ndarray  # uint8 per vertex: the stamp of the wave that reached it last
    stamp: np.ndarray  # one int64: the last one used
    queues: np.ndarray  # int64 (wave, entries, 2): the arc that led to a vertex, and the entry before
    places: np.ndarray  # int64 (wave, 5)


_MADE, _ENTRY, _ARC, _END, _SCANNED = range(5)


def path_finder(graph: Residual, size: int, reach: int) -> Callable[[Searches], object]:
    waves = [
        Waves(
            np.zeros(len(graph.spans), np.uint8),
            np.zeros(1, np.int64),
            np.empty((2, reach + STRIDE + 2, 2), np.int64),
            np.empty((2, 5), np.int64),
        )
        for _ in range(threads_for(size, reach))
    ]
    return lambda batch: in_threads(partial(_find_paths, graph, batch), waves, batch.size * reach)


@in_place
def _find_paths(graph: Residual, batch: Searches, waves: Waves) -> None:
    while True:
        index = atomic_add(batch.taken, 0, 1)
        if index >= batch.size:
            return
        if waves.stamp[0] == _STAMPS:
            waves.marks[:], waves.stamp[0] = 0, 0
        waves.stamp[0] += 2
        batch.outcomes[index, 0] = _meet(graph, batch.seeds[index], batch.reach, waves, batch.found[index])
        batch.outcomes[index, 1] = waves.places[0, _SCANNED] + waves.places[1, _SCANNED]


@in_place
def _meet(graph: Residual, seed: int, reach: int, waves: Waves, cycle: np.ndarray) -> int:
    """Grow a wave from each end of `seed` until they touch. Until then they share no vertex."""
    marks, queues, places = waves.marks, waves.queues, waves.places
    for wave in range(2):
        end = graph.ends[seed, wave]
        marks[end] = waves.stamp[0] - wave
        places[wave, _MADE], places[wave, _ENTRY], places[wave, _SCANNED] = 1, 0, 0
        places[wave, _ARC], places[wave, _END] = graph.spans[end, 0], graph.spans[end, 1]
    while places[0, _SCANNED] + places[1, _SCANNED] < reach:
        wave = int(places[1, _SCANNED] < places[0, _SCANNED])
        place, queue = places[wave], queues[wave]
        own, other = np.uint8(waves.stamp[0] - wave), np.uint8(waves.stamp[0] - 1 + wave)
        made, entry = np.uint64(place[_MADE]), place[_ENTRY]
        stop = min(place[_END], place[_ARC] + STRIDE)
        # Unsigned indices spare Numba's test for negative ones.
        for arc in range(np.uint64(place[_ARC]), np.uint64(stop)):
            head = np.uint32(graph.heads[arc])
            if marks[head] == other:
                place[_MADE] = made
                return _trace(graph, seed, waves, wave, int(arc), cycle)
            queue[made, 0], queue[made, 1] = arc, entry
            made += np.uint64(marks[head] != own)
            marks[head] = own
        place[_SCANNED] += stop - place[_ARC]
        place[_MADE], place[_ARC] = made, stop
        if stop == place[_END]:
            entry += 1
            if entry == place[_MADE]:
                return _NO_PATH
            vertex = graph.heads[queue[entry, 0]]
            place[_ENTRY], place[_ARC], place[_END] = entry, graph.spans[vertex, 0], graph.spans[vertex, 1]
            if entry + 4 < place[_MADE]:
                prefetch(graph.spans, 2 * graph.heads[queue[entry + 4, 0]])
                prefetch(graph.heads, graph.spans[graph.heads[queue[entry + 2, 0]], 0])
    return GAVE_UP


@in_place
def _trace(graph: Residual, seed: int, waves: Waves, wave: int, arc: int, cycle: np.ndarray) -> int:
    """Write the cycle that `arc` of `wave` closes, from the seed's lower end to the seed. Return its size."""
    queues, met = waves.queues, waves.places[1 - wave, _MADE] - 1
    while met and graph.heads[queues[1 - wave, met, 0]] != graph.heads[arc]:
        met -= 1
    tip = waves.places[wave, _MADE]
    queues[wave, tip, 0], queues[wave, tip, 1] = arc, waves.places[wave, _ENTRY]
    size = 0
    for side in range(2):
        entry = tip if side == wave else met
        while entry:
            if size == MAX_LENGTH - 1:
                return _NO_PATH
            cycle[size], size, entry = graph.edges[queues[side, entry, 0]], size + 1, queues[side, entry, 1]
        for step in range(size // 2 if side == 0 else 0):
            cycle[step], cycle[size - 1 - step] = cycle[size - 1 - step], cycle[step]
    cycle[size] = seed
    return size + 1


@in_place
def remove(graph: Residual, edges: np.ndarray) -> None:
    """At each end of each edge in turn, the vertex's last arc takes its place, unless it is gone already."""
    for edge in edges:
        for side in range(2):
            vertex, arc = graph.ends[edge, side], graph.arcs[edge, side]
            last = graph.spans[vertex, 1] - 1
            if arc <= last and graph.edges[arc] == edge:
                graph.spans[vertex, 1] = last
                graph.heads[arc], graph.edges[arc] = graph.heads[last], graph.edges[last]
                graph.arcs[graph.edges[arc], int(vertex > graph.heads[arc])] = arc
