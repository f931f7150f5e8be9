"""From numbered rows to undirected edges: sign map, threshold, zeros, loops, repeated pairs, then weak ties.

Only the rows that repeat a pair take part in merging, so an input without repeats pays almost nothing.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.graph.cleaning import count_repeats, sort_out, weigh
from harary_kernels.graph.merging import merge_weights
from harary_kernels.graph.pairs import first_rows
from harary_kernels.graph.sorting import uses_libcudf
from harary_kernels.runtime.arrays import gather, select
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


def rule_for(options: ReadOptions, format_name: str | None) -> str:
    """The rule for repeated pairs that is in force on an input whose detected format is `format_name`."""
    return options.duplicates or ("sum" if format_name == "multicut" else "mean")


def cleaner_of(source: Array) -> str:
    """What finds the repeated pairs of rows with these sources, and builds their CSR."""
    return "libcudf" if uses_libcudf(source) else "harary"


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
    shift = 0.0 - (options.threshold or 0.0)  # adding 0.0 also turns -0.0 into 0.0
    return Rows(source, target, *weigh(value, shift, SIGN_OF_ZERO[options.zeros]))


def first_of_pairs(vertices: int, rows: Rows, options: ReadOptions) -> Array:
    """For each row, the first that names its pair. A dropped zero poses as a loop, and so names none."""
    target = rows.target
    if options.zeros == "drop":
        target = device_of(target).xp.where(rows.sign, target, rows.source)
    if uses_libcudf(target):
        from harary_kernels.graph.sorting import libcudf

        return libcudf.first_rows(rows.source, target)
    return first_rows(vertices, rows.source, target)


def clean(
    vertices: int,
    rows: Rows,
    options: ReadOptions,
    time: np.ndarray | None = None,
    format_name: str | None = None,
    min_abs: float = 0.0,
) -> tuple[Edges, dict[str, int]]:
    """The edges of `rows`, and counts of the rows that gave none. Raises `OverflowError` for a weight.

    A pair whose merged weight is within `min_abs` of zero is dropped, and the signs of its `rows` become 0.
    """
    rule, first = rule_for(options, format_name), first_of_pairs(vertices, rows, options)
    leads, repeats, fates = sort_out(*rows, first)
    leading, repeated = select(leads), select(repeats).indices()
    first_of_repeated = gather(first, repeated)
    del first, leads, repeats
    if len(repeated) and rule == "error":
        raise RepeatedPairError(int(first_of_repeated[0]), int(repeated[0]))
    if fates["overflows"]:
        raise OverflowError

    merging = Repeats(repeated, leading.ranks(first_of_repeated))
    row_count, conflict = count_repeats(leading.take(rows.sign), merging.edge, gather(rows.sign, repeated))
    if len(repeated) and rule in ("last", "latest", "negative"):
        winner = winning_rows(rows, leading.indices(), merging, options, time)
        edges = Edges._make([*(gather(column, winner) for column in rows), row_count, conflict])
    else:
        edges = Edges._make([*map(leading.take, rows), row_count, conflict])
    if len(repeated) and rule in ("mean", "sum"):
        weight, threshold = gather(rows.weight, repeated), options.threshold or 0.0
        stays = merge_weights(edges, merging.edge, weight, rule == "mean", threshold)
    else:
        stays = ~conflict if rule == "drop" else None
    if min_abs:
        weak = abs(edges.weight) < min_abs
        stays = ~weak if stays is None else stays & ~weak
        rows.sign[leading.spread(weak) | ((rows.source == rows.target) & (abs(rows.weight) < min_abs))] = 0
        rows.sign[repeated[gather(weak, merging.edge)]] = 0
    del row_count
    if stays is not None:
        kept = select(stays)
        for name in Edges._fields:  # in turn, so that only one column is held twice
            edges = edges._replace(**{name: kept.take(getattr(edges, name))})
    return edges, {
        "zero_rows": fates["zeros"],
        "dropped_zeros": fates["dropped_zeros"],
        "loops": fates["loops"],
        "repeated_rows": len(repeated),
        "conflicting_pairs": count_true(conflict),
        "dropped_pairs": leading.count - len(edges.source),
    }


def winning_rows(
    rows: Rows, winner: Array, repeats: Repeats, options: ReadOptions, time: np.ndarray | None
) -> Array:
    """The row that gives each edge its orientation and weight. `winner` starts as each edge's first row."""
    xp, row = device_of(winner).xp, repeats.row
    if options.duplicates == "last":
        xp.maximum.at(winner, repeats.edge, row)
    elif options.duplicates == "latest" and time is not None:  # of equal times, the last row wins
        found, edge, row = to_host(winner), to_host(repeats.edge), to_host(row)
        latest = time[found]
        np.maximum.at(latest, edge, time[row])
        is_latest = time[row] == latest[edge]
        np.maximum.at(found, edge[is_latest], row[is_latest])
        return device_of(winner).put(found)
    elif options.duplicates == "negative":
        overrules = (rows.sign[row] < 0) & (rows.sign[winner[repeats.edge]] > 0)
        winner[repeats.edge[overrules]] = len(rows.sign)
        xp.minimum.at(winner, repeats.edge[overrules], row[overrules])
    return winner
