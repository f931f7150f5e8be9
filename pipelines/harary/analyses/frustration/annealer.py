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
from harary_kernels.runtime.arrays import gather, scatter
from harary_kernels.runtime.device import Array, Device, device_of, to_host
from harary_kernels.runtime.histograms import sum_each

from ...algorithms import cooling
from ...algorithms.packing.problem import Problem, place_for
from ...core.deadline import Deadline
from .reductions import freeze

STATES = 2 * STATES_PER_WORD
TREES = 2 * STATES
ROOTS = 8  # trees from one root grow in one pass, however deep the graph
ARCS_PER_CALL = 2**25  # sweeps return to Python after about this many
INNER_SWEEPS, INNER_TEMPERATURE = 1024, 0.5  # at most, for the unfrozen rest
# A temperature is a share of the field at a typical vertex. A spin glass sets between about 0.3 and this.
COOL = 0.03
SAMPLED_EDGES = 2**20  # about the most that set the temperatures


class Annealer:
    """Anneals states of one problem on `device`, wherever the problem is.

    Here the 64 states are a uint64 for each vertex, beside the problem.
    """

    _random: np.random.Generator

    def __init__(self, problem: Problem, device: Device, deadline: Deadline) -> None:
        self._problem, self._device, self._deadline = problem, device, deadline

    def from_trees(self, sweeps: int, hot: float, key: int) -> Array:
        """Anneal the best states of some spanning trees, from the temperature `hot`.

        `key` fixes all draws.
        """
        self._random = np.random.default_rng(key)
        if self._problem.edges == 0 or self._deadline.expired:
            return self._problem.one_camp()
        return self._improve(None, self._tree_states(), sweeps, hot)

    def from_state(self, camp: Array, sweeps: int, hot: float, key: int) -> Array:
        """A state at least as good as `camp`, by annealing copies of it."""
        self._random = np.random.default_rng(key)
        if self._problem.edges == 0 or self._deadline.expired:
            return camp
        return self._improve(camp, _copies(camp), sweeps, hot)

    def _improve(self, camp: Array | None, states: Array, sweeps: int, hot: float) -> Array:
        problem = self._problem
        if not self._deadline.expired:
            states = self._anneal(states, sweeps, hot)
        camp = states & np.uint64(1) != 0 if camp is None else camp
        for index in range(STATES):
            camp = problem.crossed(camp, states & np.uint64(1 << index) != 0)
            if self._deadline.expired:
                return camp
        differs = states ^ _copies(camp)
        rest = freeze(problem, camp, gather(differs, problem.source) == gather(differs, problem.target))
        if 2 * rest.problem.edges > problem.edges:
            return camp
        place = place_for(rest.problem.edges, problem.device)
        inner, start = Annealer(rest.problem.on(place), self._device, self._deadline), rest.project(camp)
        found = inner.from_state(place.put(start), min(sweeps, INNER_SWEEPS), INNER_TEMPERATURE, self._key())
        return problem.crossed(camp, rest.expand(problem.device.put(found)))

    def _anneal(self, states: Array, sweeps: int, hot: float) -> Array:
        """The temperature falls evenly to `COOL`, then quickly to where hardly a light edge is given up."""
        spins, order = self._arranged
        field, light = self._scales
        cool, tail = COOL * field, sweeps // 8
        temperatures = np.r_[
            cooling.linear(hot * field, cool, sweeps - tail),
            cooling.geometric(cool, min(0.1 * light, cool), tail),
        ]
        moving = self._device.put(gather(states, order))
        words = moving.view(np.uint32).reshape(len(moving), -1)
        per_call = -(-ARCS_PER_CALL // len(spins.heads))
        for first in range(0, sweeps, per_call):
            sweep(spins, words, temperatures[first : first + per_call], self._key(), stop=self._deadline)
            self._device.synchronize()
            if self._deadline.expired:
                break
        sweep(spins, words, np.zeros(cooling.QUENCHES), self._key())
        return scatter(self._problem.device.put(moving), order, len(order))

    def _tree_states(self) -> Array:
        """The states of the breadth-first trees that frustrate the fewest edges, from random roots."""
        graph, xp = self._connected, self._device.xp
        edges = np.repeat(self._random.integers(self._problem.edges, size=ROOTS), TREES // ROOTS)
        roots = gather(graph.source, self._device.put(edges, np.int32))
        counts = xp.zeros(len(graph.source), xp.int32)
        side = grow_bfs(graph, roots, 0, counts, self._key() % 2**32).side
        best = np.argsort(to_host(balance_cycles(graph, side, TREES, counts)), kind="stable")[:STATES]
        words, states = xp.ascontiguousarray(side.view(np.uint64).T), xp.zeros(len(side), np.uint64)
        for index, tree in enumerate(best.tolist()):
            states |= (words[tree // STATES] >> np.uint64(tree % STATES) & np.uint64(1)) << np.uint64(index)
        return self._problem.device.put(states)

    def _key(self) -> int:
        return int(self._random.integers(2**63))

    @cached_property
    def _connected(self) -> SignedCsr:
        """The problem's graph, with a bridge from vertex 0 to every other component."""
        problem, xp, others = self._problem, self._problem.device.xp, self._problem.roots[1:]
        bridges = xp.zeros_like(others), others, xp.zeros(len(others), bool)
        columns = zip((problem.source, problem.target, problem.negative), bridges, strict=True)
        return SignedCsr.build(
            problem.vertices, *(self._device.put(xp.concatenate(each)) for each in columns)
        )

    @cached_property
    def _coupling(self) -> Array:
        """The couplings as integers, scaled up as far as the kernel allows and rounded away from 0."""
        problem, xp = self._problem, self._problem.device.xp
        at_source, at_target = (
            sum_each(end, problem.cost, problem.vertices) for end in (problem.source, problem.target)
        )
        cost = xp.ceil(problem.cost / to_host(at_source + at_target).max() * (MAX_STRENGTH // 2))
        return xp.copysign(cost, problem.coupling).astype(np.int32)

    @cached_property
    def _scales(self) -> tuple[float, float]:
        """The field at a typical vertex, and the cost of a light edge."""
        problem = self._problem
        cost = np.abs(to_host(self._coupling[:: -(-problem.edges // SAMPLED_EDGES)].copy())).astype(float)
        return np.sqrt(2 * (cost**2).mean() * problem.edges / problem.vertices), float(np.quantile(cost, 0.1))

    @cached_property
    def _arranged(self) -> tuple[Spins, Array]:
        problem = self._problem
        return arrange(problem.csr, problem.source, problem.target, self._coupling, self._device)


def _copies(camp: Array) -> Array:
    """`camp` as every one of the states."""
    return device_of(camp).xp.where(camp, ~np.uint64(0), np.uint64(0))
