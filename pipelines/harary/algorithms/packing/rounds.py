"""The lower bound: a packing of negative cycles that grows in rounds of a fixed amount of work."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from harary_kernels.frustration.packing import BATCHES, GAVE_UP, UNIT, CyclePacker, Cycles, Router
from harary_kernels.frustration.reductions.forests import earliest_forest
from harary_kernels.runtime.arrays import gather, select, sorted_order
from harary_kernels.runtime.device import Array, to_host

from ...core.deadline import Deadline
from .problem import Problem
from .triangles import pack_triangles

# The greedy start searches ever further, so short cycles come first. A seed gets a few cycles at each reach.
REACHES, ROUTINGS = (2**8, 2**12, 2**16), 16
# The arcs that it may scan for each edge: this many, or this share of the root of the edges, if that is more.
# In a small world, waves from two vertices meet after a number of arcs that grows as that root.
ROUTING_EFFORT, ROUTING_SHARE = 512, 1 / 8
ASSURED_EFFORT = 32  # of those, no time limit forbids this many, so a bound that is cut short is not empty
TRIANGLE_WORK = 256  # the arcs that a triangle counts for: about what its search takes in a dense graph
BROKEN_PRICE, KEPT_PRICE = 0.7, 0.1  # the first guess, for edges that the best answer goes against or not

# Each round the toll on an edge falls, so longer cycles come in, while the stiffness rises.
FIRST_TOLL, TOLL_DECAY = UNIT / 100, 0.7
FIRST_STIFFNESS, STIFFENING, STIFFENING_ROUNDS = 0.5, 1.1, 20
EFFORT, LONG_EFFORT = 384, 128  # arcs that a round's brief and long searches may scan, for each edge
# The arcs that one search may scan: a brief one, a long one, and a long one once the others gain no more.
BRIEF_REACH, LONG_REACH, MAX_REACH = 2**14, 2**16, 2**24
LONG_BATCHES = 2
BRIEF_ROUNDS = 3  # the first rounds have no long searches
UPDATES, SWEEPS_PER_UPDATE = 3, 8
MAX_MISSES = 3  # a seed rests for up to 3 ** misses rounds
ROUNDS_PER_TURN = 4
MIN_PROGRESS = 0.01  # packing ends when two turns in a row each close a smaller share of the gap


class Packing:
    """`best` is the best packing so far for each component of `problem`, and `totals` has their amounts.

    With `one_negative` each cycle has exactly one negative edge, and the seeds must be the negative edges.
    Masks may be on any device. Which seed is searched when is kept on the host.
    """

    def __init__(
        self, problem: Problem, random: np.random.Generator, deadline: Deadline, one_negative: bool = False
    ) -> None:
        self._problem, self._random, self._deadline = problem, random, deadline
        self._one_negative, self._residual = one_negative, problem.cost.copy()
        self._broken: Array | None = None
        self._misses = np.zeros(problem.edges, np.int32)
        self._due = np.zeros(problem.edges, np.int32)
        self._rounds = self._stalls = 0
        self.work = 0  # arcs scanned so far
        self.best = Cycles.empty(problem.device)
        self.totals = self._totals_before = np.zeros(len(problem.roots))

    @property
    def toll(self) -> int:
        """What each edge adds to the length of a cycle in the next round. At 0, any cycle can be found."""
        return int(FIRST_TOLL * TOLL_DECAY**self._rounds)

    @property
    def has_stalled(self) -> bool:
        return self._stalls >= 2

    @property
    def prices(self) -> Array:
        """For each edge, its share of being gone against in the relaxed problem."""
        return self._packer.prices

    def end_turn(self, upper: np.ndarray, is_open: np.ndarray) -> None:
        """Weigh the gain of the last rounds against the gap. After a small one, all seeds wake."""
        gap, gain = ((end - self._totals_before)[is_open].sum() for end in (upper, self.totals))
        self._stalls = self._stalls + 1 if self.toll == 0 and gain <= MIN_PROGRESS * max(gap, 0) else 0
        self._totals_before = self.totals
        if self._stalls:
            self._due[:] = 0

    def route(self, seeds: Array, usable: Array, broken: Array) -> None:
        """Before the first round: greedily add cycles that have one of the `seeds`, and else `usable` edges.

        All three are masks. `broken` has the edges that the best answer goes against. If time runs out,
        a dense graph gets triangles instead, which prove more in a moment.
        """
        seeds, usable, self._broken = map(self._problem.device.put, (seeds, usable, broken))
        parts, is_hurried = [self.best], self._deadline.expired
        if not is_hurried:
            parts += self._paths(seeds, usable)
        if self._deadline.expired:
            parts.append(pack_triangles(self._problem, seeds, usable, self._residual))
            self.work += TRIANGLE_WORK * len(parts[-1].amounts)
        if is_hurried and not self._is_late:
            parts += self._paths(seeds, usable)
        self.keep_better(Cycles.joined(parts))

    def grow(self, seeds: Array) -> None:
        """One round. `seeds` is a mask of edges, of which every cycle must hold one."""
        edges = to_host(select(seeds).indices())
        awake = edges[self._due[edges] <= self._rounds]
        if len(awake):
            self._add_cycles(awake, -(-len(edges) // BATCHES))
        if self._rounds < STIFFENING_ROUNDS:
            self._packer.stiffen(STIFFENING)
        for _ in range(UPDATES):
            if not self._deadline.expired:
                self._packer.update_multipliers(SWEEPS_PER_UPDATE)
        self._packer.tidy()
        self.keep_better(self._packer.packing())
        self._rounds += 1

    def keep_better(self, cycles: Cycles) -> None:
        """Take `cycles`, which must fit, for each component in which they prove more than `best`."""
        problem = self._problem
        totals = problem.totals(cycles.first_edges, cycles.amounts)
        better = problem.per_edge(totals > self.totals)
        kept = self.best.where(~gather(better, self.best.first_edges))
        self.best = Cycles.joined([kept, cycles.where(gather(better, cycles.first_edges))])
        self.totals = np.maximum(totals, self.totals)

    def rounded_state(self) -> Array:
        """The state that frustrates the edges with a price near 1 and not those near 0, surest first."""
        problem, prices = self._problem, self.prices
        order = sorted_order(-abs(prices - 0.5).view(np.int64))  # floats of one sign sort as their bits do
        taken = earliest_forest(
            problem.vertices, gather(problem.source, order), gather(problem.target, order)
        )
        return problem.sides(select(taken).take(order), problem.negative ^ (prices > 0.5)).opposed

    @property
    def _is_late(self) -> bool:
        return self.work >= ASSURED_EFFORT * self._problem.edges and self._deadline.expired

    @cached_property
    def _packer(self) -> CyclePacker:
        problem = self._problem
        packer = CyclePacker(problem.csr, problem.negative, problem.cost, FIRST_STIFFNESS, self._one_negative)
        if self._broken is not None:
            packer.start_from(self.best, problem.device.xp.where(self._broken, BROKEN_PRICE, KEPT_PRICE))
        return packer

    def _paths(self, seeds: Array, usable: Array) -> Iterator[Cycles]:
        """Close the `seeds` into cycles by ever longer paths, until the work or the time is spent."""
        waiting = self._random.permutation(to_host(select(seeds & (self._residual > 0)).indices()))
        router = Router(self._problem.csr, usable, self._residual, -(-len(waiting) // BATCHES))
        edges = self._problem.edges
        end = self.work + max(ROUTING_EFFORT, ROUTING_SHARE * edges**0.5) * edges
        for reach in REACHES:
            far = []
            for _ in range(ROUTINGS):
                again = [waiting[:0]]
                for batch in router.route(waiting, reach) if len(waiting) else ():
                    yield batch.cycles
                    again.append(batch.again)
                    far.append(batch.far)
                    self.work += batch.work
                    if self.work >= end or self._is_late:
                        again, far = again[:1], []
                        break
                waiting = np.concatenate(again)
            waiting = np.concatenate([waiting, *far])

    def _add_cycles(self, seeds: np.ndarray, size: int) -> None:
        """Search briefly from `size` seeds at a time, then at length from the cheapest that gave up."""
        self._misses[seeds] += 1
        edges = self._problem.edges
        whole_graph = 4 * edges + 1
        reach = min(EFFORT * edges // len(seeds), whole_graph, BRIEF_REACH)
        unfinished = self._search(self._random.permutation(seeds), reach, size, np.inf)
        if self._rounds >= BRIEF_ROUNDS and len(unfinished):
            prices = to_host(gather(self.prices, self._problem.device.put(unfinished)))
            reach, budget = min(whole_graph, MAX_REACH if self._stalls else LONG_REACH), LONG_EFFORT * edges
            size = -(-budget // (reach * LONG_BATCHES))
            self._search(unfinished[np.argsort(prices, kind="stable")], reach, size, budget)
        rest = self._random.integers(3 ** np.minimum(self._misses[seeds], MAX_MISSES))
        self._due[seeds] = self._rounds + 1 + rest

    def _search(self, seeds: np.ndarray, reach: int, size: int, budget: float) -> np.ndarray:
        """Search from `seeds` in turn until `budget` arcs are scanned, and return those that gave up."""
        unfinished, end = [], self.work + budget
        for batch in self._packer.add_cycles(seeds, self.toll, reach, size):
            self._misses[batch.seeds[batch.sizes > 0]] = 0
            unfinished.append(batch.seeds[batch.sizes == GAVE_UP])
            self.work += batch.work
            if self.work >= end or self._deadline.expired:
                break
        return np.concatenate(unfinished)
