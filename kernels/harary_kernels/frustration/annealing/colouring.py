"""Greedy colouring on the host (Welsh and Powell, Computer Journal 10, 1967)."""

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import serial


@serial
def colour_greedily(csr: Csr, order: np.ndarray) -> np.ndarray:
    """Give each vertex in `order` the lowest colour that none of its neighbours has."""
    colour = np.full(csr.vertices, -1, np.int32)
    barred_for = np.full(csr.vertices, -1, np.int32)
    for vertex in order:
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            if colour[csr.heads[arc]] >= 0:
                barred_for[colour[csr.heads[arc]]] = vertex
        lowest = 0
        while barred_for[lowest] == vertex:
            lowest += 1
        colour[vertex] = lowest
    return colour
