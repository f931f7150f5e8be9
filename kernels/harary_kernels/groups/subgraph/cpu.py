"""The Numba twin of `subgraph.cu`. A thread takes one copy through all rounds."""

import numpy as np

from ...graph.csr import Csr
from ...runtime.hashing import draw, mix64
from ...runtime.jit import in_place, in_threads
from ...runtime.noise import exponential
from ...runtime.stopping import Stop, until
from ..rounds_cpu import wins
from . import Subgraph


def anneal(
    csr: Csr, copies: int, state: Subgraph, temperatures: np.ndarray, key: np.uint64, stop: Stop
) -> None:
    size, arcs = csr.vertices // copies, len(csr.heads) // copies

    def anneal_copy(copy: int) -> None:
        for steps in until(stop, len(temperatures), arcs):
            _anneal(csr, state, copy * size, (copy + 1) * size, temperatures, key, steps)

    in_threads(anneal_copy, range(copies), len(temperatures) * arcs)


@in_place
def _anneal(
    csr: Csr,
    state: Subgraph,
    first: int,
    stop: int,
    temperatures: np.ndarray,
    seed: np.uint64,
    steps: tuple[int, int],
) -> None:
    camp, upcoming = state.camp, state.upcoming
    for vertex in range(first, first if steps[0] else stop):
        upcoming[vertex], state.worth[vertex] = camp[vertex], state.weight[vertex]
        if camp[vertex]:
            _tell_neighbours(csr, state, vertex)
    for step in range(*steps):
        key = draw(seed, step)
        for vertex in range(first, stop):
            if (camp[vertex] != 0) & (state.links[vertex] == 1):
                state.worth[state.linked[vertex]] += state.weight[vertex]
        for vertex in range(first, stop):
            is_open = (camp[vertex] == 0) & (state.links[vertex] != 0)
            state.moves[vertex] = _chosen_move(csr, state, vertex, temperatures[step], key) if is_open else 0
        for vertex in range(first, stop):
            if state.moves[vertex] and wins(csr, state.moves, 0, key, vertex):
                upcoming[vertex] = state.moves[vertex]
                for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
                    if camp[csr.heads[arc]] * state.signs[arc] == -state.moves[vertex]:
                        upcoming[csr.heads[arc]] = 0
            elif step > 0 and state.links[vertex] == 0:
                upcoming[vertex] = 0
        for vertex in range(first, stop):
            if upcoming[vertex] != camp[vertex]:
                _tell_neighbours(csr, state, vertex)
            camp[vertex], state.worth[vertex] = upcoming[vertex], state.weight[vertex]


@in_place
def _tell_neighbours(csr: Csr, state: Subgraph, vertex: int) -> None:
    change = 1 if state.upcoming[vertex] else -1
    for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
        state.links[csr.heads[arc]] += change
        state.linked[csr.heads[arc]] ^= vertex


@in_place
def _chosen_move(csr: Csr, state: Subgraph, vertex: int, temperature: float, key: np.uint64) -> int:
    lead = total = adopted = 0
    for arc in range(np.uint64(csr.offsets[vertex]), np.uint64(csr.offsets[vertex + 1])):
        head = np.uint32(csr.heads[arc])
        wanted, worth = state.camp[head] * state.signs[arc], state.worth[head]
        lead += wanted * worth
        total += (wanted & 1) * worth
        adopted += ((wanted == 0) & (state.links[head] == 0)) * worth
    word, cost = mix64(key ^ np.uint64(vertex)), (total - abs(lead)) // 2 - adopted - state.weight[vertex]
    if np.float32(cost) > temperature * exponential(word, 0):
        return 0
    return 1 if lead > 0 or (lead == 0 and word >> np.uint64(63)) else -1
