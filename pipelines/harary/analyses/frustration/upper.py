"""The upper bound: a series of ever longer restarts on the simplified problem, until they stop paying.

A restart is a pure function of its number, so other workers can run the next ones without changing the
result.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harary_kernels.frustration.annealing import STATES_PER_WORD
from harary_kernels.runtime.device import Array, Device, to_host

from ...algorithms.packing.problem import TOLERANCE, Problem, place_for
from ...core.analysis import Context
from ...core.deadline import Deadline
from ...execution.lookahead import Lookahead
from .annealer import STATES, Annealer
from .reductions import Contraction, simplify

# The first and the longest restart have about this many sweeps times edges, within the bounds on sweeps.
FIRST_EDGE_SWEEPS, MIN_FIRST_SWEEPS, MAX_FIRST_SWEEPS = 2**26, 8, 32
MAX_EDGE_SWEEPS, MAX_SWEEPS = 2**30, 2**16
FIRST_TEMPERATURES = (0.35, 0.27)  # restarts take these in rotation, and then double in length
POLISHING_TEMPERATURE = 0.2

# Packing gets all the time after this many restarts without gain, once they add up to either length.
PATIENCE, PATIENT_SWEEPS, PATIENT_EDGE_SWEEPS = 3, 2048, 2**26
# The series ends when this many have found the best value again by themselves, or the second many have not.
CONFIRMATIONS, MAX_FRUITLESS = 6, 64


@dataclass(frozen=True)
class Restarts:
    """What fixes each restart. It can be sent to workers."""

    problem: Problem
    key: int

    def sweeps(self, number: int) -> int:
        edges = max(self.problem.edges, 1)
        first = min(max(FIRST_EDGE_SWEEPS // edges, MIN_FIRST_SWEEPS), MAX_FIRST_SWEEPS)
        return max(
            min(first << number // len(FIRST_TEMPERATURES), MAX_EDGE_SWEEPS // edges, MAX_SWEEPS), first
        )

    def run(self, number: int, annealer: Annealer) -> Array:
        return annealer.from_trees(
            self.sweeps(number), FIRST_TEMPERATURES[number % len(FIRST_TEMPERATURES)], self.key + number
        )

    def __call__(self, number: int, device: Device, deadline: Deadline) -> np.ndarray:
        problem = self.problem.for_states(place_for(self.problem.edges, device))
        return to_host(self.run(number, Annealer(problem, device, deadline)))


class AnnealSeries:
    """Betters states of `problem`. No state that it returns is worse than the one that it was given."""

    def __init__(
        self,
        problem: Problem,
        device: Device,
        random: np.random.Generator,
        deadline: Deadline,
        context: Context,
    ) -> None:
        self._problem, self._device, self._random, self._deadline = problem, device, random, deadline
        self._context, self._key = context, int(random.integers(2**62))
        self.work = 0  # arcs scanned so far, once for each word of states
        self._anneals = self._confirmations = 0
        self._fruitless: list[int] = []  # the sweeps of each restart since the last gain

    @property
    def is_quiet(self) -> bool:
        sweeps = sum(self._fruitless)
        long_enough = sweeps >= PATIENT_SWEEPS or sweeps * self._problem.edges >= PATIENT_EDGE_SWEEPS
        return self.exhausted or (long_enough and len(self._fruitless) >= PATIENCE)

    @property
    def exhausted(self) -> bool:
        """A larger problem hides better states for longer, so it takes more sweeps to confirm one."""
        simple = self._simple.problem
        enough = min(simple.vertices**2, 2 * MAX_EDGE_SWEEPS // max(simple.edges, 1))
        is_confirmed = self._confirmations >= CONFIRMATIONS and sum(self._fruitless) >= enough
        return is_confirmed or len(self._fruitless) >= MAX_FRUITLESS

    def anneal(self, camp: Array, is_open: np.ndarray) -> Array:
        """`camp` with the better parts of the next restart.

        Only the components in the mask count as a gain.
        """
        number, restarts, problem = self._anneals, self._restarts, self._problem
        found = self._lookahead.result(number) if number else None
        found = restarts.run(number, self._annealer) if found is None else problem.device.put(found)
        found = self._simple.expand(found)
        better = problem.crossed(camp, found)
        before, alone, after = (problem.frustration(each)[is_open] for each in (camp, found, better))
        if (after < before * (1 - TOLERANCE)).any():
            self._fruitless, self._confirmations = [], 0
        else:
            self._fruitless.append(restarts.sweeps(number))
            self._confirmations += bool((alone <= after * (1 + TOLERANCE)).all())
        self._anneals += 1
        self.work += restarts.sweeps(number) * 2 * problem.edges * STATES // STATES_PER_WORD
        return better

    def polish(self, camp: Array) -> Array:
        """A short, cool anneal, which keeps the broad shape of `camp`."""
        sweeps, key = self._restarts.sweeps(0) // 2, int(self._random.integers(2**62))
        found = self._annealer.from_state(self._simple.project(camp), sweeps, POLISHING_TEMPERATURE, key)
        return self._problem.crossed(camp, self._simple.expand(found))

    def close(self) -> None:
        if "_lookahead" in vars(self):
            self._lookahead.close()

    @cached_property
    def _simple(self) -> Contraction:
        return simplify(self._problem)

    @cached_property
    def _restarts(self) -> Restarts:
        return Restarts(self._simple.problem, self._key)

    @cached_property
    def _lookahead(self) -> Lookahead:
        return Lookahead(self._restarts, self._context, self._deadline)

    @cached_property
    def _annealer(self) -> Annealer:
        return Annealer(self._simple.problem, self._device, self._deadline)
