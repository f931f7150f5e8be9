"""The twin of `search.cu`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ....runtime.jit import atomic_add, in_threads, serial
from ..searches import GAVE_UP, Searches, threads_for
from . import UNIT, Cover

_SHORT = UNIT - 2  # a cycle must be shorter than this; the margin covers the rounding of prices
_MIN_REACH = 500
_FAR = 2 * UNIT
_NONE = -1

# An entry of a queue: its node and distance, the edge and entry that led to it, and the next in line.
_NODE, _DISTANCE, _EDGE, _PARENT, _NEXT = range(5)
_FIRST, _LAST = range(2)

Meeting = tuple[int, int, int]  # a node that both waves reached, or _NONE, and each wave's entries by then


class Workspace(NamedTuple):
    """One thread's memory. There is a search, or wave, from each end of the seed."""

    distance: np.ndarray  # int16 (nodes, wave); _FAR between searches
    buckets: np.ndarray  # int32 (wave, distance, 2): a queue's first and last entry; _NONE between searches
    entries: np.ndarray  # int32 (wave, entries, 5)
    counts: np.ndarray  # int64 (4, wave): entries made, distance reached, arcs scanned now and after a step
    place: np.ndarray  # int32 per vertex: where it was last put in a walk

    @classmethod
    def make(cls, vertices: int, reach: int) -> "Workspace":
        return cls(
            np.full((2 * vertices, 2), _FAR, np.int16),
            np.full((2, UNIT + 1, 2), _NONE, np.int32),
            np.empty((2, reach + 1, 5), np.int32),
            np.empty((4, 2), np.int64),
            np.zeros(vertices, np.int32),
        )


@serial
def set_lengths(cover: Cover, pressure: np.ndarray, toll: int, edges: np.ndarray) -> None:
    for edge in edges:
        length = min(max(pressure[edge], 0) * UNIT + 0.5 + toll, UNIT)
        cover.lengths[cover.arcs[edge, 0]] = cover.lengths[cover.arcs[edge, 1]] = int(length)


def cycle_finder(cover: Cover, size: int, reach: int) -> Callable[[Searches], object]:
    spaces = [Workspace.make(len(cover.offsets) - 1, reach) for _ in range(threads_for(size, reach))]
    return lambda batch: in_threads(partial(_find_cycles, cover, batch), spaces, batch.size * reach)


@serial
def _find_cycles(cover: Cover, batch: Searches, space: Workspace) -> None:
    while True:
        index = atomic_add(batch.taken, 0, 1)
        if index >= batch.size:
            return
        seed, outcome = batch.seeds[index], batch.outcomes[index]
        limit = _SHORT - int(cover.lengths[cover.arcs[seed, 0]])
        if limit > 0:
            _start(cover, seed, space)
            meeting, outcome[1] = _meet(cover, limit, batch.reach, space)
            if meeting[0] != _NONE:
                outcome[0] = _trace(space, meeting, batch.found[index])
            elif outcome[1] == batch.reach:
                outcome[0] = GAVE_UP
            _clear(space)


@serial
def _start(cover: Cover, seed: int, space: Workspace) -> None:
    """Queue the ends of `seed`, with the parities under which a path between them closes a negative walk."""
    distance, buckets, entries, counts, _ = space
    ends = cover.heads[cover.arcs[seed, 1]] ^ 1, cover.heads[cover.arcs[seed, 0]] & ~1
    for wave in range(2):
        entries[wave, 0, _NODE], entries[wave, 0, _EDGE] = ends[wave], seed
        entries[wave, 0, _PARENT] = entries[wave, 0, _NEXT] = _NONE
        entries[wave, 0, _DISTANCE] = distance[ends[wave], wave] = 0
        buckets[wave, 0, _FIRST] = buckets[wave, 0, _LAST] = 0
        counts[0, wave], counts[1, wave], counts[2, wave] = 1, 0, 0


@serial
def _meet(cover: Cover, limit: int, reach: int, space: Workspace) -> tuple[Meeting, int]:
    """Where the waves meet on a path shorter than `limit`, and the work that it took.

    The wave that would have scanned less takes the next step. Once there is a path, only one that undercuts
    the limit by half as much again is worth looking for, and only for as long as the first one took.
    """
    distance, buckets, entries, counts, _ = space
    made, top, scanned, due = counts[0], counts[1], counts[2], counts[3]
    bound, meeting = limit, (_NONE, 0, 0)
    while True:
        for wave in range(2):
            while top[0] + top[1] < bound and buckets[wave, top[wave], _FIRST] == _NONE:
                top[wave] += 1
            if top[0] + top[1] >= bound:
                return meeting, scanned[0] + scanned[1]
            vertex = entries[wave, buckets[wave, top[wave], _FIRST], _NODE] >> 1
            due[wave] = scanned[wave] + cover.offsets[vertex + 1] - cover.offsets[vertex]
        wave, other = (0, 1) if due[0] <= due[1] else (1, 0)
        if due[wave] + scanned[other] > reach:
            return meeting, reach
        here, there = top[wave], top[other]
        entry = buckets[wave, here, _FIRST]
        buckets[wave, here, _FIRST] = entries[wave, entry, _NEXT]
        node = entries[wave, entry, _NODE]
        if distance[node, wave] < here:
            continue
        scanned[wave] = due[wave]
        # Unsigned indices spare Numba's test for negative ones.
        for arc in range(np.uint64(cover.offsets[node >> 1]), np.uint64(cover.offsets[(node >> 1) + 1])):
            length, head = here + cover.lengths[arc], np.uint32(cover.heads[arc] ^ (node & 1))
            total = length + distance[head, np.uint32(other)]
            if min(total, length + there) >= bound or length >= distance[head, np.uint32(wave)]:
                continue
            new = made[wave]
            made[wave] += 1
            entries[wave, new, _NODE], entries[wave, new, _EDGE] = head, cover.edges[arc]
            entries[wave, new, _PARENT], entries[wave, new, _NEXT] = entry, _NONE
            entries[wave, new, _DISTANCE] = distance[head, wave] = length
            if buckets[wave, length, _FIRST] == _NONE:
                buckets[wave, length, _FIRST] = new
            else:
                entries[wave, buckets[wave, length, _LAST], _NEXT] = new
            buckets[wave, length, _LAST] = new
            if total < bound:
                bound, meeting = total - (limit - total) // 2, (int(head), made[0], made[1])
                reach = min(reach, 2 * (scanned[0] + scanned[1]) + _MIN_REACH)


@serial
def _trace(space: Workspace, meeting: Meeting, cycle: np.ndarray) -> int:
    """Put the edges of a negative cycle on the walk through `meeting` in `cycle`, and return their number.

    The walk repeats no node, or the waves would have met there first. So it comes back to a vertex only with
    the other parity, and the first stretch that does so is a negative cycle.
    """
    entries = space.entries
    walk = np.empty((meeting[1] + meeting[2], 2), np.int32)  # a vertex, and the edge that leaves it
    first = end = meeting[1] - 1
    entry = _latest_entry(entries[0], meeting[1], meeting[0])
    while entry != 0:
        first -= 1
        walk[first, 1] = entries[0, entry, _EDGE]
        entry = entries[0, entry, _PARENT]
        walk[first, 0] = entries[0, entry, _NODE] >> 1
    entry = _latest_entry(entries[1], meeting[2], meeting[0])
    while entry != _NONE:
        walk[end, 0], walk[end, 1] = entries[1, entry, _NODE] >> 1, entries[1, entry, _EDGE]
        end, entry = end + 1, entries[1, entry, _PARENT]
    for step in range(first, end):
        before = space.place[walk[step, 0]]
        if first <= before < step and walk[before, 0] == walk[step, 0]:
            first, end = before, step
            break
        space.place[walk[step, 0]] = step
    for step in range(first, end):
        cycle[step - first] = walk[step, 1]
    return end - first


@serial
def _latest_entry(entries: np.ndarray, count: int, node: int) -> int:
    entry = count - 1
    while entries[entry, _NODE] != node:
        entry -= 1
    return entry


@serial
def _clear(space: Workspace) -> None:
    distance, buckets, entries, counts, _ = space
    for wave in range(2):
        for entry in range(counts[0, wave]):
            distance[entries[wave, entry, _NODE], wave] = _FAR
            buckets[wave, entries[wave, entry, _DISTANCE], _FIRST] = _NONE
