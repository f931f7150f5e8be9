"""Brings together the rows of a `Scan` that belong together: those of a partition, or those of a pair."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import CPU, Device

from ..core.arrays import arrow, numbers_of, text_array, whole
from ..core.cells import as_text
from ..core.errors import InputError
from ..core.graph import Origin, SignedGraph
from ..core.many import starts_of
from ..core.messages import progress
from ..core.options.reading import ReadOptions
from ..core.options.splitting import SplitOptions
from ..execution.lazy import Lazy, itself
from ..graphs.logs import Key, Log
from ..graphs.regrouping import check_count, in_runs, regroup
from ..graphs.routing import BUCKET, CELL, Route, Start, batch_in, by_cell, by_pair, checksums_in
from ..graphs.shares import cleaned_share, joined_shares
from ..graphs.surveying import PAIRS_PER_SAMPLE, Reading, stacked_cells
from ..io.packing import facts_of
from ..io.table.keys import ranked_keys
from .scanning import Scan

MOST_CELLS = 2**20  # of all pieces, past which only their sums are kept
MEETINGS = 2  # a shuffle pays if pieces and buckets meet more often than this many times their number
DISTINCT_SHARE = 0.5  # of the rows. With more pairs, sorting the edges back costs more than cleaning all rows


class Buckets:
    """The partitions of a log whose rows stay with an executor. It stands in for `Partitions`.

    Rows are shuffled unless they lie together already, as in Hive folders or a log in order of time.
    """

    def __init__(self, scan: Scan, split: SplitOptions, names_lines: bool, is_in_folders: bool) -> None:
        self._scan, self._checksums = scan, dict[bool, list[str]]()
        reading, samples = scan.reading(split), list[pa.Table]()
        cells = _added_up(reading, scan.surveyed(reading, samples), is_in_folders)
        self.log, starts, files = scan.sample_log(samples)
        if cells is None:
            raise InputError(scan.name, "has no rows to split")
        self._route = _route_of(reading, self.log, files if names_lines else None, scan.device)
        self.log = replace(self.log, keys=_keys_of(scan, split, samples, cells))
        cell, weights = self._regroup(cells)

        runs = in_runs(np.arange(len(weights)), weights)
        counts = np.array([int(max(weights[run[0]], 1)) for run in runs])  # a heavy cell has several buckets
        bucket, count = (np.repeat(each, list(map(len, runs))) for each in (starts_of(counts)[:-1], counts))
        lookup = cells.select([*map(str, range(len(self.log.keys))), "time"])
        for name, values in {CELL: cell, BUCKET: bucket[cell], "buckets": count[cell]}.items():
            lookup = lookup.append_column(name, arrow(values))
        piece = numbers_of(whole(cells["piece"])) if "piece" in cells.column_names else None
        most = np.inf if is_in_folders else MEETINGS * (len(starts) + len(runs))
        if piece is not None and len(np.unique(bucket[cell] << 32 | piece)) <= most:
            self._leave_in_pieces(lookup, starts, cell, piece)
        else:
            self._shuffle(lookup, starts, bucket, count)
        scan.tables = []
        self.checksums()

    def _regroup(self, cells: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """Find the partitions, and merge the runs of `cells` that no partition starts or ends within.

        Returns the merged cell of each, and the size of each merged cell as a share of a bucket.
        """
        rows, time = (numbers_of(whole(cells[name])) for name in ("rows", "time"))
        found = regroup(replace(self.log, source=rows, time=time), self._route.reading.split, CPU, rows)
        bounds, cell = np.unique(np.r_[0, found.first, found.stop, len(rows)]), np.empty(len(rows), np.int32)
        cell[found.order] = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        self._first, self._stop = np.searchsorted(bounds, found.first), np.searchsorted(bounds, found.stop)
        before = starts_of(rows[found.order])[bounds]
        self.keys, self.sizes = found.keys, before[self._stop] - before[self._first]
        return cell, np.diff(before) / self._scan.piece_rows

    def _leave_in_pieces(
        self, lookup: pa.Table, starts: list[Start], cell: np.ndarray, piece: np.ndarray
    ) -> None:
        own = np.searchsorted(piece, np.arange(len(starts) + 1)).tolist()
        self._tables = [
            Lazy(by_cell, self._route, [start], 0, lookup.take(arrow(np.arange(*span))), inputs=[table])
            for start, table, span in zip(starts, self._scan.tables, pairwise(own), strict=True)
        ]
        self._holders, self._held = piece[np.argsort(cell, kind="stable")], starts_of(np.bincount(cell))
        self._homes = np.zeros(len(self), int)

    def _shuffle(self, lookup: pa.Table, starts: list[Start], bucket: np.ndarray, count: np.ndarray) -> None:
        """Each cell fills `count` buckets from `bucket` on."""
        scan, route, groups = self._scan, self._route, _groups(self._scan)
        distinct = route.reading.cell_numbers("", lookup)[1]
        shared = Lazy(itself, lookup.take(arrow(distinct[distinct >= 0])))
        routed = [
            Lazy(by_cell, route, starts[each], at / len(groups), inputs=[shared, *scan.tables[each]])
            for at, each in enumerate(groups)
        ]
        self._tables = scan.executor.shuffle(routed, route.schema, int(bucket[-1] + count[-1]))
        self._held, self._homes = starts_of(count), bucket[self._first]
        self._holders = np.arange(self._held[-1]) + np.repeat(bucket - self._held[:-1], count)

    def __len__(self) -> int:
        return len(self.sizes)

    def runs(self, chosen: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """The `chosen` partitions in runs that weigh about 1, and that need few buckets each."""
        cuts = np.flatnonzero(np.diff(self._homes[chosen])) + 1
        return [
            run
            for each in zip(np.split(chosen, cuts), np.split(weights, cuts), strict=True)
            for run in in_runs(*each)
        ]

    def batch(self, chosen: np.ndarray, options: ReadOptions, row_map: bool) -> Lazy:
        return self._of(batch_in, chosen, options, row_map)

    def checksums(self, of_positions: bool = False) -> list[str]:
        """As those of `Partitions`. The memo has those of the partitions whose files are all as they were."""
        if of_positions in self._checksums:
            return self._checksums[of_positions]
        scan, found, warnings = self._scan, dict[str, str](), dict[str, str]()
        is_kept = scan.memo and not of_positions  # positions change with every file before them
        marks = self._marks() if is_kept else list(map(str, range(len(self))))
        if (key := "checksums") in scan.memo:
            found = dict(zip(*(column.to_pylist() for column in scan.memo[key][0].columns), strict=True))
        unknown = np.flatnonzero([each not in found for each in marks])
        runs = self.runs(unknown, self.sizes[unknown] / scan.piece_rows) if len(unknown) else []
        results = scan.executor.evaluate(self._of(checksums_in, run, of_positions) for run in runs)
        origin = self.log.origin
        with progress("Hashing partitions", len(runs), "buckets") as advance:
            for done, (run, (checksums, own)) in enumerate(zip(runs, results, strict=True), 1):
                found |= zip(map(marks.__getitem__, run.tolist()), checksums, strict=True)
                warnings = {each[:3]: each for each in own.warnings} | warnings  # one of each kind
                origin = replace(origin, mixed_modes=origin.mixed_modes or own.mixed_modes)
                advance(done)
        if not of_positions:
            self.log = replace(
                self.log, origin=replace(origin, warnings=(*origin.warnings, *warnings.values()))
            )
        self._checksums[of_positions] = checksums = [found[each] for each in marks]
        if is_kept and not self.log.origin.mixed_modes:
            scan.memo[key] = [
                pa.Table.from_arrays([text_array(marks), text_array(checksums)], ["mark", "checksum"])
            ]
            scan.memo.save()
        return checksums

    def _holders_of(self, chosen: np.ndarray) -> list[int]:
        spans = zip(
            self._held[self._first[chosen]].tolist(), self._held[self._stop[chosen]].tolist(), strict=True
        )
        return sorted({each for first, stop in spans for each in self._holders[first:stop].tolist()})

    def _of(self, function: Any, chosen: np.ndarray, *arguments: object) -> Lazy:
        inputs = [self._tables[each] for each in self._holders_of(chosen)]
        return Lazy(function, self._route, self._first[chosen], self._stop[chosen], *arguments, inputs=inputs)

    def _marks(self) -> list[str]:
        """For each partition, a hash of all that decides its checksum."""
        keys = zip(
            *(as_text(key.values).take(arrow(key.codes)).to_pylist() for key in self.keys), strict=True
        )
        shared = repr((self._route.reading[1:], self._route.id_type, [key.values.type for key in self.keys]))
        files = (
            [self._scan.marks[at] for at in self._holders_of(each)] for each in np.arange(len(self))[:, None]
        )
        return [
            hashlib.sha256(repr((shared, each)).encode()).hexdigest()[:32]
            for each in zip(keys, files, strict=True)
        ]


def cleaned_in_shares(scan: Scan, device: Device) -> SignedGraph | None:
    """The graph without its rows, cleaned by the workers. None if too few rows repeat for that to pay."""
    reading, samples = scan.reading(SplitOptions()), list[pa.Table]()
    hashes = [numbers_of(whole(each["hash"])) for each in scan.surveyed(reading, samples) if len(each)]
    rows = sum(facts_of(each)["rows"] for each in samples)
    if (
        not rows
        or len(np.unique(np.concatenate([np.empty(0, np.uint64), *hashes]))) * PAIRS_PER_SAMPLE
        > DISTINCT_SHARE * rows
    ):
        return None
    log, starts, _ = scan.sample_log(samples)
    route, count = _route_of(reading, log, None, scan.device), -(-rows // scan.piece_rows)
    routed = [Lazy(by_pair, route, starts[each], count, inputs=scan.tables[each]) for each in _groups(scan)]
    buckets, scan.tables = scan.executor.shuffle(routed, route.schema, count), []
    del routed
    shares = scan.executor.evaluate(Lazy(cleaned_share, route, inputs=[each]) for each in buckets)
    return joined_shares(route, log.origin, list(filter(None, shares)), device)


def _route_of(reading: Reading, log: Log, files: list[tuple[str, str]] | None, device: str) -> Route:
    return Route(reading, Origin(log.origin.name, detected=log.origin.detected), log.ids.type, files, device)


def _groups(scan: Scan) -> list[slice]:
    """Runs of pieces that are large enough to be one input of a shuffle."""
    rows = np.array([each.facts["rows"] for each in scan.pieces])
    return [slice(run[0], run[-1] + 1) for run in in_runs(np.arange(len(rows)), rows / scan.piece_rows)]


def _added_up(reading: Reading, surveys: Iterator[pa.Table], keeps_pieces: bool) -> pa.Table | None:
    """The cells of all pieces, each with its `piece` while they are few. None if there are no rows."""
    tables, most, held = list[pa.Table](), MOST_CELLS, 0
    for piece, cells in enumerate(surveys):
        tables += [cells.append_column("piece", arrow(np.full(len(cells), piece)))] if len(cells) else []
        held += len(cells)
        if held > most and not keeps_pieces:
            every = stacked_cells(tables).select(cells.column_names)
            numbers, rows = reading.cell_numbers("", every)
            sums = np.bincount(numbers, numbers_of(whole(every["rows"]))).astype(np.int64)[rows >= 0]
            tables = [
                every.drop_columns("rows").take(arrow(rows[rows >= 0])).append_column("rows", arrow(sums))
            ]
            held, most = len(sums), max(2 * len(sums), MOST_CELLS)
            check_count(len(sums) * (not reading.split.window))
    return stacked_cells(tables).combine_chunks() if tables else None


def _keys_of(scan: Scan, split: SplitOptions, samples: Sequence[pa.Table], cells: pa.Table) -> list[Key]:
    names = next(facts for facts in map(facts_of, samples) if facts["rows"])["extra_names"]
    own = [names[scan.options.extra_columns.index(key)] if key.isdigit() else key for key in split.keys]
    return [Key(name, *ranked_keys(scan.name, name, cells[str(index)])) for index, name in enumerate(own)]
