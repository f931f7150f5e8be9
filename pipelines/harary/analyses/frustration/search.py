"""Narrows the interval of each block in turns of annealing and packing, then solves small remainders exactly.

The schedule is counted in work, so the clock changes a result only by cutting the search short.
"""

from collections.abc import Callable, Iterator

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.runtime.device import Device

from ...core.deadline import Deadline
from .exact import solve_remainders
from .lower import Packing
from .problem import TOLERANCE, Problem
from .upper import AnnealSeries

ROUNDING_MARGIN = 1e-3  # a total is rounded up only if it is this far above an integer
ROUNDS_PER_TURN = 4
MIN_PROGRESS = 0.01  # packing ends when two turns in a row each close a smaller share of the gap

Step = Callable[[], None]


class Search:
    """The state `camp`, the `cycles`, and for each component of `problem` the bounds `lower` and `upper`."""

    def __init__(self, problem: Problem, device: Device, seed: int, deadline: Deadline) -> None:
        self._problem, self._deadline = problem, deadline
        self._random = np.random.default_rng(seed)
        self._whole_costs = bool((problem.cost == np.rint(problem.cost)).all())
        self._annealing = AnnealSeries(problem, device, self._random, deadline)
        self._packing = Packing(problem, self._random, deadline)
        self.camp = np.zeros(problem.vertices, bool)
        self.lower, self.upper = np.zeros(len(problem.sizes)), problem.frustration(self.camp)

    @property
    def cycles(self) -> Cycles:
        return self._packing.best

    @property
    def open(self) -> np.ndarray:
        """A mask of the components whose bounds have not met. `_prove` may give up one tolerance."""
        return self.lower < self.upper * (1 - 2 * TOLERANCE)

    def steps(self) -> Iterator[None]:
        """Search until the bounds meet, the schedule ends or time runs out, and yield after each step."""
        for step in self._schedule():
            if not self.open.any() or self._deadline.expired:
                return
            step()
            yield

    def _schedule(self) -> Iterator[Step]:
        stalls = 0
        while stalls < 2:
            before = self._packing.totals
            yield from self._turn()
            gap, gain = ((end - before)[self.open].sum() for end in (self.upper, self._packing.totals))
            stalls = stalls + 1 if self._packing.toll == 0 and gain <= MIN_PROGRESS * max(gap, 0) else 0
            if stalls:
                self._packing.wake_seeds()
        while not self._annealing.exhausted:
            yield self._anneal
        yield self._solve_exactly

    def _turn(self) -> Iterator[Step]:
        for _ in range(ROUNDS_PER_TURN):
            if self._annealing.work <= self._packing.work and not self._annealing.exhausted:
                yield self._anneal
            yield self._pack
        yield self._round_prices

    def _anneal(self) -> None:
        self._offer(self._annealing.anneal(self.camp))

    def _pack(self) -> None:
        self._packing.grow(self._problem.frustrated(self.camp) & self.open[self._problem.edge_component])
        self._prove(self._packing.totals)

    def _round_prices(self) -> None:
        """Where the relaxed problem is nearly exact, as on grids, its prices lead to better states."""
        self._offer(self._annealing.polish(self._packing.rounded_state()))

    def _solve_exactly(self) -> None:
        """A state costs at least the packing's total plus the spare capacity of its frustrated edges.

        So a better state satisfies each edge with more to spare than the gap, and those edges can be frozen.
        """
        problem = self._problem
        gap = self.upper * (1 + TOLERANCE) - self._whole_costs - self._packing.totals
        spare = problem.cost - self.cycles.loads(problem.edges)
        settled = (spare > gap[problem.edge_component]) & ~problem.frustrated(self.camp)
        frozen = settled | ~self.open[problem.edge_component]
        camp, doubt = solve_remainders(problem, self.camp, frozen, self._random, self._deadline)
        self._offer(camp)
        self._prove(problem.frustration(camp) - doubt)
        self.lower[doubt == 0] = self.upper[doubt == 0]

    def _offer(self, camp: np.ndarray) -> None:
        self.camp = self._problem.crossed(self.camp, camp)
        self.upper = self._problem.frustration(self.camp)

    def _prove(self, bounds: np.ndarray) -> None:
        """Take in lower bounds that are sums of floats, or come from a solver that works with floats."""
        if self._whole_costs:
            bounds = np.ceil(bounds * (1 - TOLERANCE) - ROUNDING_MARGIN)
        self.lower = np.maximum(self.lower, bounds)
