"""Edges that can be contracted without changing the frustration index, and the merging that follows.

A coupling is an edge's cost with its sign: positive if the edge wants its ends in one camp.
"""

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import serial


@serial
def dominant_edges(csr: Csr, coupling: np.ndarray) -> np.ndarray:
    """A mask of edges that some best state satisfies all at once.

    An edge that costs as much as all others at one of its ends can be satisfied by moving that end, at no
    loss. Ties go to the later edge, so the edges form a forest, which can be satisfied from the roots down.
    """
    dominant = np.zeros(len(coupling), np.bool_)
    for vertex in range(csr.vertices):
        heaviest, most, others = -1, 0.0, 0.0
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            edge = csr.edges[arc]
            cost = abs(coupling[edge])
            others += min(cost, most)
            if cost > most or (cost == most and edge > heaviest):
                heaviest, most = edge, cost
        if heaviest >= 0 and most >= others:
            dominant[heaviest] = True
    return dominant


@serial
def merge_parallel(csr: Csr, coupling: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Source, target and summed coupling of each pair of distinct vertices whose couplings do not cancel."""
    source = np.empty(len(coupling), np.int32)
    target = np.empty(len(coupling), np.int32)
    merged = np.empty(len(coupling), np.float64)
    count = 0
    for vertex in range(csr.vertices):
        total, end = 0.0, csr.offsets[vertex + 1]
        for arc in range(csr.offsets[vertex], end):
            head = csr.heads[arc]
            if head <= vertex:
                continue
            total += coupling[csr.edges[arc]]
            if total != 0 and (arc + 1 == end or csr.heads[arc + 1] != head):
                source[count], target[count], merged[count] = vertex, head, total
                count += 1
                total = 0.0
    return source[:count], target[:count], merged[:count]
