"""The upper bound: a series of anneals on the simplified problem, which ends when they stop paying."""

from functools import cached_property

import numpy as np

from harary_kernels.frustration.annealing import STATES_PER_WORD
from harary_kernels.runtime.device import Device

from ...core.deadline import Deadline
from .annealer import STATES, Annealer
from .problem import TOLERANCE, Problem
from .reductions import Contraction, simplify

# Many short anneals find more than one long one, so they lengthen slowly, and start shorter on large graphs.
MIN_FIRST_SWEEPS, MAX_FIRST_SWEEPS, FIRST_EDGE_SWEEPS = 8, 32, 2**26
ANNEALS_PER_DOUBLING = 4
HEATS = (1.0, 0.7)  # anneals take these in rotation
POLISHING_HEAT = 0.3

# The series ends after this many anneals without gain, once they add up to either of the lengths.
PATIENCE, PATIENT_SWEEPS, PATIENT_EDGE_SWEEPS = 4, 2048, 2**27


class AnnealSeries:
    """Betters states of `problem`. No state that it returns is worse than the one that it was given."""

    def __init__(
        self, problem: Problem, device: Device, random: np.random.Generator, deadline: Deadline
    ) -> None:
        self._problem, self._device, self._random, self._deadline = problem, device, random, deadline
        self._first_sweeps = int(
            np.clip(FIRST_EDGE_SWEEPS // max(problem.edges, 1), MIN_FIRST_SWEEPS, MAX_FIRST_SWEEPS)
        )
        self.work = 0  # arcs scanned so far, once for each word of states
        self._anneals = 0
        self._fruitless: list[int] = []  # the sweeps of each anneal since the last gain

    @property
    def exhausted(self) -> bool:
        sweeps = sum(self._fruitless)
        long_enough = sweeps >= PATIENT_SWEEPS or sweeps * self._problem.edges >= PATIENT_EDGE_SWEEPS
        return long_enough and len(self._fruitless) >= PATIENCE

    def anneal(self, camp: np.ndarray) -> np.ndarray:
        """The next anneal of the series, from new trees."""
        sweeps = self._first_sweeps << self._anneals // ANNEALS_PER_DOUBLING
        heat = HEATS[self._anneals % len(HEATS)]
        found = self._simple.expand(self._annealer.from_trees(self._simple.project(camp), sweeps, heat))
        better = self._problem.crossed(camp, found)
        gained = (self._problem.frustration(better) < self._problem.frustration(camp) * (1 - TOLERANCE)).any()
        self._fruitless = [] if gained else [*self._fruitless, sweeps]
        self._anneals += 1
        self.work += sweeps * len(self._problem.csr.heads) * STATES // STATES_PER_WORD
        return better

    def polish(self, camp: np.ndarray) -> np.ndarray:
        """A short, cool anneal, which keeps the broad shape of `camp`."""
        found = self._annealer.from_state(self._simple.project(camp), self._first_sweeps // 2, POLISHING_HEAT)
        return self._problem.crossed(camp, self._simple.expand(found))

    @cached_property
    def _simple(self) -> Contraction:
        return simplify(self._problem)

    @cached_property
    def _annealer(self) -> Annealer:
        return Annealer(self._simple.problem, self._device, self._random, self._deadline)
