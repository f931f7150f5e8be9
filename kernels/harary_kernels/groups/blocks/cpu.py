"""The Numba twin of `blocks.cu`. A thread takes one copy through all rounds."""

import numpy as np

from ...graph.csr import Csr
from ...runtime.hashing import below, draw, mix64
from ...runtime.jit import in_place, in_threads
from ...runtime.noise import exponential
from ...runtime.stopping import Stop, until
from ..rounds_cpu import wins
from . import NO_MOVE, Blocks


def anneal(
    csr: Csr, copies: int, blocks: Blocks, temperatures: np.ndarray, key: np.uint64, stop: Stop
) -> None:
    size, own, arcs = csr.vertices // copies, np.ascontiguousarray(temperatures.T), len(csr.heads) // copies

    def anneal_copy(copy: int) -> None:
        for steps in until(stop, len(temperatures), arcs):
            _anneal(csr, blocks, copy * size, (copy + 1) * size, own[copy], key, steps)

    in_threads(anneal_copy, range(copies), len(temperatures) * arcs)


@in_place
def _anneal(
    csr: Csr,
    blocks: Blocks,
    first: int,
    stop: int,
    temperatures: np.ndarray,
    seed: np.uint64,
    steps: tuple[int, int],
) -> None:
    for step in range(*steps):
        key = draw(seed, step)
        for vertex in range(first, stop):
            blocks.moves[vertex] = _chosen_move(
                csr, blocks, vertex, temperatures[step], mix64(key ^ np.uint64(vertex))
            )
        for vertex in range(first, stop):
            if blocks.moves[vertex] != NO_MOVE and wins(csr, blocks.moves, NO_MOVE, key, vertex):
                blocks.block[vertex] = blocks.moves[vertex]


@in_place
def _chosen_move(csr: Csr, blocks: Blocks, vertex: int, temperature: float, noise: np.uint64) -> int:
    word, begin, end, own = mix64(noise), csr.offsets[vertex], csr.offsets[vertex + 1], blocks.block[vertex]
    offer, arc = int(below(word << np.uint64(31), blocks.number)), begin + below(word, end - begin)
    if end > begin and word & np.uint64(1) and blocks.weights[csr.edges[arc]] > 0:
        offer = blocks.block[csr.heads[arc]]
    if blocks.pinned[vertex] or offer == own:
        return NO_MOVE
    cost = 0
    for arc in range(begin, end):
        other = blocks.block[csr.heads[arc]]
        cost += blocks.weights[csr.edges[arc]] * (int(other == own) - int(other == offer))
    return offer if cost <= temperature * exponential(noise, 0) else NO_MOVE
