"""The rows of a log between its pieces and its graphs: routed to buckets, and gathered from them.

Routed rows have their final ids, values and times. Each carries its `position` among all rows as read, by
which the order of the input comes back after a shuffle.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.device import CPU

from ..core.arrays import TEXT, arrow, numbers_of, whole
from ..core.devices import worker_device
from ..core.graph import Origin, positions_as_read
from ..core.options.reading import ReadOptions
from ..io.edge_list import EdgeList, Places
from .batches import Batch
from .building import about_ids, number_rows
from .cleaning import apply_sign_map
from .logs import Log
from .regrouping import Partitions
from .surveying import Reading, pair_hashes, stacked_cells

CELL, POSITION, BUCKET = "cell", "position", "bucket"


class Start(NamedTuple):
    """What comes before a piece."""

    line: int  # in its file
    position: int
    file: int  # among those of the input


class Route(NamedTuple):
    """What all routed rows of an input share."""

    reading: Reading
    origin: Origin  # with only its name and what was detected
    id_type: pa.DataType
    files: list[tuple[str, str]] | None  # as in `Places`, if rows carry their places for an error to name
    device: str  # as it was asked for

    @property
    def schema(self) -> pa.Schema:
        ends = self.id_type if pa.types.is_integer(self.id_type) else TEXT
        types = {"source": ends, "target": ends, "value": pa.float64(), POSITION: pa.int64()}
        types |= {"time": pa.int64()} if self.reading.options.time else {}
        types |= {"file": pa.int32(), "line": pa.int64()} if self.files else {}
        types |= {CELL: pa.int32()} if self.reading.split.by or self.reading.split.window else {}
        return pa.schema(types | {BUCKET: pa.int32()})


def by_cell(
    route: Route, starts: Sequence[Start], share: float, cells: pa.Table, *pieces: pa.Table
) -> pa.Table:
    """The rows of some `pieces`, sorted by cell. This `share` of the log comes before them.

    `cells` gives each its `cell`, its first `bucket`, and the number of `buckets` that its rows fill in turn.
    """
    tables = []
    for start, piece in zip(starts, pieces, strict=True):
        listed, time = route.reading.rows_of(piece, start.line)
        if not len(listed):
            continue
        numbers, rows = route.reading.cell_numbers("", own := route.reading.cell_columns(listed, time))
        both = route.reading.cell_numbers("", stacked_cells([own.take(arrow(np.maximum(rows, 0))), cells]))[0]
        place = np.empty(len(both), np.int64)
        place[both[len(rows) :]] = np.arange(len(cells))
        cell, first, count = (
            numbers_of(whole(cells[name]))[place[both[: len(rows)]]] for name in (CELL, BUCKET, "buckets")
        )
        found = {CELL: cell[numbers], BUCKET: (first + count * share).astype(np.int32)[numbers]}
        tables.append(_routed(route, start, listed, time, found))
    return sorted_by(CELL, pa.concat_tables(tables or [route.schema.empty_table()]))


def by_pair(route: Route, starts: Sequence[Start], count: int, *pieces: pa.Table) -> pa.Table:
    """The rows of some `pieces`, with all that name one pair in the same of `count` buckets."""
    tables = [route.schema.empty_table()]
    for start, piece in zip(starts, pieces, strict=True):
        listed, time = route.reading.rows_of(piece, start.line)
        if len(listed):
            ends = (end.cast(route.schema.field("source").type) for end in (listed.source, listed.target))
            found = {BUCKET: (pair_hashes(*ends) % count).astype(np.int32)}
            tables.append(_routed(route, start, listed, time, found))
    return pa.concat_tables(tables)


def _routed(
    route: Route, start: Start, listed: EdgeList, time: np.ndarray | None, found: dict[str, np.ndarray]
) -> pa.Table:
    value, sign_map = (
        np.ones(len(listed)) if listed.value is None else listed.value,
        route.reading.options.sign_map,
    )
    columns = found | {
        "source": listed.source,
        "target": listed.target,
        "value": apply_sign_map(value, sign_map)[0] if sign_map else value,
        POSITION: start.position + positions_as_read(np.arange(len(listed)), listed.skipped),
        "time": time,
    }
    if route.files:
        file, line = listed.places("").columns
        columns |= {"file": file + start.file, "line": line}
    return pa.Table.from_arrays(
        [arrow(columns[each.name]).cast(each.type) for each in route.schema], schema=route.schema
    )


def sorted_by(column: str, rows: pa.Table) -> pa.Table:
    """`rows` in the stable order of their cells or buckets."""
    key = numbers_of(whole(rows[column]))
    return rows if (key[1:] >= key[:-1]).all() else rows.take(arrow(sorted_order(key)))


def log_of(route: Route, rows: pa.Table) -> Log:
    """Routed `rows` as a log of their own, on the worker's device."""
    options, origin, device = route.reading.options, route.origin, worker_device(route.device)
    listed = EdgeList(rows["source"], rows["target"], None, bipartite=origin.detected["bipartite"])
    with device.pooled():
        ids, part, source, target = number_rows(
            origin.name, listed, options.model_copy(update={"reader": "arrow"}), device
        )
    value, time, file, line = (
        numbers_of(whole(rows[name])) if name in rows.column_names else None
        for name in ("value", "time", "file", "line")
    )
    places = Places(route.files, [(file, line)]) if route.files else None
    return Log(
        ids.cast(route.id_type), part, source, target, device.put(value), time, [], origin, options, places
    )


def gathered(route: Route, first: np.ndarray, stop: np.ndarray, buckets: Sequence[pa.Table]) -> Partitions:
    """The partitions that have the cells from `first` to `stop`. The `buckets` are in the input's order."""
    is_apart = np.flatnonzero(first[1:] > np.maximum.accumulate(stop)[:-1]) + 1
    spans = np.array([first[np.r_[0, is_apart]], np.maximum.reduceat(stop, np.r_[0, is_apart])], np.int32)
    rows = pa.concat_tables(
        bucket[a:b]
        for each in buckets
        for bucket in map(pa.Table.from_batches, zip(each.to_batches()))
        for a, b in np.searchsorted(numbers_of(whole(bucket[CELL])), spans).T.tolist()
        if a < b
    )
    if overlap := bool((stop - first > 1).any()):
        rows = rows.take(arrow(np.argsort(numbers_of(whole(rows[POSITION])), kind="stable")))
    log, cell = log_of(route, rows), numbers_of(whole(rows[CELL]))
    order = sorted_order(cell)
    first, stop = (np.searchsorted(cell, each.astype(np.int32), sorter=order) for each in (first, stop))
    return Partitions(log, [], order, first, stop, overlap, rows[POSITION])


def checksums_in(
    route: Route, first: np.ndarray, stop: np.ndarray, of_positions: bool, *buckets: pa.Table
) -> tuple[list[str], Origin]:
    """The checksums of some partitions, and an origin with the warnings about their ids."""
    log = (partitions := gathered(route, first, stop, buckets)).log
    return partitions.checksums(of_positions), about_ids(
        log.origin, log.ids, log.source, log.target, log.options
    )


def batch_in(
    route: Route, first: np.ndarray, stop: np.ndarray, options: ReadOptions, row_map: bool, *buckets: pa.Table
) -> Batch:
    """The batch of some partitions, on the host. A single one may be very large, and is not copied."""
    partitions = gathered(route, first, stop, buckets)
    if len(partitions) > 1:
        return Batch.of(partitions, np.arange(len(partitions)), options, row_map).to(CPU)
    log, positions = (
        replace(partitions.log, options=options).to(CPU),
        partitions.positions_of(np.arange(len(partitions.log))) if row_map else None,
    )
    return Batch(log, np.array([0, len(log)]), np.array([0, len(log.ids)]), positions)
