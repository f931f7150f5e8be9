"""Follows groups from window to window, and makes the overview's figures that compare across sizes.

Both are derived from the joined tables in every run, and never stored as a step. So they do not depend on the
order in which windows were computed. The result for one series depends on that series alone.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import CPU

from ..core.arrays import NO_VALUE, arrow, filled, text_array, whole
from ..core.columns import Column, Columns, described
from ..core.many import starts_of
from ..graphs.numbering import rank_ids
from ..graphs.series import Series, in_series, window_axis
from .registry import ANALYSES

TRACKS = "tracks"
TRACK_COLUMNS = {
    "node": "The vertex's id, as in the input",
    "part": "0 for a source id, 1 for a target id",
    "analysis": "The analysis whose groups are followed",
    "track": "The vertex's group, under a number that lasts from window to window; null for no group",
    "moved": "Whether its track differs from that in the window before; null if that window lacks it",
}


class Tracks(NamedTuple):
    table: Columns  # without the keys; in order of partition, then of analysis, and then as the nodes
    partitions: np.ndarray  # that of each of its rows
    overview: Columns  # with a row for each partition


def tracked(analyses: Iterable[str]) -> list[str]:
    """Those of `analyses` whose groups get tracks, in the order of their rows."""
    return sorted(name for name in analyses if name in ANALYSES and ANALYSES[name].group_column)


def find_tracks(keys: pa.Table, nodes: Columns, starts: np.ndarray, cumulative: bool) -> Tracks:
    """The tracks of each analysis that has groups in `nodes`. Some window must have rows.

    `keys` has a row for each partition, in any order. `starts` has each one's first row in `nodes`, and then
    their end. A partition without rows, such as a failed one, is passed over.
    """
    names = [name for name in tracked(ANALYSES) if ANALYSES[name].group_column in nodes]
    sizes = np.diff(starts)
    series = in_series(keys, window_axis(cumulative), np.flatnonzero(sizes))
    partition = np.repeat(np.arange(len(keys), dtype=np.int32), sizes)
    window = np.zeros(len(keys), np.int32)
    window[series.order] = np.arange(len(series.order))
    window = window[partition]

    ids, (vertex,) = rank_ids([node := whole(nodes["node"].to_arrow())], CPU)
    part = filled(nodes["part"].to_arrow()) if "part" in nodes else None
    before, after = _in_two_windows(
        2 * vertex.astype(np.int64) + (0 if part is None else part), window, series
    )
    common = np.bincount(partition[after], minlength=len(keys))

    rows = np.empty(len(names) * len(window), np.int64)  # of `nodes`
    analysis, moved = np.empty(len(rows), np.int8), np.full(len(rows), NO_VALUE, np.int8)
    track, overview = np.empty(len(rows), np.int32), Columns()
    for index, name in enumerate(names):
        own = np.arange(len(window)) + (starts[:-1] * (len(names) - 1) + sizes * index)[partition]
        group = filled(nodes[str(ANALYSES[name].group_column)].to_arrow())
        rows[own], analysis[own] = np.arange(len(window)), index
        track[own], has_moved = _followed(group, window, series, before, after)
        moved[own[after]] = has_moved
        overview[f"{name}_stayed_share"] = _share(
            np.bincount(partition[after[~has_moved]], minlength=len(keys)),
            common,
            "Of the vertices that the window before has too, the share that kept their track",
        )
    table = {
        "node": Column(vertex[rows], ids=ids.cast(node.type)),
        **({} if part is None else {"part": part[rows]}),
        "analysis": Column(analysis, ids=text_array(names)),
        "track": Column(track, valid=track != NO_VALUE),
        "moved": Column(moved == 1, valid=moved != NO_VALUE),
    }
    return Tracks(described(table, TRACK_COLUMNS), partition[rows], overview)


def edge_shares(overview: Columns) -> Columns:
    """For each analysis in `overview`, the edges that go against its groups as a share of all."""
    shares = Columns()
    for name in tracked(ANALYSES):
        if (count := f"{name}_{ANALYSES[name].against_figure}") in overview:
            total = filled(overview["edges"].to_arrow())
            description = f"{count} as a share of the edges"
            if f"{name}_rows" in overview:
                rows = filled(overview[f"{name}_rows"].to_arrow())
                total, description = np.where(rows > 0, rows, total), f"{description}, or of {name}_rows"
            share = _share(filled(overview[count].to_arrow()), total, description)
            shares[f"{count.removesuffix('_edges')}_share"] = share
    return shares


def _share(part: np.ndarray, total: np.ndarray, description: str) -> Column:
    return Column(arrow(part / np.maximum(total, 1), total > 0), description)


def _in_two_windows(vertex: np.ndarray, window: np.ndarray, series: Series) -> tuple[np.ndarray, np.ndarray]:
    """The earlier and the later row of each vertex that two consecutive windows of a series have."""
    from harary_kernels.tracking import NO_ROW, earlier_rows

    earlier = earlier_rows(vertex, np.argsort(window, kind="stable"))  # in long runs; rows may pass int32
    before = earlier[after := np.flatnonzero(earlier != NO_ROW)]
    follows = (window[after] - window[before] == 1) & ~series.is_first[window[after]]
    return before[follows], after[follows]


def _followed(
    group: np.ndarray, window: np.ndarray, series: Series, before: np.ndarray, after: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The track of each row, and whether each of the rows `after` has moved.

    The groups of all windows get distinct numbers, so that one call aligns each window with the one before.
    """
    from ..algorithms.alignment import align, numbered_apart

    group, starts = numbered_apart(group, window, len(series.order))
    origin, moved = align(group[before], group[after], starts[-1])
    is_new = origin == NO_VALUE
    origin[is_new] = np.flatnonzero(is_new)
    while ((earlier := origin[origin]) != origin).any():
        origin = earlier
    begun = starts_of(is_new)  # the tracks that have begun before each group
    first_of_series = np.maximum.accumulate(starts[:-1] * series.is_first)
    track = begun[origin] - np.repeat(begun[first_of_series], np.diff(starts))
    return np.append(track, NO_VALUE)[group], moved
