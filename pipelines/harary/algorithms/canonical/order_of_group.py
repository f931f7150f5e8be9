"""The order of a group as exact text.

A million twins give millions of digits, which `decimal` makes quickly.
"""

import decimal
import math
from functools import reduce

import numpy as np

from ...core.deadline import Deadline

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])
SPELT_DIGITS = 15
FACTORS_IN_TURN = 128  # more are multiplied by halves, so that long numbers meet long ones


def product(factors: np.ndarray, halvings: int, deadline: Deadline) -> str | None:
    """Return the product of `factors`, halved so many times, or None if it is long and time runs out.

    All primes are raised to their powers together, by squaring, so only the last few numbers are long.
    """

    def multiplied(values: list[int]) -> decimal.Decimal:
        if len(values) <= FACTORS_IN_TURN:
            return reduce(EXACT.multiply, values, decimal.Decimal(1))
        return EXACT.multiply(multiplied(values[::2]), multiplied(values[1::2]))

    exponents, whole = _prime_exponents(factors), decimal.Decimal(1)
    exponents[2] -= halvings
    primes = exponents.nonzero()[0]
    for bit in reversed(range(int(exponents.max()).bit_length())):
        if len(primes) > FACTORS_IN_TURN and deadline.expired:
            return None
        chosen = primes[exponents[primes] >> bit & 1 == 1]
        whole = EXACT.multiply(EXACT.multiply(whole, whole), multiplied(chosen.tolist()))
    return f"{whole:f}"


def _prime_exponents(factors: np.ndarray) -> np.ndarray:
    """For each prime, how often it divides the product of `factors`, which are above 1. Others have 0."""
    counts = np.bincount(factors, minlength=3)
    for divisor in range(2, math.isqrt(len(counts)) + 1):
        while (multiples := counts[divisor**2 :: divisor].copy()).any():
            counts[divisor**2 :: divisor] = 0
            counts[divisor : divisor + len(multiples)] += multiples
            counts[divisor] += multiples.sum()
    return counts


def in_words(order: str) -> str:
    if len(order) <= SPELT_DIGITS:
        return f"{int(order):,}"
    return f"about {order[0]}.{order[1:3]} times 10^{len(order) - 1}"
