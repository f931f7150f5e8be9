"""Greedy colouring on the host (Welsh and Powell, Computer Journal 10, 1967)."""

import numpy as np

from ...runtime.jit import serial


@serial
def colour_greedily(offsets: np.ndarray, heads: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Give each vertex in `order` the lowest colour that none of its neighbours has."""
    colour = np.full(len(order), -1, np.int32)
    barred_for = np.full(len(order), -1, np.int32)
    for vertex in order:
        for arc in range(offsets[vertex], offsets[vertex + 1]):
            if colour[heads[arc]] >= 0:
                barred_for[colour[heads[arc]]] = vertex
        lowest = 0
        while barred_for[lowest] == vertex:
            lowest += 1
        colour[vertex] = lowest
    return colour
