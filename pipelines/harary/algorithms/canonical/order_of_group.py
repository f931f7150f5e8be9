"""The order of a group as exact text.

A million twins give millions of digits, which `decimal` makes quickly.
"""

import decimal
from functools import reduce

import numpy as np

from ...core.deadline import Deadline

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])
SPELT_DIGITS = 15
FACTORS_IN_TURN = 128  # more are multiplied by halves, so that long numbers meet long ones


def product(factors: np.ndarray, halvings: int, deadline: Deadline) -> str | None:
    """Return the product of `factors`, halved so many times, or None if it is long and time runs out."""

    def multiplied(values: np.ndarray, counts: np.ndarray) -> decimal.Decimal:
        if len(values) <= FACTORS_IN_TURN:
            return reduce(
                EXACT.multiply, map(EXACT.power, values.tolist(), counts.tolist()), decimal.Decimal(1)
            )
        halves = [multiplied(values[start::2], counts[start::2]) for start in (0, 1)]
        deadline.check()
        return EXACT.multiply(*halves)

    try:
        whole = multiplied(*np.unique(factors, return_counts=True))
    except TimeoutError:
        return None
    return f"{EXACT.divide_int(whole, EXACT.power(2, halvings)):f}"


def in_words(order: str) -> str:
    if len(order) <= SPELT_DIGITS:
        return f"{int(order):,}"
    return f"about {order[0]}.{order[1:3]} times 10^{len(order) - 1}"
