"""The lower bound: a packing of negative cycles that grows in rounds of a fixed amount of work."""

from functools import cached_property

import numpy as np

from harary_kernels.frustration.packing import UNIT, CyclePacker, Cycles
from harary_kernels.frustration.reductions import state_by_priority

from ...core.deadline import Deadline
from .problem import Problem

# Each round the toll on an edge falls, so longer cycles come in, while the stiffness rises.
FIRST_TOLL, TOLL_DECAY = UNIT / 32, 0.7
FIRST_STIFFNESS, STIFFENING, STIFFENING_ROUNDS = 0.35, 1.1, 20
EFFORT, LONG_EFFORT = 384, 256  # arcs that a round's brief and long searches may scan, for each edge
MAX_REACH = 2**24  # arcs that any one search may scan
BRIEF_ROUNDS = 3  # the first rounds have no long searches
SETTLINGS, SWEEPS_PER_SETTLING = 3, 8
MAX_MISSES = 3  # a seed rests for up to 3 ** misses rounds


class Packing:
    """`best` is the best packing so far for each component of `problem`, and `totals` has their amounts."""

    def __init__(self, problem: Problem, random: np.random.Generator, deadline: Deadline) -> None:
        self._problem, self._random, self._deadline = problem, random, deadline
        self._misses = np.zeros(problem.edges, np.int32)
        self._due = np.zeros(problem.edges, np.int32)
        self._rounds = 0
        self.work = 0  # arcs scanned so far
        self.best = Cycles.empty()
        self.totals = np.zeros(len(problem.sizes))

    @property
    def toll(self) -> int:
        """What each edge adds to the length of a cycle in the next round. At 0, any cycle can be found."""
        return int(FIRST_TOLL * TOLL_DECAY**self._rounds)

    def wake_seeds(self) -> None:
        """Search from every seed in the next round, also from those that rest after a miss."""
        self._due[:] = 0

    def grow(self, seeds: np.ndarray) -> None:
        """One round. `seeds` is a mask of frustrated edges, since every negative cycle holds one."""
        awake = np.flatnonzero(seeds & (self._due <= self._rounds)).astype(np.int32)
        if len(awake):
            self._add_cycles(awake)
        if self._rounds < STIFFENING_ROUNDS:
            self._packer.stiffen(STIFFENING)
        for _ in range(SETTLINGS):
            if not self._deadline.expired:
                self._packer.settle(SWEEPS_PER_SETTLING)
        self._packer.tidy()
        self._keep_better(self._packer.packing())
        self._rounds += 1

    def rounded_state(self) -> np.ndarray:
        """The state that frustrates the edges with a price near 1 and not those near 0, surest first."""
        problem, prices = self._problem, self._packer.prices
        order = np.argsort(-np.abs(prices - 0.5), kind="stable")
        apart = problem.negative ^ (prices > 0.5)
        return state_by_priority(problem.vertices, problem.source, problem.target, apart, order)

    @cached_property
    def _packer(self) -> CyclePacker:
        return CyclePacker(self._problem.csr, self._problem.negative, self._problem.cost, FIRST_STIFFNESS)

    def _add_cycles(self, seeds: np.ndarray) -> None:
        """Search briefly from every seed, then at length from the cheapest of those that gave up."""
        self._misses[seeds] += 1
        edges = self._problem.edges
        whole_graph = min(4 * edges + 1, MAX_REACH)
        reach = min(EFFORT * edges // len(seeds), whole_graph)
        unfinished = self._search(self._random.permutation(seeds), reach, np.inf)
        if self._rounds >= BRIEF_ROUNDS and len(unfinished):
            cheapest_first = unfinished[np.argsort(self._packer.prices[unfinished], kind="stable")]
            self._search(cheapest_first, whole_graph, LONG_EFFORT * edges)
        rest = self._random.integers(3 ** np.minimum(self._misses[seeds], MAX_MISSES))
        self._due[seeds] = self._rounds + 1 + rest

    def _search(self, seeds: np.ndarray, reach: int, budget: float) -> np.ndarray:
        """Search from `seeds` in turn until `budget` arcs are scanned, and return those that gave up."""
        unfinished, end = [], self.work + budget
        for batch in self._packer.add_cycles(seeds, self.toll, reach):
            self._misses[batch.seeds[batch.sizes > 0]] = 0
            unfinished.append(batch.seeds[(batch.sizes == 0) & (batch.work == reach)])
            self.work += int(batch.work.sum())
            if self.work >= end or self._deadline.expired:
                break
        return np.concatenate(unfinished)

    def _keep_better(self, cycles: Cycles) -> None:
        component = self._problem.edge_component
        totals = np.bincount(component[cycles.first_edges], cycles.amounts, len(self.totals))
        better = totals > self.totals
        kept = self.best.where(~better[component[self.best.first_edges]])
        self.best = Cycles.joined([kept, cycles.where(better[component[cycles.first_edges]])])
        self.totals = np.maximum(totals, self.totals)
