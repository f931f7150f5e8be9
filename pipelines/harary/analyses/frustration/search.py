"""Narrows the interval of each block in turns of annealing and packing, then solves small remainders exactly.

The schedule is counted in work, so the clock changes a result only by cutting the search short.
"""

from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.runtime.device import Array, Device

from ...algorithms.packing.problem import ROUNDING_MARGIN, TOLERANCE, Problem
from ...algorithms.packing.rounds import ROUNDS_PER_TURN, Packing
from ...core.analysis import Context
from ...core.deadline import Deadline
from .exact import solve_remainders
from .upper import AnnealSeries

WIDE_GAP = 0.1

Step = Callable[[], None]


class Search:
    """The state `camp`, the `cycles`, and for each component of `problem` the bounds `lower` and `upper`.

    `device` anneals, `place` packs, and the device of `problem` does the rest.
    """

    def __init__(
        self, problem: Problem, device: Device, place: Device, seed: int, deadline: Deadline, context: Context
    ) -> None:
        self._problem, self._deadline = problem, deadline
        self._random = np.random.default_rng(seed)
        self._annealing = AnnealSeries(problem, device, self._random, deadline, context)
        self._packing = Packing(problem.on(place), self._random, deadline)
        self.camp = problem.one_camp()
        self.lower, self.upper = np.zeros(len(problem.roots)), problem.frustration(self.camp)

    @property
    def cycles(self) -> Cycles:
        """The best packing so far, on `place`."""
        return self._packing.best

    @property
    def open(self) -> np.ndarray:
        """A mask of the components whose bounds have not met. `_prove` may give up one tolerance."""
        return self.lower < self.upper * (1 - 2 * TOLERANCE)

    def steps(self) -> Iterator[None]:
        """Search until the bounds meet, the schedule ends or time runs out, and yield after each step.

        However early time runs out, the greedy packing gets its start.
        """
        with closing(self._annealing):
            for step in self._schedule():
                if not self.open.any():
                    return
                if self._deadline.expired:
                    if not self._packing.work:
                        self._route()
                    return
                step()
                yield

    def _schedule(self) -> Iterator[Step]:
        yield self._anneal
        yield self._route
        while not self._packing.has_stalled:
            yield from self._turn()
            self._packing.end_turn(self.upper, self.open)
        while not self._annealing.exhausted:
            yield self._anneal
        yield self._solve_exactly

    def _turn(self) -> Iterator[Step]:
        for _ in range(ROUNDS_PER_TURN):
            while self._anneals_next:
                yield self._anneal
            yield self._pack
        yield self._round_prices

    @property
    def _anneals_next(self) -> bool:
        """The two take equal shares of the work.

        Where the gap is wide, better states are the likelier gain.
        """
        is_wide = self.lower.sum() < (1 - WIDE_GAP) * self.upper.sum()
        rests = self._annealing.exhausted if is_wide else self._annealing.is_quiet
        return self._annealing.work <= self._packing.work and not rests

    def _anneal(self) -> None:
        self._offer(self._annealing.anneal(self.camp, self.open))

    def _route(self) -> None:
        frustrated = self._problem.frustrated(self.camp)
        self._packing.route(frustrated, ~frustrated, frustrated)
        self._prove(self._packing.totals)

    def _pack(self) -> None:
        self._packing.grow(self._problem.frustrated(self.camp) & self._problem.per_edge(self.open))
        self._prove(self._packing.totals)

    def _round_prices(self) -> None:
        """Where the relaxed problem is nearly exact, as on grids, its prices lead to better states."""
        self._offer(self._annealing.polish(self._problem.device.put(self._packing.rounded_state())))

    def _solve_exactly(self) -> None:
        """A state costs at least the packing's total plus the spare capacity of its frustrated edges.

        So a better state satisfies each edge with more to spare than the gap, and those edges can be frozen.
        """
        problem = self._problem
        gap = self.upper * (1 + TOLERANCE) - problem.has_whole_costs - self._packing.totals
        spare = problem.cost - self.cycles.on(problem.device).loads(problem.edges)
        satisfied = (spare > problem.per_edge(gap)) & ~problem.frustrated(self.camp)
        frozen = satisfied | problem.per_edge(~self.open)
        camp, doubt = solve_remainders(problem, self.camp, frozen, self._random, self._deadline)
        self._offer(camp)
        self._prove(problem.frustration(camp) - doubt)
        self.lower[doubt == 0] = self.upper[doubt == 0]

    def _offer(self, camp: Array) -> None:
        self.camp = self._problem.crossed(self.camp, camp)
        self.upper = self._problem.frustration(self.camp)

    def _prove(self, bounds: np.ndarray) -> None:
        """Take in lower bounds that are sums of floats, or come from a solver that works with floats."""
        if self._problem.has_whole_costs:
            bounds = np.ceil(bounds * (1 - TOLERANCE) - ROUNDING_MARGIN)
        self.lower = np.maximum(self.lower, bounds)
