"""Anneals many samples of the signs at once: each bit of a word has signs and camps of its own.

The observed signs get the same anneals, so that like is compared with like. Every value is an upper bound.
The effort depends on the edges alone and never on a clock, so a sample's value is a pure function of its
number.
"""

from functools import partial
from typing import Any

import numpy as np

from harary_kernels.balance.components import side_sizes
from harary_kernels.frustration.annealing import MAX_STRENGTH, STATES_PER_WORD, arrange, sweep
from harary_kernels.graph.csr import build_csr
from harary_kernels.runtime.batches import batch_size
from harary_kernels.runtime.bitsets import MAX_BATCH
from harary_kernels.runtime.device import Array, to_host

from ...algorithms import cooling
from ...algorithms.nulls import NullProblem, compared
from ...algorithms.scope import Scope
from ...core.analysis import Context
from ...execution.tally import Tally
from .spec import FrustrationOptions

EDGE_SWEEPS = 2**21  # that a sample gets, within these bounds
LEAST_SWEEPS, MOST_SWEEPS, MOST_ANNEALS = 32, 128, 16
WEIGHT_BITS = 30
STATES = 2 * STATES_PER_WORD  # a row of bits has a multiple of these


def effort(edges: int) -> tuple[int, int]:
    """The anneals of a sample, and the sweeps of each."""
    sweeps = int(np.clip(EDGE_SWEEPS // max(edges, 1), LEAST_SWEEPS, MOST_SWEEPS * MOST_ANNEALS))
    return max(sweeps // MOST_SWEEPS, 1), min(sweeps, MOST_SWEEPS)


class SampleAnnealer:
    """An engine. `weight` is on the host, and is rounded to `WEIGHT_BITS` bits of the largest."""

    def __init__(self, weight: np.ndarray | None, problem: NullProblem) -> None:
        device, vertices, edges = problem.device, problem.vertices, len(problem.source)
        source, target = to_host(problem.source), to_host(problem.target)
        self._problem, self._model, self._is_weighted = problem, problem.model, weight is not None
        cost = np.ones(edges) if weight is None else weight
        self._unit = (
            1.0 if weight is None else 2.0 ** max(np.frexp(cost.max(initial=0))[1] - WEIGHT_BITS, -1074)
        )
        self._amounts = np.rint(cost / self._unit).astype(np.int64)
        strength = sum(np.bincount(end, self._amounts, vertices) for end in (source, target))
        coupling = np.ceil(self._amounts / max(np.max(strength), 1) * (MAX_STRENGTH // 2))

        numbers = np.arange(edges, dtype=np.int32)  # in place of the couplings, to learn each arc's edge
        spins, order = arrange(build_csr(vertices, source, target), source, target, numbers, device)
        self._edges, self._spins = (
            spins.couplings,
            spins._replace(couplings=device.put(coupling, np.int32)[spins.couplings]),
        )
        self._ends = [device.put(np.argsort(order)[end]) for end in (source, target)]
        self._anneals, sweeps = effort(edges)
        felt = coupling[coupling > 0] if coupling.any() else np.ones(1)
        cold, hot = 0.3 * np.quantile(felt, 0.1), 1.5 * np.sqrt(2 * (felt**2).sum() / vertices)
        self._temperatures = cooling.geometric(max(hot, cold), cold, sweeps, cooling.QUENCHES)
        self.batch = batch_size(device, edges, edges + vertices // 8 + 1, slowdown=self._anneals * sweeps / 8)
        self.batch = max(self.batch, STATES)

    def run(self, samples: range) -> Tally:
        """A sample's draws depend on its place in a word, so whole words are annealed."""
        values, whole = [], range(samples.start // STATES * STATES, -(-samples.stop // STATES) * STATES)
        for start in whole[::MAX_BATCH]:
            own = range(start, min(start + MAX_BATCH, whole.stop))
            values.append(self.least(self._model.draw(self._problem.seed, own), start // STATES_PER_WORD))
        return Tally(
            {}, {samples: {"upper": np.concatenate(values)[samples.start - whole.start :][: len(samples)]}}
        )

    def observed(self) -> float:
        negative = (self._problem.sign < 0).astype(np.uint32)
        return self.least(self._problem.device.xp.stack([negative, negative], axis=1), 0)[0].item()  # type: ignore[no-any-return]

    def least(self, negative: Array, first_word: int) -> np.ndarray:
        """For each bit of these rows of signs, the least frustration that the anneals find."""
        xp, found = self._problem.device.xp, []
        flips = xp.ascontiguousarray(negative[self._edges].T)
        for anneal in range(self._anneals):
            states = xp.zeros((self._problem.vertices, negative.shape[1]), np.uint32)
            key = (self._problem.seed * MOST_ANNEALS + anneal) % 2**64
            sweep(self._spins, states, self._temperatures, key, flips, first_word)
            found.append(self._cost(states[self._ends[0]] ^ states[self._ends[1]] ^ negative))
        return np.min(found, axis=0) * self._unit if self._is_weighted else np.min(found, axis=0)

    def _cost(self, frustrated: Array) -> np.ndarray:
        """The frustrated edges of each state are counted for each bit of the weights."""
        states, used = STATES_PER_WORD * frustrated.shape[1], int(np.bitwise_or.reduce(self._amounts))
        cost = np.zeros(states, np.int64)
        for bit in (bit for bit in range(used.bit_length()) if used >> bit & 1):
            own = (
                self._problem.device.put(self._amounts >> bit & 1 == 1) if self._is_weighted else slice(None)
            )
            cost += to_host(side_sizes(frustrated[own], states)).astype(np.int64) << bit
        return cost


def null_problem(scope: Scope, options: FrustrationOptions) -> NullProblem:
    engine = partial(SampleAnnealer, np.abs(to_host(scope.weight)) if options.weighted else None)
    return NullProblem.of(len(scope.vertices), scope.source, scope.target, scope.sign, options, engine)


def by_chance(
    scope: Scope, options: FrustrationOptions, context: Context
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The section `null` of the summary, and the table of samples."""
    problem = null_problem(scope, options)
    rows = problem.draw(options.null, context)
    values = rows["upper"].astype(np.float64 if options.weighted else np.int64)
    annealer = problem.start()
    assert isinstance(annealer, SampleAnnealer)
    observed, (anneals, sweeps) = annealer.observed(), effort(scope.edge_count)
    null = compared(observed, values, values <= observed, options)
    return null | {"proved": False, "anneals": anneals, "sweeps": sweeps}, rows | {"upper": values}
