"""The chances that keep each vertex's expected number of negative edges, and nothing else.

By maximum entropy, the odds that an edge is negative are a product of one factor for each end (Hao and
Kovács, Science Advances 10, 2024). Both devices find the same bits: each step is one rounded operation, and
the sums are of whole numbers.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.device import Array, device_of
from . import CHANCE_BITS

TOLERANCE = 1e-3  # of a vertex's expected number of negative edges
MOST_ROUNDS = 2000
MOST_PEELS = 100
UNIT = 2.0**22  # a chance is summed as a multiple of its inverse
MOST_ODDS = 1e100
MOMENTUM_FROM = 4


class Fit(NamedTuple):
    chances: Array
    error: float  # the most by which a vertex's expected number of negative edges is off


def fit_chances(vertices: int, source: Array, target: Array, negative: Array) -> Fit:
    xp = device_of(source).xp
    chances, free = negative.astype(np.float64), _free_edges(vertices, source, target, negative)
    error = 0.0
    if len(free):
        ends, numbers = xp.unique(xp.concatenate([source[free], target[free]]), return_inverse=True)
        numbers = numbers.astype(np.int32)
        chances[free], error = _fit(len(ends), numbers[: len(free)], numbers[len(free) :], chances[free])
    return Fit(xp.rint(chances * 2.0**CHANCE_BITS).astype(np.uint32), error)


def _at_ends(vertices: int, source: Array, target: Array, values: Array) -> Array:
    xp = device_of(source).xp
    return xp.bincount(source, values, vertices) + xp.bincount(target, values, vertices)


def _free_edges(vertices: int, source: Array, target: Array, negative: Array) -> Array:
    """A vertex whose edges have one sign keeps them so in every sample, and that may fix further vertices."""
    xp = device_of(source).xp
    free = xp.arange(len(source))
    for _ in range(MOST_PEELS):
        if not len(free):
            break
        a, b, own = source[free], target[free], negative[free]
        kinds = (_at_ends(vertices, a, b, each.astype(np.float64)) > 0 for each in (own, ~own))
        is_mixed = next(kinds) & next(kinds)
        before, free = len(free), free[is_mixed[a] & is_mixed[b]]
        if len(free) == before:
            break
    return free


def _fit(vertices: int, source: Array, target: Array, negative: Array) -> tuple[Array, float]:
    """Each factor moves by the square root of its error in odds, as both ends move, and with momentum."""
    xp = device_of(source).xp
    degree, wanted = (
        _at_ends(vertices, source, target, each) * UNIT for each in (xp.ones(len(source)), negative)
    )
    odds = xp.maximum(wanted, 1) / xp.maximum(degree - wanted, 1)
    factor, step = xp.sqrt(odds), xp.ones(vertices)
    for done in range(MOST_ROUNDS):
        product = factor[source] * factor[target]
        chances = product / (product + 1)
        expected = _at_ends(vertices, source, target, xp.rint(chances * UNIT))
        if (error := float(abs(expected - wanted).max()) / UNIT) <= TOLERANCE:
            break
        pull = xp.sqrt(odds / (xp.maximum(expected, 1) / xp.maximum(degree - expected, 1)))
        fading = xp.sqrt(xp.sqrt(xp.sqrt(step)))
        step = pull * (step / fading) if done >= MOMENTUM_FROM else pull
        factor = xp.clip(factor * step, 1 / MOST_ODDS, MOST_ODDS)
    return chances, error
