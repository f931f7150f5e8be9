"""One pass of the search: contract a graph level by level, then move vertices on the way back."""

from dataclasses import dataclass, replace

import numpy as np

from harary_kernels.clustering import Level, contract, group_vertices, move_vertices
from harary_kernels.runtime.device import Array, device_of

from ...core.deadline import Deadline

# The arcs that one call of a kernel may visit, which keeps the time limit and Ctrl-C responsive.
ARCS_PER_CALL = {"cpu": 2**26, "gpu": 2**31}


@dataclass(frozen=True)
class Pass:
    """How to move vertices: at which temperatures, with which random draws, and until when."""

    temperatures: np.ndarray  # int64 per sweep
    seed: int
    deadline: Deadline

    def move(self, level: Level, labels: Array) -> Array:
        """`labels` after the sweeps. They end early once, at temperature 0, no move gains."""
        labels = labels.copy()
        step = max(1, ARCS_PER_CALL[level.device.name] // max(level.arcs, 1))
        for first in range(0, len(self.temperatures), step):
            temperatures = self.temperatures[first : first + step]
            if self.deadline.expired or move_vertices(level, labels, temperatures, self.seed, first):
                break
        return labels

    def cycle(self, level: Level, labels: Array, dissolve: bool = False) -> Array:
        """`labels`, changed by moving groups of every size within them, the largest first.

        Each label must be a vertex of its own cluster. With `dissolve`, the clusters only confine the
        grouping, and the way back starts from the last groups.
        """
        if self.deadline.expired:
            return labels
        leader = group_vertices(level, labels, self.seed)
        group, leaders = number_groups(leader)
        if len(leaders) < level.vertices:
            deeper = replace(self, seed=self.seed + 1)
            coarse = contract(level, group, len(leaders))
            labels = deeper.cycle(coarse, group[labels[leaders]], dissolve)[group]
        elif dissolve:
            labels = leader
        return self.move(level, labels)


def number_groups(leader: Array) -> tuple[Array, Array]:
    """Each vertex's group, counted from 0, and each group's leader."""
    xp = device_of(leader).xp
    leads = leader == xp.arange(len(leader), dtype=xp.int32)
    return (xp.cumsum(leads, dtype=xp.int32) - 1)[leader], xp.flatnonzero(leads)
