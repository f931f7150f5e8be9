"""Finds the partitions of a log, and the rows of each."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from threading import Lock

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.device import Device, device_of, to_host

from ..core.arrays import TEXT, arrow, bytes_of, numbers_of, whole
from ..core.errors import UsageError
from ..core.graph import positions_as_read
from ..core.many import starts_of
from ..core.messages import progress, warn
from ..core.options.splitting import SplitOptions
from ..core.slices import over_slices
from .logs import Key, Log
from .numbering import rank_integers
from .windows import Windows

MAX_PARTITIONS = 2_000_000
ROWS_HASHED_AT_ONCE = 2**20
ROWS_LIKE_A_PARTITION = 100  # take as long to hash as a partition takes to start
ROWS_FOR_THREADS = 2000  # with fewer in a partition, hashing threads would only hand the GIL round
HASHERS = 4
WINDOW_KEYS = ("window_start", "window_end")


@dataclass(frozen=True, eq=False)
class Partitions:
    """Partition `p` has the rows `order[first[p] : stop[p]]`, and at least one. Windows may share rows."""

    log: Log
    keys: list[Key]
    order: np.ndarray
    first: np.ndarray
    stop: np.ndarray
    overlap: bool = False  # a partition's rows may be out of the file's order
    positions: pa.ChunkedArray | None = None  # of each row in the input, if the log is only some of that

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.stop - self.first

    def runs(self, chosen: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """The `chosen` partitions in runs that weigh about 1."""
        return in_runs(chosen, weights)

    def positions_of(self, rows: np.ndarray) -> np.ndarray:
        """Where these rows stand among all that were read, bad ones included."""
        if self.positions is None:
            return positions_as_read(rows, self.log.origin.skipped)
        return numbers_of(whole(self.positions))[rows]

    def rows_of(self, partitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of some partitions in turn, each in the file's order, and where each starts."""
        first, stop = self.first[partitions], self.stop[partitions]
        if self.overlap or (first[1:] != stop[:-1]).any():
            spans = (self.order[a:b] for a, b in zip(first.tolist(), stop.tolist(), strict=True))
            rows = np.concatenate([np.sort(each, kind="stable") if self.overlap else each for each in spans])
        else:
            rows = self.order[first[0] : stop[-1]]
        return rows, starts_of(stop - first)

    def checksums(self, of_positions: bool = False) -> list[str]:
        """A checksum for each partition: of its rows' ids, values and times, or of their positions."""
        log, turn = self.log, Lock()

        def checksums_of(partitions: np.ndarray) -> list[str]:
            rows, starts = self.rows_of(partitions)
            if of_positions:
                columns = [(self.positions_of(rows), starts)]
            else:
                *ends, value = map(to_host, log.columns_of(rows))
                columns = [(value, starts), *([] if log.time is None else [(log.time[rows], starts)])]
                for end in ends:
                    columns += _id_columns(log.ids.take(arrow(end)), starts)
            digests = [hashlib.sha256() for _ in partitions]
            with turn if len(rows) < ROWS_FOR_THREADS * len(partitions) else nullcontext():
                for values, bounds in columns:
                    view = values.data
                    for digest, (a, b) in zip(digests, pairwise(bounds.tolist()), strict=True):
                        digest.update(view[a:b])
                return [digest.hexdigest()[:32] for digest in digests]

        shares = in_runs(np.arange(len(self)), (self.sizes + ROWS_LIKE_A_PARTITION) / ROWS_HASHED_AT_ONCE)
        found = list[str]()
        with (
            progress("Hashing partitions", len(self), "partitions") as advance,
            ThreadPoolExecutor(min(HASHERS, pa.cpu_count())) as pool,
        ):
            for checksums in pool.map(device_of(log.source).bound(checksums_of), shares):
                found += checksums
                advance(len(found))
        return found


def in_runs(items: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """`items` cut into runs that weigh about 1. A heavier item is a run of its own."""
    run, heavy = (np.cumsum(weights) - weights).astype(np.int64), weights >= 1
    return np.split(items, np.flatnonzero((np.diff(run) > 0) | heavy[1:] | heavy[:-1]) + 1)


def regroup(log: Log, options: SplitOptions, device: Device, counts: np.ndarray | None = None) -> Partitions:
    """The partitions in order of their keys, and then of time. `counts` says what rows stand for."""
    series, keys = np.zeros(len(log), np.int32), list[Key]()
    for key in log.keys:
        pairs, series = (
            _ranked(series.astype(np.int64) << 32 | key.codes, device)
            if keys
            else (np.arange(len(key.values)), key.codes)
        )
        keys = [
            *(each._replace(codes=each.codes[pairs >> 32]) for each in keys),
            key._replace(codes=pairs & 0xFFFFFFFF),
        ]
        check_count(len(pairs))
    if options.window is None:
        starts = starts_of(np.bincount(series))
        return Partitions(log, keys, _order(series, device), starts[:-1], starts[1:])
    found = _regroup_by_windows(log, series, keys, options, device)
    if counts is None:
        _check_covered(len(log), found.first, found.stop)
    else:
        before = starts_of(counts[found.order])
        _check_covered(int(before[-1]), before[found.first], before[found.stop])
    return found


def check_count(partitions: float) -> None:
    if partitions > MAX_PARTITIONS:
        raise UsageError(
            f"the job would have {partitions:,.0f} partitions or more, and the limit is {MAX_PARTITIONS:,}. "
            "Split by fewer values, or take longer steps."
        )


def _regroup_by_windows(
    log: Log, series: np.ndarray, keys: list[Key], options: SplitOptions, device: Device
) -> Partitions:
    """Rows are sorted by series, and then by the stretch between two bounds of windows that they fall in."""
    assert log.time is not None
    windows = Windows.of(options)
    started, step = _ranked(np.concatenate(over_slices(windows.last_started, log.time)), device)
    pairs = _ranked(series.astype(np.int64) << 32 | step, device)[0]
    owner, last = pairs >> 32, started[pairs & 0xFFFFFFFF]
    is_first = np.r_[True, np.diff(owner) > 0]
    since = np.maximum(last - windows.reach, started[0])
    if options.cumulative:
        owner, since, last = owner[is_first], since[is_first], np.full(is_first.sum(), started[-1])
    else:
        since = np.where(is_first, since, np.maximum(since, np.roll(last, 1) + 1))
    counts = last - since + 1
    check_count(counts.sum(dtype=float))
    numbers = np.arange(counts.sum()) + np.repeat(since - starts_of(counts)[:-1], counts)
    owner, starts, ends = np.repeat(owner, counts), windows.starts(numbers), windows.ends(numbers)
    if options.cumulative:
        starts = np.full_like(starts, windows.starts(started[:1])[0])

    bounds = np.unique(np.r_[starts, ends])
    passed = np.concatenate(over_slices(partial(np.searchsorted, bounds, side="right"), log.time))
    stretch = series.astype(np.int64) << 32 | passed
    order = _order(stretch, device)
    first, stop = (
        np.searchsorted(stretch, owner << 32 | np.searchsorted(bounds, each, side="right"), sorter=order)
        for each in (starts, ends)
    )
    kept = stop > first
    kept[1:] &= ~((owner[1:] == owner[:-1]) & (starts[1:] == starts[:-1]) & (ends[1:] <= ends[:-1]))
    if options.cumulative:  # none after the first that holds every row
        kept &= ends <= ends[ends > log.time.max()].min(initial=ends.max())
    keys = [key._replace(codes=key.codes[owner[kept]]) for key in keys]
    moments = arrow(bounds).cast(pa.timestamp("us", "UTC"))
    for name, each in zip(WINDOW_KEYS, (starts, ends), strict=True):
        keys.append(Key(name, moments, np.searchsorted(bounds, each[kept])))
    return Partitions(
        log, keys, order, first[kept], stop[kept], options.cumulative or options.step is not None
    )


def _check_covered(rows: int, first: np.ndarray, stop: np.ndarray) -> None:
    if not len(first):
        raise UsageError("every row falls between two windows; give a step that is no longer than the window")
    covered = np.maximum(stop - np.maximum(first, np.r_[0, np.maximum.accumulate(stop)[:-1]]), 0).sum()
    if covered < rows:
        warn(f"Rows that fall outside every window, as the step is longer than it: {rows - covered:,}.")


def _ranked(values: np.ndarray, device: Device) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values in order, and each one's position among them."""
    distinct, ranks = rank_integers([device.put(values, np.int64)])
    return numbers_of(distinct), to_host(ranks)


def _order(keys: np.ndarray, device: Device) -> np.ndarray:
    return to_host(sorted_order(device.put(keys, np.int64)))


def _id_columns(ids: pa.Array, starts: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    if pa.types.is_integer(ids.type):
        return [(numbers_of(ids), starts)]
    data, offsets = bytes_of(whole(ids.cast(TEXT)))
    return [(np.diff(offsets), starts), (data, offsets[starts])]
