"""A greedy vertex cover, on the host. Without it, a graph has none of the edges that it covers."""

import heapq

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import serial


@serial
def greedy_cover(csr: Csr) -> np.ndarray:
    """Return a mask that took, in turn, the vertex with the most uncovered edges: the first of equals."""
    size, covered = csr.vertices, np.zeros(csr.vertices, np.bool_)
    left = csr.offsets[1:] - csr.offsets[:-1]
    heap = [vertex - left[vertex] * size for vertex in range(size) if left[vertex]]
    heapq.heapify(heap)
    while heap:
        key = heapq.heappop(heap)
        vertex = key % size
        if key == vertex - left[vertex] * size:
            covered[vertex] = True
            for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
                left[csr.heads[arc]] -= 1
        elif left[vertex]:
            heapq.heappush(heap, vertex - left[vertex] * size)
    return covered
