"""Exact solving of what the reductions leave: tiny blocks by enumeration, and small ones with HiGHS."""

from collections.abc import Iterator

import numpy as np

from harary_kernels.frustration.reductions.enumeration import best_by_enumeration
from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import CPU, Array, to_host

from ...algorithms.packing.problem import Problem
from ...algorithms.packing.rounds import Packing
from ...core.deadline import Deadline
from .highs import Highs, Program
from .reductions import Blocks, freeze

MAX_ENUMERATED_VERTICES = 24
MAX_EDGES = 3000
CUT_ROUNDS = 12


def solve_remainders(
    problem: Problem, camp: Array, frozen: Array, random: np.random.Generator, deadline: Deadline
) -> tuple[Array, np.ndarray]:
    """The best state found that keeps the edges in the mask `frozen` as they are in `camp`.

    With it comes its doubt: for each component, the most by which another such state could be better.
    """
    rest = freeze(problem, camp, frozen)
    blocks = Blocks.of(rest.problem)
    core, state = blocks.problem.on(CPU), to_host(gather(rest.project(camp), blocks.vertices))
    bounds = np.zeros(len(core.roots))
    with Highs(deadline) as highs:
        for index, block, vertices in _small_components(core):
            if deadline.expired:
                break
            if block.vertices <= MAX_ENUMERATED_VERTICES:
                state[vertices], bounds[index] = best_by_enumeration(block.csr, block.coupling), np.inf
            else:
                found, bounds[index] = highs.solve(_program(block, state[vertices], random, deadline))
                state[vertices] = state[vertices] if found is None else block.crossed(state[vertices], found)

    owner = np.empty(rest.problem.vertices, np.int64)
    owner[to_host(rest.group)] = to_host(problem.component)
    block_owner = owner[to_host(blocks.vertices)[core.roots]]
    doubt = np.bincount(block_owner, np.maximum(core.frustration(state) - bounds, 0), len(problem.roots))
    return rest.expand(blocks.expand(problem.device.put(state))), doubt


def _small_components(problem: Problem) -> Iterator[tuple[int, Problem, np.ndarray]]:
    """The index, problem and vertices of each component that is small enough to try, smallest first."""
    order = np.argsort(problem.edge_component, kind="stable")
    counts = np.bincount(problem.edge_component)
    ends = np.cumsum(counts)
    for index in np.argsort(counts, kind="stable")[: np.count_nonzero(counts <= MAX_EDGES)]:
        edges = order[ends[index] - counts[index] : ends[index]]
        vertices, local = np.unique(np.r_[problem.source[edges], problem.target[edges]], return_inverse=True)
        source, target = local.astype(np.int32).reshape(2, -1)
        yield int(index), Problem(len(vertices), source, target, problem.coupling[edges]), vertices


def _program(block: Problem, camp: np.ndarray, random: np.random.Generator, deadline: Deadline) -> Program:
    """`block` with the cycles of a good packing, which make its linear relaxation as strong as that."""
    packing, seeds = Packing(block, random, deadline), block.frustrated(camp)
    for _ in range(CUT_ROUNDS):
        packing.grow(seeds)
    upper, cycles = float(block.cost[seeds].sum()), packing.best
    return Program(
        block.vertices, block.source, block.target, block.coupling, upper, cycles.starts, cycles.edges
    )
