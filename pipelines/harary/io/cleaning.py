"""From numbered rows to undirected edges: sign map, threshold, zeros, loops, then repeated pairs.

Only the rows that repeat a pair take part in merging, so an input without repeats pays almost nothing.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.runtime.device import Array, device_of, to_host
from harary_kernels.runtime.histograms import count_true

from ..core.graph import Edges, Rows
from ..core.options.reading import ReadOptions, parse_sign_map

SIGN_OF_ZERO = {"positive": 1, "negative": -1, "drop": 0}


class Repeats(NamedTuple):
    """The rows that name a pair again, in file order."""

    row: Array
    edge: Array  # the pair's index among the edges


class RepeatedPairError(Exception):
    """Raised with the indices of two rows that name one pair, under `duplicates="error"`."""


def apply_sign_map(value: Array, sign_map: str) -> tuple[Array, int]:
    """`value` with the map's numbers replaced, and how many values the map neither names nor explains."""
    replacements = parse_sign_map(sign_map)
    mapped, known = value.copy(), abs(value) == 1
    for key, result in replacements.items():
        if isinstance(key, str):  # words were replaced when they were parsed
            known |= value == result
        else:
            named = value == key
            mapped[named] = result
            known |= named
    return mapped, count_true(~known)


def weigh_rows(source: Array, target: Array, value: Array, options: ReadOptions) -> Rows:
    with np.errstate(over="ignore"):
        weight = value + (0.0 - options.threshold)  # adding 0.0 also turns -0.0 into 0.0
    return Rows(source, target, weight, _signs(weight, options))


def merge_rows(rows: Rows, usable: Array, first: Array, options: ReadOptions) -> tuple[Edges, dict[str, int]]:
    """The edges of the `usable` rows, and counts of their repeats. `first` is each row's pair's first row."""
    xp = device_of(first).xp
    is_first = first == xp.arange(len(first), dtype=xp.int32)
    leads = is_first & usable
    if count_true(leads) == len(leads):
        edges = Edges._make([*rows, xp.ones(len(first), xp.int32), xp.zeros(len(first), bool)])
        return edges, {"repeated_rows": 0, "conflicting_pairs": 0, "dropped_pairs": 0}
    leading, repeated = xp.flatnonzero(leads), xp.flatnonzero(usable & ~is_first)
    if len(repeated) and options.duplicates == "error":
        raise RepeatedPairError(int(first[repeated[0]]), int(repeated[0]))

    repeats = Repeats(repeated, (xp.cumsum(leads, dtype=xp.int32) - 1)[first[repeated]])
    row_count = xp.ones(len(leading), xp.int32)
    xp.add.at(row_count, repeats.edge, xp.int32(1))
    conflict = xp.zeros(len(leading), bool)
    conflict[repeats.edge[rows.sign[repeated] != rows.sign[first[repeated]]]] = True
    winner = _winning_rows(rows, leading, repeats, options)
    edges = Edges._make([*(column[winner] for column in rows), row_count, conflict])

    if options.duplicates == "sum":
        edges = _summed(edges, rows, repeats, options)
    elif options.duplicates == "drop":
        edges = Edges(*(column[~conflict] for column in edges))
    return edges, {
        "repeated_rows": len(repeated),
        "conflicting_pairs": count_true(conflict),
        "dropped_pairs": len(leading) - len(edges.source),
    }


def _signs(weight: Array, options: ReadOptions) -> Array:
    sign = 1 - 2 * (weight < 0).astype(np.int8)
    if options.zeros != "positive":
        sign[weight == 0] = SIGN_OF_ZERO[options.zeros]
    return sign


def _winning_rows(rows: Rows, leading: Array, repeats: Repeats, options: ReadOptions) -> Array:
    """The row that gives each edge its orientation and weight."""
    xp = device_of(leading).xp
    if options.duplicates not in ("last", "negative"):
        return leading
    winner, row = leading.astype(xp.int32), repeats.row.astype(xp.int32)
    if options.duplicates == "last":
        xp.maximum.at(winner, repeats.edge, row)
    else:
        overrules = (rows.sign[row] < 0) & (rows.sign[leading[repeats.edge]] > 0)
        winner[repeats.edge[overrules]] = len(rows.sign)
        xp.minimum.at(winner, repeats.edge[overrules], row[overrules])
    return winner


def _summed(edges: Edges, rows: Rows, repeats: Repeats, options: ReadOptions) -> Edges:
    """`edges` with their repeats' weights added, less the pairs whose nonzero rows cancel."""
    # On the host for both devices: NumPy adds in file order, and a GPU's atomic additions have no order.
    total = to_host(edges.weight)
    with np.errstate(over="ignore", invalid="ignore"):
        np.add.at(total, to_host(repeats.edge), to_host(rows.weight[repeats.row]))
    weight = device_of(edges.weight).put(total)
    has_nonzero_row = weight != 0
    has_nonzero_row[repeats.edge[rows.weight[repeats.row] != 0]] = True
    kept = (weight != 0) | ~has_nonzero_row
    return Edges(*(column[kept] for column in edges._replace(weight=weight, sign=_signs(weight, options))))
