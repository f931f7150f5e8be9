"""The lower bound: a packing of negative cycles that grows in rounds of a fixed amount of work."""

from functools import cached_property

import numpy as np

from harary_kernels.frustration.packing import UNIT, CyclePacker, Cycles, Router
from harary_kernels.frustration.reductions import state_by_priority

from ...core.deadline import Deadline
from .problem import Problem

# The greedy start searches ever further, so short cycles come first. A seed gets a few cycles at each reach.
REACHES, ROUTINGS = (2**8, 2**12, 2**16), 8
ROUTING_EFFORT = 512  # arcs that it may scan, for each edge
BROKEN_PRICE, KEPT_PRICE = 0.7, 0.1  # the first guess, for edges that the best answer goes against or not

# Each round the toll on an edge falls, so longer cycles come in, while the stiffness rises.
FIRST_TOLL, TOLL_DECAY = UNIT / 100, 0.7
FIRST_STIFFNESS, STIFFENING, STIFFENING_ROUNDS = 0.5, 1.1, 20
EFFORT, LONG_EFFORT = 384, 128  # arcs that a round's brief and long searches may scan, for each edge
MAX_REACH = 2**24  # arcs that any one search may scan
BRIEF_ROUNDS = 3  # the first rounds have no long searches
SETTLINGS, SWEEPS_PER_SETTLING = 3, 8
MAX_MISSES = 3  # a seed rests for up to 3 ** misses rounds
ROUNDS_PER_TURN = 4
MIN_PROGRESS = 0.01  # packing ends when two turns in a row each close a smaller share of the gap


class Packing:
    """`best` is the best packing so far for each component of `problem`, and `totals` has their amounts.

    With `one_negative` each cycle has exactly one negative edge, and the seeds must be the negative edges.
    """

    def __init__(
        self, problem: Problem, random: np.random.Generator, deadline: Deadline, one_negative: bool = False
    ) -> None:
        self._problem, self._random, self._deadline = problem, random, deadline
        self._one_negative, self._room = one_negative, problem.cost.copy()
        self._broken: np.ndarray | None = None
        self._misses = np.zeros(problem.edges, np.int32)
        self._due = np.zeros(problem.edges, np.int32)
        self._rounds = self._stalls = 0
        self.work = 0  # arcs scanned so far
        self.best = Cycles.empty()
        self.totals = self._totals_before = np.zeros(len(problem.sizes))

    @property
    def toll(self) -> int:
        """What each edge adds to the length of a cycle in the next round. At 0, any cycle can be found."""
        return int(FIRST_TOLL * TOLL_DECAY**self._rounds)

    @property
    def has_stalled(self) -> bool:
        return self._stalls >= 2

    def end_turn(self, upper: np.ndarray, is_open: np.ndarray) -> None:
        """Weigh the gain of the last rounds against the gap. After a small one, all seeds wake."""
        gap, gain = ((end - self._totals_before)[is_open].sum() for end in (upper, self.totals))
        self._stalls = self._stalls + 1 if self.toll == 0 and gain <= MIN_PROGRESS * max(gap, 0) else 0
        self._totals_before = self.totals
        if self._stalls:
            self._due[:] = 0

    def route(self, seeds: np.ndarray, usable: np.ndarray, broken: np.ndarray) -> None:
        """Before the first round: greedily add cycles that have one of the `seeds`, and else `usable` edges.

        All three are masks. `broken` has the edges that the best answer goes against.
        """
        router, parts = Router(self._problem.csr, usable, self._room), [self.best]
        waiting = self._random.permutation(np.flatnonzero(seeds & (self._room > 0)).astype(np.int32))
        end = self.work + ROUTING_EFFORT * self._problem.edges
        for reach in REACHES:
            far = []
            for _ in range(ROUTINGS):
                again = [waiting[:0]]
                for batch in router.route(waiting, reach) if len(waiting) else ():
                    parts.append(batch.cycles)
                    again.append(batch.again)
                    far.append(batch.far)
                    self.work += batch.work
                    if self.work >= end or self._deadline.expired:
                        again, far = again[:1], []
                        break
                waiting = np.concatenate(again)
            waiting = np.concatenate([waiting, *far])
        self._broken = broken
        self._keep_better(Cycles.joined(parts))

    def grow(self, seeds: np.ndarray) -> None:
        """One round. `seeds` is a mask of edges, of which every cycle must hold one."""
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
        problem = self._problem
        packer = CyclePacker(problem.csr, problem.negative, problem.cost, FIRST_STIFFNESS, self._one_negative)
        if self._broken is not None:
            packer.start_from(self.best, np.where(self._broken, BROKEN_PRICE, KEPT_PRICE))
        return packer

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
