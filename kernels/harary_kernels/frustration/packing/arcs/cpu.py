"""The twin of `arcs.cu`."""

import numpy as np

from ....graph.csr import Csr
from ....runtime.jit import serial
from . import Arcs


@serial
def place_arcs(csr: Csr, usable: np.ndarray, placed: Arcs) -> None:
    count, last = 0, len(csr.heads)
    placed.offsets[0] = 0
    for vertex in range(csr.vertices):
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            head, edge = csr.heads[arc], csr.edges[arc]
            last -= not usable[edge]
            place = count if usable[edge] else last
            count += usable[edge]
            placed.heads[place], placed.edges[place] = head, edge
            placed.arcs[edge, int(vertex > head)], placed.ends[edge, int(vertex > head)] = place, vertex
        placed.offsets[vertex + 1] = count
