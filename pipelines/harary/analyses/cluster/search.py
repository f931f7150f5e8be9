"""The search for good clusters: multilevel cycles, each fused into the best clustering so far.

Its schedule is counted in cycles and sweeps, never in seconds. So unless the time limit ends it, its result
depends on the graph and the seed alone.
"""

import functools
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harary_kernels.clustering import Level, connected_parts, contract, disagreement, fuse
from harary_kernels.graph.csr import build_csr
from harary_kernels.runtime.device import Array, Device
from harary_kernels.runtime.histograms import count_true

from ...algorithms import cooling
from ...core.deadline import Deadline
from ...core.messages import progress
from .multilevel import Pass, number_groups
from .weights import fixed_point

# Temperatures are multiples of the median weight.
ANNEALING = cooling.linear(0.7, 0.1, 12, quenches=8)
DESCENT = np.zeros(20)
ASSURED_SWEEPS = 4

# A cycle begins with sweeps in which negative edges weigh this many times as much. Above 1 that splits off
# factions which no move of one group would reach; below 1 it merges them.
HOSTILITIES = (4.0, 0.75, 2.0, 1.0)

# The search stops when its last few cycles together removed at most this share of the disagreement.
WORTHWHILE_SHARE = 1e-4


class Clusters(NamedTuple):
    labels: Array  # for each vertex, the smallest vertex of its cluster
    cycles: int
    cut_short: bool


def find_clusters(level: Level, seed: int, deadline: Deadline) -> Clusters:
    """The best clusters found. Positive edges connect each of them."""
    friends = connected_parts(level, level.device.xp.zeros(level.vertices, np.int32))
    if disagreement(level, friends) == 0:
        return Clusters(friends, cycles=0, cut_short=False)
    search = _Search(level, friends, seed, deadline)
    search.start()
    with progress("Clustering", None, "cycles") as advance:
        while search.pays() and not search.deadline.expired:
            search.improve(HOSTILITIES[search.cycles % len(HOSTILITIES)])
            advance(search.cycles)
    search.polish()
    return Clusters(search.labels, search.cycles, search.deadline.expired)


@functools.cache
def compile_kernels(device: Device) -> None:
    """Cluster a triangle, so that the first run after installing does not spend its time limit compiling."""
    source, target = device.put([0, 0, 1], np.int32), device.put([1, 2, 2], np.int32)
    weight = fixed_point(device.put([1.0, 1.0, -1.0]))
    triangle = Level.of(build_csr(3, source, target), source, target, weight)
    search = _Search(triangle, device.put([0, 0, 0], np.int32), 0, Deadline(None))
    search.improve(HOSTILITIES[0])


class _Search:
    """The best clustering so far, and the ways to improve it. None of them ever makes it worse."""

    def __init__(self, level: Level, labels: Array, seed: int, deadline: Deadline) -> None:
        self.level, self.labels, self.deadline = level, labels, deadline
        self.seeds = random.Random(seed)
        self.history: list[int] = []  # the disagreement after the start, and after each cycle
        self.cycles = 0
        self.median_weight = _median_weight(level)

    def start(self) -> None:
        """A few sweeps that no time limit forbids, and then clusters built from the bottom up."""
        friends = self.labels
        quick = replace(self._pass(DESCENT[:ASSURED_SWEEPS]), deadline=Deadline(None))
        self.labels = connected_parts(self.level, quick.move(self.level, friends))
        if not self.deadline.expired:
            self._adopt(self._pass(DESCENT).cycle(self.level, friends, dissolve=True))

    def improve(self, hostility: float) -> None:
        level, labels = self.level, self.labels
        if hostility != 1:
            weights = level.device.xp.where(level.weights < 0, level.weights * hostility, level.weights)
            distorted = level._replace(weights=weights.astype(np.int64))
            labels = connected_parts(level, self._pass(ANNEALING).move(distorted, labels))
        self._adopt(self._pass(ANNEALING).cycle(level, labels))
        self.cycles += 1

    def pays(self) -> bool:
        """Whether to run another cycle. Small graphs, whose cycles cost little, get more patience."""
        patience = int(np.clip(2**23 // self.level.arcs, len(HOSTILITIES), 16))
        if self.cycles < patience:
            return True
        return self.history[-1 - patience] - self.history[-1] > WORTHWHILE_SHARE * self.history[-1]

    def polish(self) -> None:
        """Go on until neither moving one vertex nor merging two clusters gains."""
        while not self.deadline.expired:
            labels = connected_parts(self.level, self._pass(DESCENT).move(self.level, self.labels))
            cluster, leaders = number_groups(labels)
            singles = self.level.device.xp.arange(len(leaders), dtype=np.int32)
            merged = self._pass(DESCENT).move(contract(self.level, cluster, len(leaders)), singles)
            labels = connected_parts(self.level, merged[cluster])
            if not count_true(labels != self.labels):
                return
            self.labels = labels

    def _pass(self, temperatures: np.ndarray) -> Pass:
        scaled = (temperatures * self.median_weight).astype(np.int64)
        return Pass(scaled, self.seeds.getrandbits(62), self.deadline)

    def _adopt(self, proposal: Array) -> None:
        fused = fuse(self.level, self.labels, connected_parts(self.level, proposal))
        self.labels = connected_parts(self.level, fused)
        self.history.append(disagreement(self.level, self.labels))


def _median_weight(level: Level) -> int:
    magnitudes = abs(level.weights[(level.tails < level.heads) & (level.weights != 0)])
    return int(level.device.xp.sort(magnitudes)[len(magnitudes) // 2])
