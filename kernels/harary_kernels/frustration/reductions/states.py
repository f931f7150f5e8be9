"""Ways to make and to better a state, which gives each vertex a camp, as a boolean."""

import numpy as np

from ...graph.connectivity.cpu import find_root, unite
from ...graph.csr import Csr
from ...runtime.jit import lowest_bit, serial


@serial
def _flip_cost(coupling: float, together: bool) -> float:
    """What an edge costs more once one of its ends changes camp."""
    return coupling if together else -coupling


@serial
def adopt_better_parts(csr: Csr, coupling: np.ndarray, camp: np.ndarray, differs: np.ndarray) -> None:
    """Flip in `camp` each connected part of the vertices in the mask `differs` whose flip costs nothing.

    No edge joins two parts, so each choice is independent, and the result is at least as good as both `camp`
    and `camp ^ differs` (partition crossover: Tinos, Whitley and Chicano, FOGA 2015).
    """
    seen = np.zeros(csr.vertices, np.bool_)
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
                    change += _flip_cost(coupling[csr.edges[arc]], camp[vertex] == camp[head])
                elif not seen[head]:
                    seen[head], part[size] = True, head
                    size += 1
        if change <= 0:
            for vertex in part[:size]:
                camp[vertex] = not camp[vertex]


@serial
def best_by_enumeration(csr: Csr, coupling: np.ndarray) -> np.ndarray:
    """A best state, from all 2^(vertices - 1) in Gray-code order, so that each step moves one vertex."""
    camp = np.zeros(csr.vertices, np.bool_)
    best = camp.copy()
    excess = 0.0  # over the best state so far
    for step in range(1, 1 << max(csr.vertices - 1, 0)):
        vertex = lowest_bit(step)
        for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
            excess += _flip_cost(coupling[csr.edges[arc]], camp[vertex] == camp[csr.heads[arc]])
        camp[vertex] = not camp[vertex]
        if excess < 0:
            best, excess = camp.copy(), 0.0
    return best


@serial
def state_by_priority(
    vertices: int, source: np.ndarray, target: np.ndarray, apart: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """The state that grants each edge in `order` its wish, `apart` or not, unless earlier ones bar it."""
    parent = np.arange(2 * vertices, dtype=np.int32)  # node 2v + c stands for "v is in camp c"
    for edge in order:
        tail, head = 2 * source[edge], 2 * target[edge] + apart[edge]
        if find_root(parent, tail) != find_root(parent, head ^ 1):
            unite(parent, tail, head)
            unite(parent, tail ^ 1, head ^ 1)
    camp = np.empty(vertices, np.bool_)
    for vertex in range(vertices):
        camp[vertex] = find_root(parent, 2 * vertex) & 1
    return camp
