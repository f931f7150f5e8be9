"""The order in which graphB+ takes its roots.

graphB+ sorts by falling degree with GCC's `std::partial_sort`, which is not stable. Its trees depend on how
that leaves ties, so this follows the same heap steps. The order depends on how many roots are asked for.
"""

from typing import Any

import numpy as np

from ...runtime.jit import serial


@serial
def roots_by_degree(degree: np.ndarray, count: int) -> np.ndarray:
    """The `count` vertices of highest degree, as int32, for a count of at most all vertices."""
    heap, apex = np.empty(count, np.int32), np.int64(0)
    for vertex in range(count):
        heap[vertex] = vertex
    for top in range(count // 2 - 1, -1, -1):
        _replace(heap, top, np.int64(heap[top]), degree)
    for vertex in range(count, len(degree)):
        if degree[vertex] > degree[heap[0]]:
            _replace(heap, apex, vertex, degree)
    for last in range(count - 1, 0, -1):
        displaced = np.int64(heap[last])
        heap[last] = heap[0]
        _replace(heap[:last], apex, displaced, degree)
    return heap


@serial
def _replace(heap: np.ndarray, top: Any, vertex: Any, degree: np.ndarray) -> None:
    """Replace `heap[top]` by `vertex`, in a heap with the least degree on top: down to a leaf, then up."""
    hole = top
    while 2 * hole + 1 < len(heap):
        left, right = 2 * hole + 1, 2 * hole + 2
        lighter = right if right < len(heap) and degree[heap[right]] <= degree[heap[left]] else left
        heap[hole] = heap[lighter]
        hole = lighter
    while hole > top and degree[heap[(hole - 1) >> 1]] > degree[vertex]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = vertex
