"""Fairness and goodness (Kumar, Spezzano, Subrahmanian and Faloutsos, ICDM 2016), from the rows as read.

Ratings are the weights over the largest magnitude. Each round at least halves the error, so it always
converges.
"""

from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.device import Array, device_of
from harary_kernels.runtime.histograms import count_each

from ...core.columns import Column
from ...core.graph import Rows

TOLERANCE = 1e-10
ROUNDS = 40


def fairness_and_goodness(vertices: int, rows: Rows) -> tuple[Column, Column]:
    xp, kept = device_of(rows.source).xp, select(rows.sign != 0)
    source, target, rating = map(kept.take, rows[:3])
    given, received = count_each(source, vertices), count_each(target, vertices)
    fairness, goodness = xp.ones(vertices), xp.zeros(vertices)

    def mean(end: Array, values: Array, counts: Array) -> Array:
        return xp.bincount(end, values, vertices) / xp.maximum(counts, 1)

    rating = rating / (float(abs(rating).max()) or 1) if kept.count else rating
    for _ in range(ROUNDS if kept.count else 0):
        goodness = mean(target, gather(fairness, source) * rating, received)
        before, fairness = fairness, 1 - mean(source, abs(rating - gather(goodness, target)), given) / 2
        if float(abs(fairness - before).max()) <= TOLERANCE:
            break
    return Column(fairness, valid=given > 0), Column(goodness, valid=received > 0)
