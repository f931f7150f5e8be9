"""Anneals two poles toward the largest x'Ax / x'x, over x in {-1, 0, 1}, in several searches at once.

A sweep offers each vertex in turn the better of its two other states. Each search keeps Ax, so an offer takes
no arcs. Members that the smaller pole lacks for its share count in x'x as if they were there, and may also
cost a penalty.
"""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...runtime.device import Array

SCALE = 16
"""Members are counted in these fractions, so that what a pole lacks grows smoothly with the other."""

RATIO_BITS = 32


class Searches(NamedTuple):
    number: int
    ratio: int  # the least size of the smaller pole over the larger, times 2^RATIO_BITS
    signs: Array  # int8 for each arc
    states: Array  # int8, of shape (searches, vertices)
    fields: Array  # int32, of the same shape: Ax
    totals: Array  # int64, of shape (searches, 3): x'Ax, and the members at +1 and at -1


class Sweep(NamedTuple):
    key: np.uint64
    temperatures: Array  # float32 for each search, in units of x'Ax / SCALE
    penalties: (
        Array  # int64 for each search, likewise, for each member that is lacking. If 0, fractions count
    )


def sweep(csr: Csr, searches: Searches, key: int, temperatures: np.ndarray, penalties: np.ndarray) -> None:
    device = csr.device
    own = Sweep(np.uint64(key), device.put(temperatures, np.float32), device.put(penalties, np.int64))
    device.twin(__name__).sweep(csr, searches, own)
