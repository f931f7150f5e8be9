"""The Numba twin of `merging.cu`, which explains the steps."""

import math
from typing import Any

import numpy as np

from ...runtime.arrays import select
from ...runtime.jit import in_place, lowest_bit
from . import Terms

LIMBS = 66
LIMB_MASK = 2**32 - 1
EPSILON = 2.0**-52
LEAST_HALVED = 2.0**-1021


def flag_changes(edge_weight: np.ndarray, edge: np.ndarray, weight: np.ndarray, averages: bool) -> np.ndarray:
    changes = np.zeros(len(edge_weight), bool)
    changes[edge[weight != (edge_weight[edge] if averages else 0.0)]] = True
    return changes


def merge_terms(
    terms: Terms, edge: np.ndarray, edges: Any, averages: bool, threshold: float, kept: np.ndarray
) -> bool:
    """Two weights of one sign need no limbs: their float sum is rounded once, and halving it is exact."""
    total = np.bincount(terms.pair, terms.weight, len(edge))
    is_plain = ((edges.rows == 2) & ~edges.conflict)[edge] & (abs(total) > LEAST_HALVED) & np.isfinite(total)
    edges.weight[edge[is_plain]] = total[is_plain] / (1 + averages)
    rest = select(~is_plain)
    counted = (terms.weight != 0) & ~is_plain[terms.pair]
    edge, pair, weight = rest.take(edge), rest.ranks(terms.pair[counted]), terms.weight[counted]

    magnitude = np.abs(weight)
    shift = np.maximum(magnitude.view(np.int64) >> 52, 1) - 1
    base, top, largest = np.full(len(edge), LIMBS), np.zeros(len(edge), np.int64), np.zeros(len(edge))
    np.minimum.at(base, pair, shift >> 5)
    np.maximum.at(top, pair, (shift >> 5) + 3)
    np.maximum.at(largest, pair, np.where(weight == np.floor(weight), 0.0, magnitude))
    offsets = np.concatenate([[0], np.cumsum(top - base)])

    integer, sign = magnitude.view(np.int64) - (shift << 52), np.where(weight < 0, -1, 1)
    limbs, own = np.zeros(offsets[-1], np.int64), (offsets[:-1] - base)[pair] + (shift >> 5)
    upper = integer >> (32 - (shift & 31))
    np.add.at(limbs, own, sign * ((integer << (shift & 31)) & LIMB_MASK))
    np.add.at(limbs, own + 1, sign * (upper & LIMB_MASK))
    np.add.at(limbs, own + 2, sign * (upper >> 32))

    rows, merged = edges.rows[edge], np.empty(len(edge))
    _round_sums(limbs, offsets, base, rows if averages else np.ones_like(rows), merged)
    was_rounded = (largest > 0) & edges.conflict[edge] & (averages | (rows > 2))
    rounding = np.where(was_rounded, (largest + threshold) * EPSILON, 0.0)
    edges.weight[edge], edges.sign[edge] = merged, np.where(merged < 0, -1, 1)
    kept[edge] = np.abs(merged) > (rounding if averages else rounding * rows)
    return not np.isfinite(merged).all()


@in_place
def _round_sums(
    limbs: np.ndarray, offsets: np.ndarray, base: np.ndarray, divisor: np.ndarray, merged: np.ndarray
) -> None:
    for pair in range(len(merged)):
        own = limbs[offsets[pair] : offsets[pair + 1]]
        _carry(own, np.int64(1))
        sign = -1 if own[-1] < 0 else 1
        _carry(own, sign)
        merged[pair] = sign * _quotient_of(own, base[pair], divisor[pair])


@in_place
def _carry(limbs: np.ndarray, sign: Any) -> None:
    carried = 0
    for limb in range(len(limbs)):
        total = sign * limbs[limb] + carried
        limbs[limb], carried = total & LIMB_MASK if limb + 1 < len(limbs) else total, total >> 32


@in_place
def _quotient_of(limbs: np.ndarray, base: int, divisor: int) -> float:
    count, lowest = len(limbs), 0
    while lowest < count and not limbs[lowest]:
        lowest += 1
    if lowest == count:
        return 0.0
    position, quotient, remainder = 32 * (base + count + 1), 0, 0
    while quotient < 1 << 53 and position >= 0:
        position -= 8
        bit = position - 32 * base
        limb = min(bit >> 5, count - 1)
        remainder = remainder << 8 | (0 if bit < 0 else limbs[limb] >> (bit - 32 * limb) & 255)
        digit = remainder // divisor if remainder >= divisor else 0
        quotient, remainder = quotient << 8 | digit, remainder - digit * divisor
    inexact = remainder != 0 or 32 * (base + lowest) + lowest_bit(limbs[lowest]) < position
    while quotient >= 1 << 54 or position < -1:
        inexact, quotient, position = inexact or quotient & 1 != 0, quotient >> 1, position + 1
    rounds_up = quotient & 1 != 0 and (inexact or quotient & 2 != 0)
    return math.ldexp(float((quotient >> 1) + rounds_up), position + 1 - 1074)
