"""Greedy colouring on the host (Welsh and Powell, Computer Journal 10, 1967)."""

import numpy as np

from ...runtime.jit import prefetch, serial

AHEAD = 8  # vertices, whose arcs are on their way from memory


@serial
def colour_greedily(offsets: np.ndarray, heads: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Give each vertex in `order` the lowest colour that none of its neighbours has."""
    colour = np.full(len(order), -1, np.int32)
    barred_for = np.full(len(order) + 1, -1, np.int32)  # the last takes the neighbours without a colour
    for at, vertex in enumerate(order):
        if at + 2 * AHEAD < len(order):
            prefetch(offsets, order[at + 2 * AHEAD])
            prefetch(heads, offsets[order[at + AHEAD]])
            for arc in range(offsets[order[at + 2]], offsets[order[at + 2] + 1]):
                prefetch(colour, heads[arc])
        for arc in range(offsets[vertex], offsets[vertex + 1]):
            barred_for[colour[heads[arc]]] = vertex
        lowest = 0
        while barred_for[lowest] == vertex:
            lowest += 1
        colour[vertex] = lowest
    return colour
