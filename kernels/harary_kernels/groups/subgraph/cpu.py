"""The Numba twin of `subgraph.cu`. A thread takes a run of copies through all rounds."""

from typing import Any

import numpy as np

from ...graph.csr import Csr
from ...runtime.hashing import draw, mix64
from ...runtime.jit import in_place, in_threads, slices
from ...runtime.noise import exponential
from ...runtime.stopping import Stop, until
from ..rounds_cpu import wins
from . import Subgraph


def anneal(
    csr: Csr, copies: int, state: Subgraph, temperatures: np.ndarray, key: np.uint64, stop: Stop
) -> None:
    size, arcs = csr.vertices // copies, len(csr.heads) // copies

    def anneal_some(some: slice) -> None:
        lists = np.empty((3, size + 1), np.uint32)
        for steps in until(stop, len(temperatures), arcs * (some.stop - some.start)):
            _anneal_each(
                csr, state, (some.start * size, some.stop * size, size), temperatures, key, steps, lists
            )

    in_threads(anneal_some, shares := slices(copies), len(temperatures) * len(csr.heads) // len(shares))


@in_place
def _anneal_each(
    csr: Csr,
    state: Subgraph,
    firsts: tuple[int, int, int],
    temperatures: np.ndarray,
    seed: np.uint64,
    steps: tuple[int, int],
    lists: np.ndarray,
) -> None:
    for first in range(*firsts):
        _anneal(csr, state, first, first + firsts[2], temperatures, seed, steps, lists)


@in_place
def _anneal(
    csr: Csr,
    state: Subgraph,
    first: int,
    stop: int,
    temperatures: np.ndarray,
    seed: np.uint64,
    steps: tuple[int, int],
    lists: np.ndarray,
) -> None:
    """A round passes over all vertices only once, without a branch, to list the few that may change."""
    camp, links, worth, moves = state.camp, state.links, state.worth, state.moves
    outside, hanging, leaving = lists[0], lists[1], lists[2]
    for vertex in range(first, first if steps[0] else stop):
        worth[vertex] = state.weight[vertex]
        if camp[vertex]:
            _tell_neighbours(csr, state, np.uint32(vertex), 1)
    for step in range(*steps):
        key, outsiders, hangers, movers, leavers = draw(seed, step), 0, 0, 0, 0
        for vertex in range(np.uint32(first), np.uint32(stop)):
            outside[np.uint32(outsiders)] = hanging[np.uint32(hangers)] = vertex
            outsiders += (camp[vertex] == 0) & (links[vertex] != 0)
            hangers += (camp[vertex] != 0) & (links[vertex] <= 1)
        for vertex in hanging[:hangers]:
            if links[vertex]:
                worth[state.linked[vertex]] += state.weight[vertex]
        for vertex in outside[:outsiders]:
            moves[vertex] = _chosen_move(csr, state, vertex, temperatures[step], key)
            outside[movers] = vertex
            movers += moves[vertex] != 0
        for vertex in hanging[:hangers]:
            if links[vertex]:
                worth[state.linked[vertex]] = state.weight[state.linked[vertex]]
            elif step > 0:
                camp[vertex], leaving[leavers], leavers = 0, vertex, leavers + 1
        for vertex in outside[:movers]:
            if wins(csr, moves, 0, key, vertex):
                camp[vertex] = moves[vertex]
                _tell_neighbours(csr, state, vertex, 1)
                for arc in range(np.uint64(csr.offsets[vertex]), np.uint64(csr.offsets[vertex + 1])):
                    head = leaving[np.uint32(leavers)] = np.uint32(csr.heads[arc])
                    clashes = camp[head] * state.signs[arc] == -moves[vertex]
                    camp[head] *= not clashes
                    leavers += clashes
        for vertex in outside[:movers]:
            moves[vertex] = 0
        for vertex in leaving[:leavers]:
            _tell_neighbours(csr, state, vertex, -1)


@in_place
def _tell_neighbours(csr: Csr, state: Subgraph, vertex: Any, change: int) -> None:
    for arc in range(np.uint64(csr.offsets[vertex]), np.uint64(csr.offsets[vertex + 1])):
        head = np.uint32(csr.heads[arc])
        state.links[head] += change
        state.linked[head] ^= vertex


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
