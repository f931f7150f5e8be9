"""Sums of float64 values that depend on neither the order of the values nor the device."""

from fractions import Fraction

import numpy as np

from .device import Array, device_of, to_host

FRACTION_BITS = 52
EXPONENTS = 2**11
SMALLEST_POWER = 1074
HALF_BITS = 26


def exact_sum(values: Array) -> Fraction:
    """The sum of the magnitudes of finite values, without rounding.

    Each value is an integer times a power of two. The integers of each power are added in two halves, which
    cannot overflow.
    """
    xp = device_of(values).xp
    bits = xp.abs(values).view(xp.int64)
    shift = xp.maximum(bits >> FRACTION_BITS, 1) - 1
    integer = (bits - (shift << FRACTION_BITS)).view(xp.uint64)
    low, high = xp.zeros((2, EXPONENTS), xp.uint64)
    xp.add.at(low, shift, integer & (2**HALF_BITS - 1))
    xp.add.at(high, shift, integer >> HALF_BITS)
    low, high = to_host(low), to_host(high)
    powers = np.flatnonzero(low | high)
    halves = zip(powers.tolist(), low[powers].tolist(), high[powers].tolist(), strict=True)
    total = sum((lower + (upper << HALF_BITS)) << power for power, lower, upper in halves)
    return Fraction(total, 2**SMALLEST_POWER)
