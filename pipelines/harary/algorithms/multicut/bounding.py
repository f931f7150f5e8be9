"""Bounds a search's disagreement from below, and lets the bound guide the search.

Edges that the packed cycles saturate are those that a good clustering disagrees with, so contracting by the
reduced costs avoids the mistakes of the plain ones (Lange, Karrenbauer and Andres, ICML 2018).
"""

import math

import numpy as np

from harary_kernels.clustering import Level
from harary_kernels.runtime.device import Array

from ...core.deadline import Deadline
from ...core.messages import progress
from ..packing.multicut import MulticutBound
from .search import Search

ROUNDS_PER_CYCLE = 4
TOLERANCE = 1e-9  # the share by which the bound's float sums may be off


def bound_search(search: Search, seed: int, deadline: Deadline, guides: bool) -> tuple[int, bool]:
    """Return a lower bound on the disagreement, and whether time ran out.

    If the bound `guides`, the search goes on until it meets the bound, also once that has stalled.
    """
    level = search.level
    forward = level.device.xp.flatnonzero(level.tails < level.heads)
    source, target, weight = level.tails[forward], level.heads[forward], level.weights[forward]
    step = int((weight & -weight)[weight != 0].min())  # each disagreement is a multiple of this
    bound = MulticutBound(level.vertices, source, target, weight, seed, deadline)

    def lower() -> int:
        return step * math.ceil(bound.lower * (1 - TOLERANCE) / step)

    def goes_on() -> bool:
        return (is_open or guides) and lower() < search.disagreement * (1 - 3 * TOLERANCE)

    is_open = bound.tighten(search.labels, 0.99 * step)
    with progress("Lower bound", deadline.seconds, "seconds") as advance:
        while goes_on() and not deadline.expired:
            before, was_open = search.disagreement, is_open
            for _ in range(ROUNDS_PER_CYCLE):
                is_open = is_open and bound.tighten(search.labels, 0.99 * step)
            if guides and goes_on() and not deadline.expired:
                if was_open:
                    search.adopt(bound.rounded_labels())
                if was_open or search.cycles % 2:
                    search.follow(reweighted(level, forward, bound.reduced_costs()))
                search.improve()
            if search.disagreement < before:
                search.polish()
            advance(deadline.elapsed)
    return lower(), goes_on()


def reweighted(level: Level, forward: Array, reduced: Array) -> Level:
    """Return `level` with the `reduced` costs of its `forward` arcs. A little of each weight breaks ties."""
    xp = level.device.xp
    weights = xp.empty_like(level.weights)
    backward = xp.flatnonzero(level.tails > level.heads)
    weights[forward] = reduced.astype(np.int64) * 7 // 8 + level.weights[forward] // 8
    weights[backward] = weights[forward][xp.argsort(level.heads[forward], kind="stable")]
    return level._replace(weights=weights)
