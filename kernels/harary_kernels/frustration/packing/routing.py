"""A first packing, found greedily: each seed edge is closed into a cycle by a short path that still has room.

Paths come from a breadth-first search from both ends, over some usable edges. If those are the edges that a
state satisfies and the seeds are those that it frustrates, every such cycle is negative, and its amount adds
to the bound as much as it takes from a seed (compare Lange, Karrenbauer and Andres, ICML 2018).
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import atomic_add, in_place, prefetch, serial
from ...runtime.threads import thread_count
from .cycles import Cycles

MAX_LENGTH = 64  # edges of a cycle; longer ones are left to the search by prices
# The seeds of a batch see the same room, so in a large batch more of them want the same edge.
_BATCHES, _MAX_BATCH_SEEDS = 128, 2048
_ARCS_PER_THREAD = 2**16
_STRIDE = 128  # arcs that a wave scans before the other may take over
_STAMPS = 254
_NO_PATH, _GAVE_UP = 0, -1


class Residual(NamedTuple):
    """The usable edges that have room. The arcs of `v` run from `spans[v, 0]` to before `spans[v, 1]`."""

    spans: np.ndarray  # int64 (vertices, 2)
    heads: np.ndarray  # int32 per arc
    edges: np.ndarray  # int32 per arc
    arcs: np.ndarray  # int64 (edges, 2): the arcs of a usable edge from its lower and its higher end
    ends: np.ndarray  # int32 (edges, 2): those ends
    room: np.ndarray  # float64 per edge


class Waves(NamedTuple):
    """One thread's memory."""

    marks: np.ndarray  # uint8 per vertex: the stamp of the wave that reached it last
    stamp: np.ndarray  # one int64: the last one used
    queues: np.ndarray  # int64 (wave, entries, 2): the arc that led to a vertex, and the entry before
    places: np.ndarray  # int64 (wave, 5)


_MADE, _ENTRY, _ARC, _END, _SCANNED = range(5)


class Paths(NamedTuple):
    seeds: np.ndarray  # int32 edges
    taken: np.ndarray  # one int64: how many seeds the threads have taken
    found: np.ndarray  # int32 (seeds, MAX_LENGTH): the edges of each seed's cycle
    sizes: np.ndarray  # int64 per seed: how many those are, or _NO_PATH or _GAVE_UP
    work: np.ndarray  # int64 per seed: the arcs scanned


class Routed(NamedTuple):
    cycles: Cycles
    again: np.ndarray  # the seeds that had a path, and still have room
    far: np.ndarray  # those whose search gave up
    work: int


class Router:
    """Packs cycles into `room`, which it lowers. No seed may be in the mask `usable`."""

    def __init__(self, csr: Csr, usable: np.ndarray, room: np.ndarray) -> None:
        self._graph = _residual(csr, usable & (room > 0), room)

    def route(self, seeds: np.ndarray, reach: int) -> Iterator[Routed]:
        """One cycle for each seed, a batch at a time. A search gives up after about `reach` arcs."""
        graph, size = self._graph, min(-(-len(seeds) // _BATCHES), _MAX_BATCH_SEEDS)
        threads = min(thread_count(), size, -(-size * reach // _ARCS_PER_THREAD))
        waves = [
            Waves(
                np.zeros(len(graph.spans), np.uint8),
                np.zeros(1, np.int64),
                np.empty((2, reach + _STRIDE + 2, 2), np.int64),
                np.empty((2, 5), np.int64),
            )
            for _ in range(threads)
        ]
        found = np.empty((size, MAX_LENGTH), np.int32)
        with ThreadPoolExecutor(threads) as workers:
            for first in range(0, len(seeds), size):
                own = seeds[first : first + size]
                paths = Paths(own, np.zeros(1, np.int64), found, *np.zeros((2, len(own)), np.int64))
                others = workers.map(partial(_find_paths, graph, paths, reach), waves[1:])
                _find_paths(graph, paths, reach, waves[0])
                list(others)
                cycles = _claim(graph, paths)
                again, far = own[(paths.sizes > 0) & (graph.room[own] > 0)], own[paths.sizes == _GAVE_UP]
                yield Routed(cycles, again, far, int(paths.work.sum()))


@serial
def _residual(csr: Csr, usable: np.ndarray, room: np.ndarray) -> Residual:
    spans = np.empty((csr.vertices, 2), np.int64)
    heads, edges = np.empty_like(csr.heads), np.empty_like(csr.edges)
    arcs, ends = np.empty((len(room), 2), np.int64), np.empty((len(room), 2), np.int32)
    count = 0
    for vertex in range(csr.vertices):
        spans[vertex, 0] = count
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            head, edge = csr.heads[arc], csr.edges[arc]
            heads[count], edges[count] = head, edge
            arcs[edge, int(vertex > head)], ends[edge, int(vertex > head)] = count, vertex
            count += usable[edge]
        spans[vertex, 1] = count
    return Residual(spans, heads, edges, arcs, ends, room)


@in_place
def _find_paths(graph: Residual, paths: Paths, reach: int, waves: Waves) -> None:
    """Take seeds until none is left. No result depends on which thread takes which."""
    while True:
        index = atomic_add(paths.taken, 0, 1)
        if index >= len(paths.seeds):
            return
        if waves.stamp[0] == _STAMPS:
            waves.marks[:], waves.stamp[0] = 0, 0
        waves.stamp[0] += 2
        paths.sizes[index] = _meet(graph, paths.seeds[index], reach, waves, paths.found[index])
        paths.work[index] = waves.places[0, _SCANNED] + waves.places[1, _SCANNED]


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
        stop = min(place[_END], place[_ARC] + _STRIDE)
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
    return _GAVE_UP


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


@serial
def _claim(graph: Residual, paths: Paths) -> Cycles:
    """Give each cycle in turn all the room that is left along it, and take full edges out of the graph."""
    starts, amounts = np.zeros(len(paths.seeds) + 1, np.int64), np.empty(len(paths.seeds))
    edges, count = np.empty(len(paths.seeds) * MAX_LENGTH, np.int32), 0
    for index, size in enumerate(paths.sizes):
        amount = np.inf if size > 0 else 0.0
        for step in range(size):
            amount = min(amount, graph.room[paths.found[index, step]])
        if amount > 0:
            for step in range(size):
                edge = edges[starts[count] + step] = paths.found[index, step]
                graph.room[edge] -= amount
                if graph.room[edge] == 0 and edge != paths.seeds[index]:
                    _remove(graph, edge)
            starts[count + 1], amounts[count] = starts[count] + size, amount
            count += 1
    return Cycles(starts[: count + 1], edges[: starts[count]].copy(), amounts[:count])


@in_place
def _remove(graph: Residual, edge: int) -> None:
    """At each end, the vertex's last arc takes the place of the edge's."""
    for side in range(2):
        vertex, arc = graph.ends[edge, side], graph.arcs[edge, side]
        last = graph.spans[vertex, 1] = graph.spans[vertex, 1] - 1
        graph.heads[arc], graph.edges[arc] = graph.heads[last], graph.edges[last]
        graph.arcs[graph.edges[arc], int(vertex > graph.heads[arc])] = arc
