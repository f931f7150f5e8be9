"""Solves a tiny problem on the host."""

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import lowest_bit, serial
from .cpu import flip_cost


@serial
def best_by_enumeration(csr: Csr, coupling: np.ndarray) -> np.ndarray:
    """A best state, from all 2^(vertices - 1) in Gray-code order, so that each step moves one vertex."""
    camp = np.zeros(csr.vertices, np.bool_)
    best = camp.copy()
    excess = 0.0  # over the best state so far
    for step in range(1, 1 << max(csr.vertices - 1, 0)):
        vertex = lowest_bit(step)
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            excess += flip_cost(coupling[csr.edges[arc]], camp[vertex] == camp[csr.heads[arc]])
        camp[vertex] = not camp[vertex]
        if excess < 0:
            best, excess = camp.copy(), 0.0
    return best
