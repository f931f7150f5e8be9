"""The order in which graphB+ takes its roots.

graphB+ sorts by falling degree with GCC's `std::partial_sort`, which is not stable. Its trees depend on how
that leaves ties, and `heapq` takes the same steps. The order depends on how many roots are asked for.
"""

import heapq

import numpy as np


class _Degree(float):
    """A vertex that compares by its degree alone."""

    __slots__ = ("vertex",)
    vertex: int


def roots_by_degree(degree: np.ndarray, count: int) -> np.ndarray:
    """The `count` vertices of highest degree, as int32, for a count of at most all vertices."""
    heap, start = _entries(degree, np.arange(count)), count
    heapq.heapify(heap)
    while start < len(degree):  # in ever longer runs, of which ever fewer vertices can enter
        for entry in _entries(degree, start + np.flatnonzero(degree[start : 2 * start] > int(heap[0]))):
            if entry > heap[0]:
                heapq.heapreplace(heap, entry)
        start *= 2
    return np.array([heapq.heappop(heap).vertex for _ in range(count)][::-1], np.int32)


def _entries(degree: np.ndarray, vertices: np.ndarray) -> list[_Degree]:
    entries = list(map(_Degree, degree[vertices].tolist()))
    for entry, vertex in zip(entries, vertices.tolist(), strict=True):
        entry.vertex = vertex
    return entries
