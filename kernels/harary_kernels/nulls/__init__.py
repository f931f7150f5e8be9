"""Null models of the signs.

A batch of samples is a row of bits for each edge (see `bitsets.py`), set if negative.

A sample is a pure function of the seed and its number, and the same on both devices.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ..runtime.bitsets import words_for
from ..runtime.device import Array, Device, device_of

CHANCE_BITS = 31


class NullModel(Protocol):
    def draw(self, seed: int, samples: range) -> Array: ...


class Permutation(NamedTuple):
    """A Feistel network on a grid of `rows` by `columns` that just holds the edges."""

    edges: int
    negative: int
    rows: int
    columns: int
    rounds: int


class Shuffles:
    """An edge is negative if a keyed permutation sends it below the count of negative edges.

    A place beyond the edges is permuted again (Black and Rogaway, CT-RSA 2002). A small grid needs more
    rounds.
    """

    def __init__(self, device: Device, edges: int, negative: int) -> None:
        columns, rounds = (
            math.isqrt(max(edges - 1, 0)) + 1,
            12 if edges < 2**10 else 3 if edges < 2**16 else 2,
        )
        self._device, self._permutation = (
            device,
            Permutation(edges, negative, -(-edges // columns), columns, rounds),
        )

    def draw(self, seed: int, samples: range) -> Array:
        rows = self._device.xp.empty((self._permutation.edges, words_for(len(samples))), np.uint32)
        self._device.twin(__name__).shuffle(self._permutation, self._device.put(_keys(seed, samples)), rows)
        return rows


class Tosses:
    """Each edge is negative by itself, with its uint32 chance out of `2**CHANCE_BITS`."""

    def __init__(self, chances: Array) -> None:
        self._chances = chances

    def draw(self, seed: int, samples: range) -> Array:
        device = device_of(self._chances)
        rows = device.xp.empty((len(self._chances), words_for(len(samples))), np.uint32)
        device.twin(__name__).toss(self._chances, device.put(_keys(seed, samples)), rows)
        return rows


def _keys(seed: int, samples: range) -> np.ndarray:
    """`hashing.draw(seed, sample)`, without Numba."""

    def mixed(words: np.ndarray) -> np.ndarray:
        words = words + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            words = (words ^ words >> np.uint64(shift)) * np.uint64(factor)
        return words

    return mixed(mixed(np.array([seed], np.uint64)) ^ np.arange(samples.start, samples.stop, dtype=np.uint64))
