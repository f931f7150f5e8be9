"""One anneal: 64 states cool at once, and the best state takes the better parts of each.

Edges on which all of them agree are then frozen, and the much smaller rest is annealed in the same way, which
moves whole groups of vertices (Houdayer and Martin, Physical Review Letters 83, 1999).
"""

from functools import cached_property

import numpy as np

from harary_kernels.balance.cycles import balance_cycles
from harary_kernels.balance.trees import grow_bfs
from harary_kernels.frustration.annealing import MAX_STRENGTH, STATES_PER_WORD, Spins, arrange, sweep
from harary_kernels.graph.signed import SignedCsr
from harary_kernels.runtime.device import Device, to_host

from ...core.deadline import Deadline
from .problem import Problem
from .reductions import freeze

STATES = 2 * STATES_PER_WORD
TREES = 2 * STATES
ROOTS = 8  # trees from one root grow in one pass, however deep the graph
ARCS_PER_CALL = 2**25  # sweeps return to Python after about this many
INNER_SWEEPS, INNER_HEAT = 1024, 0.5  # at most, for the unfrozen rest
# A temperature is a share of the field at a typical vertex. A spin glass sets between about 0.3 and this.
COOL = 0.03
QUENCHES = 2  # closing sweeps at temperature 0


class Annealer:
    """Anneals states of one problem on one device."""

    _random: np.random.Generator

    def __init__(self, problem: Problem, device: Device, deadline: Deadline) -> None:
        self._problem, self._device, self._deadline = problem, device, deadline

    def from_trees(self, sweeps: int, heat: float, key: int) -> np.ndarray:
        """Anneal the best states of some spanning trees, from the temperature `heat`.

        `key` fixes all draws.
        """
        self._random = np.random.default_rng(key)
        if self._problem.edges == 0 or self._deadline.expired:
            return np.zeros(self._problem.vertices, bool)
        return self._improve(None, self._tree_states(), sweeps, heat)

    def from_state(self, camp: np.ndarray, sweeps: int, heat: float, key: int) -> np.ndarray:
        """A state at least as good as `camp`, by annealing copies of it."""
        self._random = np.random.default_rng(key)
        if self._problem.edges == 0 or self._deadline.expired:
            return camp
        return self._improve(camp, _copies(camp), sweeps, heat)

    def _improve(self, camp: np.ndarray | None, states: np.ndarray, sweeps: int, heat: float) -> np.ndarray:
        problem = self._problem
        states = self._anneal(states, sweeps, heat)
        camp = states[:, 0] & 1 != 0 if camp is None else camp
        for index in range(STATES):
            word, bit = divmod(index, STATES_PER_WORD)
            camp = problem.crossed(camp, states[:, word] & np.uint32(1 << bit) != 0)
            if self._deadline.expired:
                return camp
        differs = (states ^ _copies(camp)).view(np.uint64).ravel()
        rest = freeze(problem, camp, differs[problem.source] == differs[problem.target])
        if 2 * rest.problem.edges > problem.edges:
            return camp
        inner = Annealer(rest.problem, self._device, self._deadline)
        found = inner.from_state(rest.project(camp), min(sweeps, INNER_SWEEPS), INNER_HEAT, self._key())
        return problem.crossed(camp, rest.expand(found))

    def _anneal(self, states: np.ndarray, sweeps: int, heat: float) -> np.ndarray:
        """The temperature falls evenly to `COOL`, then quickly to where hardly a light edge is given up."""
        spins, order = self._arranged
        field, light = self._scales
        cool, tail = COOL * field, sweeps // 8
        temperatures = np.r_[
            np.linspace(heat * field, cool, sweeps - tail), np.geomspace(cool, min(0.1 * light, cool), tail)
        ]
        moving = self._device.put(states[order])
        per_call = -(-ARCS_PER_CALL // len(spins.heads))
        for first in range(0, sweeps, per_call):
            sweep(spins, moving, temperatures[first : first + per_call], self._key())
            self._device.synchronize()
            if self._deadline.expired:
                break
        sweep(spins, moving, np.zeros(QUENCHES), self._key())
        states[order] = to_host(moving)
        return states

    def _tree_states(self) -> np.ndarray:
        """The states of the breadth-first trees that frustrate the fewest edges, from random roots."""
        graph, xp = self._connected, self._device.xp
        roots = self._device.put(np.repeat(self._random.choice(self._problem.source, ROOTS), TREES // ROOTS))
        counts = xp.zeros(len(graph.source), xp.int32)
        side = grow_bfs(graph, roots, 0, counts, self._key() % 2**32).side
        best = np.argsort(to_host(balance_cycles(graph, side, TREES, counts)), kind="stable")[:STATES]
        bits = np.unpackbits(to_host(side).view(np.uint8), axis=1, bitorder="little").take(best, axis=1)
        return np.packbits(bits, axis=1, bitorder="little").view(np.uint32)

    def _key(self) -> int:
        return int(self._random.integers(2**63))

    @cached_property
    def _connected(self) -> SignedCsr:
        """The problem's graph, with a bridge from vertex 0 to every other component."""
        problem, put = self._problem, self._device.put
        others = np.unique(problem.component, return_index=True)[1][1:]
        source, target = np.r_[problem.source, np.zeros_like(others)], np.r_[problem.target, others]
        negative = np.r_[problem.negative, np.zeros(len(others), bool)]
        return SignedCsr.build(problem.vertices, put(source, np.int32), put(target, np.int32), put(negative))

    @cached_property
    def _coupling(self) -> np.ndarray:
        """The couplings as integers, scaled up as far as the kernel allows and rounded away from 0."""
        problem = self._problem
        strength = sum(
            np.bincount(end, problem.cost, problem.vertices) for end in (problem.source, problem.target)
        )
        cost = np.ceil(problem.cost / np.max(strength) * (MAX_STRENGTH // 2))
        return np.copysign(cost, problem.coupling).astype(np.int32)

    @cached_property
    def _scales(self) -> tuple[float, float]:
        """The field at a typical vertex, and the cost of a light edge."""
        cost = np.abs(self._coupling).astype(float)
        return np.sqrt(2 * (cost**2).sum() / self._problem.vertices), float(np.quantile(cost, 0.1))

    @cached_property
    def _arranged(self) -> tuple[Spins, np.ndarray]:
        problem = self._problem
        return arrange(problem.csr, problem.source, problem.target, self._coupling, self._device)


def _copies(camp: np.ndarray) -> np.ndarray:
    """`camp` as every one of the states."""
    return np.where(camp, ~np.uint64(0), np.uint64(0))[:, None].view(np.uint32)
