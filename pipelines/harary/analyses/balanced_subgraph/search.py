"""Anneals copies of a graph without pendant trees from annealed camps, and keeps the heaviest part.

The schedule is counted in rounds, so unless the time limit ends it, its result depends on the graph and the
seed alone.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.balance.components import side_sizes
from harary_kernels.frustration.annealing import STATES_PER_WORD, arrange, sweep
from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.csr import Csr, build_csr
from harary_kernels.graph.layout import shifted, tiled
from harary_kernels.groups.rounds import MOST_COPIES, copies_for
from harary_kernels.groups.subgraph import anneal
from harary_kernels.groups.subgraph.covering import greedy_cover
from harary_kernels.runtime.arrays import gather, positions_in, select
from harary_kernels.runtime.device import Array, device_of, to_host

from ...algorithms import cooling
from ...core.deadline import Deadline
from ...core.messages import progress

CAMP_SWEEPS = 48
ARC_ROUNDS = 2**32  # of a copy, within the next two
LEAST_ROUNDS, MOST_ROUNDS = 400, 4000
ROUNDS_PER_VERTEX = 20  # that a very small graph needs at most
EPOCHS = 40  # after each, what has come loose is dropped
HOT, COLD = 0.35, 0.12


class Core(NamedTuple):
    source: Array
    target: Array
    sign: Array
    weight: Array  # each vertex and those that hang from it


def without_cover(camp: Array, source: Array, target: Array, sign: Array) -> np.ndarray:
    """`camp` on the host, with a 0 for each vertex of a greedy cover of the edges that it frustrates."""
    clashes = select(gather(camp, source) * gather(camp, target) != sign)
    return to_host(camp) * ~greedy_cover(build_csr(len(camp), clashes.take(source), clashes.take(target)))


def find_subgraph(core: Core, baseline: np.ndarray, seed: int, deadline: Deadline) -> tuple[np.ndarray, bool]:
    """Each vertex's camp, -1 or 1, or 0 if it is out; and whether time ran out.

    `baseline` has such camps, but need not be connected. The result is no lighter than any part of it.
    """
    random, search = np.random.default_rng(seed), _Copies(core)
    camps = _annealed_camps(core, search.csr, random, deadline)
    covers = [baseline, without_cover(camps[0], *core[:3])]
    search.start(camps)
    rounds = int(np.clip(ARC_ROUNDS // max(len(search.csr.heads), 1), LEAST_ROUNDS, MOST_ROUNDS))
    rounds = max(min(rounds, ROUNDS_PER_VERTEX * len(core.weight)), 4 * EPOCHS)
    with progress("Searching for a balanced subgraph", EPOCHS, "epochs") as advance:
        for epoch, temperatures in enumerate(np.array_split(cooling.linear(HOT, COLD, rounds), EPOCHS)):
            if search.record == search.most or deadline.expired:
                break
            search.anneal(
                temperatures if epoch < EPOCHS - 1 else 0 * temperatures,
                int(random.integers(2**63)),
                deadline,
            )
            search.offer(covers)
            advance(epoch + 1)
    search.offer(covers)
    return to_host(search.best), deadline.expired and search.record < search.most


class _Copies:
    def __init__(self, core: Core) -> None:
        (source, target, sign, weight), device = core, device_of(core.source)
        self.csr, self._size, self._xp = build_csr(len(weight), source, target), len(weight), device.xp
        self._copies = copies_for(self.csr)
        self._all = tiled(self.csr, self._copies)
        self._source, self._target = (shifted(end, self._size, self._copies) for end in (source, target))
        self._sign, self._weight = (device.xp.tile(each, self._copies) for each in (sign, weight))
        self._signs, self._component = (
            gather(sign, self._all.edges),
            label_components(self._all.vertices, self._source, self._target),
        )
        self.most = int(device.xp.bincount(self._component, self._weight.astype(np.float64)).max())
        self.record, self.best = 0, device.xp.zeros(self._size, np.int32)
        self._camp = self._last = device.xp.zeros(self._all.vertices, np.int32)

    def start(self, camps: Array) -> None:
        """Of each edge that a copy's camps frustrate, the lighter end is out."""
        self._camp = camp = camps.ravel()
        clashes = select(gather(camp, self._source) * gather(camp, self._target) != self._sign)
        a, b = clashes.take(self._source), clashes.take(self._target)
        rank = self._weight.astype(np.int64) << 32 | self._xp.arange(len(camp))
        camp[self._xp.where(rank[a] < rank[b], a, b)] = 0
        self._keep_heaviest_parts()

    def offer(self, starts: list[np.ndarray]) -> None:
        """Use up the `starts`. All copies go on from one that has a part heavier than the record."""
        while starts:
            before, record = self._camp, self.record
            self._camp = self._xp.tile(self.csr.device.put(starts.pop(), np.int32), self._copies)
            self._keep_heaviest_parts()
            if self.record == record:
                self._camp, self._last = before, before.copy()

    def anneal(self, temperatures: np.ndarray, key: int, deadline: Deadline) -> None:
        anneal(self._all, self._copies, self._signs, self._weight, self._camp, temperatures, key, deadline)
        self._keep_heaviest_parts()

    def _keep_heaviest_parts(self) -> None:
        """In each component of each copy. One that has lost every vertex goes back to what it had."""
        xp, size = self._xp, self._all.vertices
        has_any = xp.bincount(self._component, abs(self._camp).astype(np.float64), size) > 0
        camp = xp.where(gather(has_any, self._component), self._camp, self._last)
        bonds = select(gather(camp, self._source) * gather(camp, self._target) != 0)
        part = label_components(size, bonds.take(self._source), bonds.take(self._target))
        weight = xp.bincount(part, (self._weight * abs(camp)).astype(np.float64), size).astype(np.uint64)
        rank, top = (
            weight << np.uint64(32) | xp.arange(size, 0, -1).astype(np.uint64),
            xp.zeros(size, np.uint64),
        )
        xp.maximum.at(top, self._component, rank)
        self._camp = camp * (gather(rank, part) == gather(top, self._component))
        self._last, root = self._camp.copy(), int(rank.argmax())
        if int(weight[root]) > self.record:
            own = slice(root - root % self._size, root - root % self._size + self._size)
            self.record, self.best = int(weight[root]), camp[own] * (part[own] == root)


def _annealed_camps(core: Core, csr: Csr, random: np.random.Generator, deadline: Deadline) -> Array:
    """An int32 row of -1 and 1 for each copy: the anneals that frustrate the fewest edges."""
    device, xp, size = csr.device, csr.device.xp, len(core.weight)
    spins, order = arrange(csr, core.source, core.target, core.sign.astype(np.int32), device)
    states, place = xp.zeros((size, MOST_COPIES // STATES_PER_WORD), np.uint32), positions_in(order, size)
    temperatures = cooling.geometric(
        max(1.5 * np.sqrt(len(csr.heads) / size), 1), 0.3, CAMP_SWEEPS, cooling.QUENCHES
    )
    sweep(spins, states, temperatures, key := int(random.integers(2**63)), stop=deadline)
    if deadline.expired:
        sweep(spins, states, np.zeros(1), key)
    states, negative = states[place], (core.sign < 0) * ~np.uint32(0)
    frustrated = states[core.source] ^ states[core.target] ^ negative[:, None]
    ranking = np.argsort(to_host(side_sizes(frustrated, MOST_COPIES)), kind="stable")[
        : copies_for(csr)
    ].tolist()
    bits = [
        states[:, each // STATES_PER_WORD] >> np.uint32(each % STATES_PER_WORD) & np.uint32(1)
        for each in ranking
    ]
    return 1 - 2 * xp.stack(bits).astype(np.int32)
