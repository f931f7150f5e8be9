"""The passes of the search: contract a graph level by level, then move vertices on the way back.

Large levels take parallel steps on their own device, and small ones take sequential steps on the host. Size
alone decides which, so that the device never changes a result.
"""

from dataclasses import dataclass, replace

import numpy as np

from harary_kernels.clustering import Level, connected_parts, contract, group_vertices, move_vertices
from harary_kernels.clustering.agglomeration import agglomerate
from harary_kernels.clustering.kernighan_lin import kernighan_lin
from harary_kernels.runtime.arrays import sequence
from harary_kernels.runtime.device import CPU, Array, device_of, to_host

from ...core.deadline import Deadline

# The arcs that one call of a kernel may visit, which keeps the time limit and Ctrl-C responsive.
ARCS_PER_CALL = {"cpu": 2**26, "gpu": 2**31}

SMALL_ARCS = 2**14  # a sequential step takes a few milliseconds, about as long as a round on a GPU
MEDIUM_ARCS = 2**18  # it takes tens of milliseconds, which is affordable now and then

DESCENT = np.zeros(20, np.int64)


@dataclass(frozen=True)
class Pass:
    """How to move vertices: with which random draws, until when, and how boldly."""

    seed: int
    deadline: Deadline
    temperatures: np.ndarray  # int64 for each sweep of parallel moves
    patience: int = 4  # of Kernighan-Lin
    is_thorough: bool = False  # whether medium levels take sequential steps, as small ones do

    def sweep(self, level: Level, labels: Array) -> Array:
        """Return `labels` after the sweeps. They end early once, at temperature 0, no move gains."""
        labels = labels.copy()
        step = max(1, ARCS_PER_CALL[level.device.name] // max(level.arcs, 1))
        for first in range(0, len(self.temperatures), step):
            temperatures = self.temperatures[first : first + step]
            if self.deadline.expired or move_vertices(level, labels, temperatures, self.seed, first):
                break
        return labels

    def move(self, level: Level, labels: Array) -> Array:
        """Return `labels`, which are below the number of vertices, after the moves that suit this level."""
        if self.temperatures[0] or level.arcs > (MEDIUM_ARCS if self.is_thorough else SMALL_ARCS):
            return self.sweep(level, labels)
        moved = to_host(labels).copy()
        if not self.deadline.expired:
            kernighan_lin(level.to(CPU), moved, self.patience)
        return level.device.put(moved)

    def join(self, level: Level, labels: Array) -> Array:
        """Return the connected parts of `labels`, after moves of whole clusters."""
        cluster, leaders = number_groups(connected_parts(level, labels))
        coarse = placed(contract(level, cluster, len(leaders)))
        joined = level.device.put(self.move(coarse, sequence(coarse.device, coarse.vertices)))
        return connected_parts(level, joined[cluster])

    def build(self, level: Level, balanced: bool = False) -> Array:
        """Return clusters built from single vertices: by rounds of matching, then by greedy contraction."""
        if self.deadline.expired:
            return sequence(level.device, level.vertices)
        if level.arcs <= (MEDIUM_ARCS if self.is_thorough else 4 * SMALL_ARCS):
            return level.device.put(agglomerate(level.to(CPU), balanced))
        leader = group_vertices(level, level.device.xp.zeros(level.vertices, np.int32), self.seed)
        group, leaders = number_groups(leader)
        if len(leaders) == level.vertices or self.deadline.expired:
            return leader
        coarse = contract(level, group, len(leaders))
        labels = replace(self, seed=self.seed + 1).build(coarse, balanced)
        return connected_parts(level, self.sweep(level, labels[group]))

    def cycle(self, level: Level, labels: Array) -> Array:
        """Return `labels`, changed by moving groups of every size within them, the largest first.

        Each label must be a vertex of its own cluster, and so is each that comes back.
        """
        if self.deadline.expired:
            return labels
        group, leaders = number_groups(group_vertices(level, labels, self.seed))
        if len(leaders) < level.vertices and not self.deadline.expired:
            coarse = placed(contract(level, group, len(leaders)))
            found = replace(self, seed=self.seed + 1).cycle(coarse, coarse.device.put(group[labels[leaders]]))
            labels = level.device.put(found)[group]
        return connected_parts(level, self.move(level, labels))


def placed(level: Level) -> Level:
    """Return `level`, on the host if it is small."""
    return level.to(CPU) if level.arcs <= SMALL_ARCS else level


def number_groups(leader: Array) -> tuple[Array, Array]:
    """Return each vertex's group, counted from 0, and each group's leader."""
    leads = leader == sequence(device_of(leader), len(leader))
    return (leads.cumsum(dtype=np.int32) - 1)[leader], leads.nonzero()[0]
