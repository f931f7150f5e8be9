"""The twin of `reductions.cu`."""

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import serial


@serial
def mark_dominant(csr: Csr, coupling: np.ndarray, dominant: np.ndarray) -> None:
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


@serial
def flip_cost(coupling: float, together: bool) -> float:
    """What an edge costs more once one of its ends changes camp."""
    return coupling if together else -coupling


def adopt_better_parts(csr: Csr, coupling: np.ndarray, camp: np.ndarray, differs: np.ndarray) -> None:
    _adopt_better_parts(csr, coupling, camp, differs, np.zeros(csr.vertices, bool))


@serial
def _adopt_better_parts(
    csr: Csr, coupling: np.ndarray, camp: np.ndarray, differs: np.ndarray, seen: np.ndarray
) -> None:
    part = np.empty(csr.vertices, np.int32)
    for start in range(csr.vertices):
        if seen[start] or not differs[start]:
            continue
        seen[start], part[0] = True, start
        done, size, change = 0, 1, 0.0
        while done < size:
            vertex = part[done]
            done += 1
            for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
                head = csr.heads[arc]
                if not differs[head]:
                    change += flip_cost(coupling[csr.edges[arc]], camp[vertex] == camp[head])
                elif not seen[head]:
                    seen[head], part[size] = True, head
                    size += 1
        if change <= 0:
            for vertex in part[:size]:
                camp[vertex] = not camp[vertex]
