"""The search for good clusters: a first clustering, and proposals that are each fused into the best so far.

Its schedule is counted in cycles and sweeps, never in seconds. So unless the time limit ends it, its result
depends on the graph and the seed alone.
"""

import math
import random
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from harary_kernels.clustering import Level, connected_parts, contract, disagreement, distort, fuse
from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_true

from ...core.deadline import Deadline
from .. import cooling
from .multilevel import DESCENT, MEDIUM_ARCS, SMALL_ARCS, Pass, number_groups, placed

ANNEALING = cooling.linear(0.7, 0.1, 12, quenches=8)  # in multiples of the median weight
ASSURED_SWEEPS = 4
SECONDS_PER_ARC = 2e-6  # more than a slow CPU takes to build the first clusters

# A proposal is made while negative edges weigh this many times as much. Above 1 that splits off clusters
# which no move of one group would reach; below 1 it merges them.
HOSTILITIES = (4.0, 0.75, 2.0, 1.0)
NOISE = 0.5

# The search stops when its last few cycles together removed at most this share of the disagreement.
WORTHWHILE_SHARE = 1e-4
WORK_LIMITS = (40, 256)  # or when it has done this much work: on a large graph, and on a small one

ANNEAL, AFRESH = range(2)
WORK = (1, 5)  # what a cycle of each kind counts for
LONG_PATIENCE = 16  # of Kernighan-Lin on a contracted graph


class Search:
    """The best clustering so far, and the ways to improve it. None of them ever makes it worse.

    `labels` has, for each vertex, the smallest vertex of its cluster. Positive edges connect each cluster.
    """

    def __init__(self, level: Level, seed: int, deadline: Deadline) -> None:
        self.level, self.deadline, self._seeds = level, deadline, random.Random(seed)
        self.labels = connected_parts(level, level.device.xp.zeros(level.vertices, np.int32))
        self.disagreement = disagreement(level, self.labels)
        self._history: list[int] = []  # the disagreement before each cycle
        self._tries, self._gains = [0, 0], [0, 0]  # of annealing, and of building afresh

    @property
    def cycles(self) -> int:
        return len(self._history)

    @property
    def _work(self) -> int:
        return sum(tries * work for tries, work in zip(self._tries, WORK, strict=True))

    def start(self, init: Array | None) -> None:
        """Contract and refine once. If time runs out first, fall back on sweeps that no limit forbids."""
        level, descent, friends = self.level, self._pass(), self.labels
        assured = Pass(descent.seed, Deadline(None), DESCENT[:ASSURED_SWEEPS])
        fallback = cache(lambda: connected_parts(level, assured.sweep(level, friends)))
        if self.deadline.remaining < level.arcs * SECONDS_PER_ARC:
            fallback()  # now, rather than after the limit
        labels = descent.build(level)
        if self.deadline.expired:
            self.keep(fallback())
        if level.arcs > SMALL_ARCS:
            self.keep(replace(descent, patience=LONG_PATIENCE).cycle(level, connected_parts(level, labels)))
        else:
            self.keep(descent.join(level, descent.move(level, labels)))
        if init is not None:
            self.adopt(descent.cycle(level, init))

    def improve(self) -> None:
        """Run one cycle, whose proposal comes from annealing or from building afresh."""
        level, before = self.level, self.disagreement
        self._history.append(before)
        afresh = self._merit(AFRESH) >= self._merit(ANNEAL)
        turn = self._tries[afresh]
        hostility = HOSTILITIES[turn % len(HOSTILITIES)]
        if afresh and not turn and SMALL_ARCS < level.arcs <= MEDIUM_ARCS:
            self.adopt(replace(self._pass(), is_thorough=True).build(level))  # plain greedy contraction
        elif afresh:
            noisy = distort(level, hostility, NOISE, self._seeds.getrandbits(62))
            self.adopt(self._pass().build(noisy, balanced=turn % 3 != 1))
        else:
            labels = self.labels
            if hostility != 1:
                labels = connected_parts(
                    level, self._annealing().sweep(distort(level, hostility, 0, 0), labels)
                )
            self.keep(_fused(level, self.labels, self._annealing().cycle(level, labels)))
        self._tries[afresh] += 1
        self._gains[afresh] = (before - self.disagreement + self._gains[afresh] * (turn > 1)) // 2

    def follow(self, guide: Level) -> None:
        """Adopt clusters that are built on `guide`: the same graph with other weights."""
        noisy = distort(guide, 1, NOISE, self._seeds.getrandbits(62))
        self.adopt(self._pass().build(noisy, balanced=self._seeds.random() < 0.5))

    def adopt(self, proposal: Array) -> None:
        """Take what is good in `proposal`, by searching the graph in which all that both join is contracted.

        This is a fusion move (Beier, Hamprecht and Kappes, CVPR 2015).
        """
        level, descent = self.level, self._pass(LONG_PATIENCE)
        proposal = connected_parts(level, descent.sweep(level, proposal))
        if self.deadline.expired:
            self.keep(proposal)
            return
        uncut = level._replace(weights=level.weights * (proposal[level.tails] == proposal[level.heads]))
        group, leaders = number_groups(connected_parts(uncut, self.labels))
        coarse = placed(contract(level, group, len(leaders)))
        best, other = (coarse.device.put(group[each[leaders]]) for each in (self.labels, proposal))
        for each in (other, descent.build(coarse)):
            best = _fused(coarse, best, connected_parts(coarse, descent.move(coarse, each)))
        best = level.device.put(descent.join(coarse, descent.move(coarse, best)))[group]
        self.keep(connected_parts(level, self._pass().move(level, best)))

    def keep(self, labels: Array) -> None:
        """Take `labels`, which are as `connected_parts` gives them, unless they are worse."""
        if (found := disagreement(self.level, labels)) <= self.disagreement:
            self.labels, self.disagreement = labels, found

    def pays(self) -> bool:
        """Whether to run another cycle. Small graphs, and searches that have long paid, get more patience."""
        arcs, (least, most) = self.level.arcs, WORK_LIMITS
        if not self.disagreement or self._work >= min(max(2**24 // arcs, least), most):
            return False
        patience = min(max(2, math.isqrt(2**23 // arcs), self.cycles // 2 + 1), 16)
        if self.cycles < patience:
            return True
        return self._history[-patience] - self.disagreement > WORTHWHILE_SHARE * self.disagreement

    def polish(self) -> None:
        """Go on until neither moving one vertex nor merging two clusters gains."""
        descent = replace(self._pass(), is_thorough=True)
        while not self.deadline.expired:
            before = self.disagreement
            self.keep(descent.join(self.level, descent.move(self.level, self.labels)))
            if self.disagreement == before:
                return

    def _merit(self, kind: int) -> tuple[bool, int, int]:
        """Each kind gets an eighth of the work. Beyond that, recent gains count, and then fewer tries."""
        tries = self._tries[kind]
        return 8 * tries * WORK[kind] < self._work, self._gains[kind] // WORK[kind], -tries

    def _pass(self, patience: int = Pass.patience) -> Pass:
        return Pass(self._seeds.getrandbits(62), self.deadline, DESCENT, patience)

    def _annealing(self) -> Pass:
        return replace(self._pass(), temperatures=(ANNEALING * self._median_weight).astype(np.int64))

    @cached_property
    def _median_weight(self) -> int:
        level = self.level
        magnitudes = abs(level.weights[(level.tails < level.heads) & (level.weights != 0)])
        return int(level.device.xp.sort(magnitudes)[len(magnitudes) // 2])


def _fused(level: Level, old: Array, new: Array) -> Array:
    return connected_parts(level, fuse(level, old, new) if count_true(old != new) else old)
