"""The order of a group as exact text.

A million twins give millions of digits, which `decimal` makes quickly.
"""

import decimal

import numpy as np

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])
SPELT_DIGITS = 15


def product(factors: np.ndarray, halvings: int) -> str:
    terms = [
        EXACT.power(value, count) for value, count in np.c_[np.unique(factors, return_counts=True)].tolist()
    ]
    while len(terms) > 1:
        terms = [*map(EXACT.multiply, terms[::2], terms[1::2]), *terms[len(terms) // 2 * 2 :]]
    return f"{EXACT.divide_int(terms[0] if terms else 1, EXACT.power(2, halvings)):f}"


def in_words(order: str) -> str:
    if len(order) <= SPELT_DIGITS:
        return f"{int(order):,}"
    return f"about {order[0]}.{order[1:3]} times 10^{len(order) - 1}"
