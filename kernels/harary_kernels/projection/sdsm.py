"""The stochastic degree sequence model (Neal, Domagalski and Sagan, Scientific Reports 11, 2021).

A cell of a 0/1 matrix is 1 with the chance that the bipartite configuration model gives it (Saracco et al.,
Scientific Reports 5, 2015). The columns that two rows share then have a Poisson-binomial law, whose tails are
taken by the refined normal approximation (Hong, CSDA 59, 2013). All this depends only on the sums of the rows
and columns, so it is worked out once for each *kind*, which is a distinct sum. That is little enough for the
host, and so both devices get the same bits.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..runtime.jit import in_place, in_threads, inlined, serial, slices

TOLERANCE = 1e-11  # of an expected sum, relative
MOST_ROUNDS = 100_000
NEVER = 2**31 - 1


class Model(NamedTuple):
    kind: np.ndarray  # of each row
    chances: np.ndarray  # by the kind of column, then of row
    columns: np.ndarray  # float64: how many there are of each kind


def fit_model(row_sums: np.ndarray, column_sums: np.ndarray) -> Model:
    """The chances of the most random matrix whose expected sums are these.

    Where the k fullest rows hold all that the columns can give to k rows, the sums force some cells (Gale and
    Ryser, 1957). Such places cut the matrix into blocks, each of which has a fit with finite odds.
    """
    sums, kind, rows = np.unique(-row_sums.astype(np.int64), return_inverse=True, return_counts=True)
    sums, (heights, columns) = -sums, np.unique(column_sums.astype(np.int64), return_counts=True)
    above, held = np.append(0, np.cumsum(rows)), np.append(0, np.cumsum(rows * sums))
    cuts = np.flatnonzero(np.minimum.outer(above, heights) @ columns == held)
    chances = np.zeros((len(heights), len(sums)))
    for first, stop in pairwise(cuts.tolist()):
        free, full = np.searchsorted(heights, [above[first] + 1, above[stop]]).tolist()
        chances[full:, first:stop] = 1
        if free < full:
            block = [sums[first:stop] - columns[full:].sum(), rows[first:stop]]
            block += [heights[free:full] - above[first], columns[free:full]]
            chances[free:full, first:stop] = _fit(*(each.astype(np.float64) for each in block))
    return Model(kind, chances, columns.astype(np.float64))


def moments_of(model: Model) -> np.ndarray:
    """For each two kinds of row: the mean, variance and third central moment of their shared columns."""
    kinds = model.chances.shape[1]
    moments = np.empty((kinds, kinds, 3))
    work = model.chances.size // 2
    in_threads(lambda kind: _moments(model.chances, model.columns, kind, moments), range(kinds), work // 16)
    return moments


def critical_counts(moments: np.ndarray, significance: float) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `moments`: the most shared columns that are too few, and the fewest too many."""
    few, many = np.empty((2, len(moments)), np.int32)
    parts = slices(len(moments))
    in_threads(
        lambda own: _critical(moments[own], significance, few[own], many[own]), parts, len(few) // len(parts)
    )
    return few, many


def p_values(moments: np.ndarray, line: np.ndarray, kind: np.ndarray, *pairs: np.ndarray) -> np.ndarray:
    """Twice the smaller tail of each pair, given as sources, targets and the columns that they share."""
    found = np.empty(len(pairs[0]))
    parts = slices(len(found))
    in_threads(
        lambda own: _p_values(moments, line, kind, pairs[0][own], pairs[1][own], pairs[2][own], found[own]),
        parts,
        len(found) // len(parts),
    )
    return found


@serial
def _fit(sums: np.ndarray, rows: np.ndarray, heights: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The odds of a cell are a factor of its row times one of its column. Rows and columns step in turn.

    A nearly nested matrix would take thousands of rounds. So the logarithms gain momentum, until a round
    turns against it (O'Donoghue and Candès, FoCM 15, 2015).
    """
    factors, counts = np.append(sums / columns.sum(), heights / rows.sum()), np.append(rows, columns)
    x, y, last, run = factors[: len(sums)], factors[len(sums) :], factors.copy(), 0
    for _ in range(MOST_ROUNDS):
        start, along = factors.copy(), 0.0
        if max(_step(x, sums, y, columns), _step(y, heights, x, rows)) < TOLERANCE:
            break
        for own, factor in enumerate(factors):
            along += counts[own] * math.log(factor / start[own]) * math.log(factor / last[own])
        run = run + 1 if along > 0 else 0
        for own, factor in enumerate(factors):
            factors[own], last[own] = factor * (factor / last[own]) ** (run / (run + 3)), factor
    else:
        raise ArithmeticError("the backbone's null model did not converge")
    chances = np.empty((len(y), len(x)))
    for column in range(len(y)):
        for row in range(len(x)):
            chances[column, row] = x[row] * y[column] / (1 + x[row] * y[column])
    return chances


@in_place
def _step(factors: np.ndarray, wanted: np.ndarray, others: np.ndarray, counts: np.ndarray) -> float:
    """Take Newton's step in a factor that must grow, or else in its inverse: neither can overshoot."""
    error = 0.0
    for own in range(len(factors)):
        expected = variance = 0.0
        for other in range(len(others)):
            odds = factors[own] * others[other]
            against = 1 / (1 + odds)
            expected += counts[other] * odds * against
            variance += counts[other] * odds * against * against
        step = (wanted[own] - expected) / variance
        factors[own] *= 1 + step if step > 0 else 1 / (1 - step)
        error = max(error, abs(wanted[own] - expected) / wanted[own])
    return error


@serial
def _moments(chances: np.ndarray, columns: np.ndarray, kind: int, moments: np.ndarray) -> None:
    later = chances.shape[1] - kind
    mean, variance, third = np.zeros(later), np.zeros(later), np.zeros(later)
    for column in range(len(columns)):
        others, own, count = chances[column, kind:], chances[column, kind], columns[column]
        for other in range(later):
            both = own * others[other]
            mean[other] += count * both
            variance[other] += count * both * (1 - both)
            third[other] += count * both * (1 - both) * (1 - 2 * both)
    for other in range(later):
        for index, moment in enumerate((mean, variance, third)):
            moments[kind, kind + other, index] = moments[kind + other, kind, index] = moment[other]


@inlined
def _p_value(moments: np.ndarray, cell: int, shared: int, side: int) -> float:
    """Twice the chance of at least `shared` columns if `side` is 1, and of at most that many if it is -1."""
    spread = math.sqrt(moments[cell, 1])
    x = side * (shared - side * 0.5 - moments[cell, 0]) / spread
    skew = side * moments[cell, 2] / (6 * moments[cell, 1] * spread)
    density = math.exp(-x * x / 2) / math.sqrt(2 * math.pi)
    return max(math.erfc(x / math.sqrt(2)) - 2 * skew * (1 - x * x) * density, 0.0)


@in_place
def _critical(moments: np.ndarray, significance: float, few: np.ndarray, many: np.ndarray) -> None:
    for cell in range(len(moments)):
        few[cell], many[cell] = -1, NEVER
        for side in range(-1, 2 if moments[cell, 1] > 0 else -1, 2):
            usual = math.floor(moments[cell, 0]) if side > 0 else math.ceil(moments[cell, 0])
            stride = int(math.sqrt(moments[cell, 1])) + 1
            while _p_value(moments, cell, usual + side * stride, side) >= significance:
                usual += side * stride
            while stride > 1:  # the count that is `stride` beyond `usual` is significant
                half = stride // 2
                if _p_value(moments, cell, usual + side * half, side) < significance:
                    stride = half
                else:
                    usual, stride = usual + side * half, stride - half
            (many if side > 0 else few)[cell] = usual + side


@in_place
def _p_values(
    moments: np.ndarray,
    line: np.ndarray,
    kind: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    shared: np.ndarray,
    found: np.ndarray,
) -> None:
    for pair in range(len(found)):
        cell = line[source[pair]] + kind[target[pair]]
        found[pair] = _p_value(moments, cell, shared[pair], 1 if shared[pair] > moments[cell, 0] else -1)
