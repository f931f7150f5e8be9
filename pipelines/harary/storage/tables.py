"""Writes a result's tables, each as a file or as a folder of parts. A file is hashed while it is encoded."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple, TypeAlias

from harary_kernels.runtime.device import CPU, GPU, Device, device_of
from harary_kernels.runtime.threads import thread_count

from ..core.columns import Columns, SentIds, is_deferred, row_count, sliced
from ..core.messages import progress
from ..core.paths import Location
from .checksums import MAX_THREADS, GrowingChecksum
from .files import remove_drafts, replacing
from .parquet import write_parquet

PART_ROWS = 2**22
GPU_WRITERS = 4  # threads. Each holds a slice on the device

Entry: TypeAlias = dict[str, Any]
"""What the summary says of a file, or of a table in parts."""

Elsewhere: TypeAlias = Callable[[Sequence[tuple[Columns, Location]]], Iterable[tuple[Location, Entry]]]
"""Has other processes write some of these files, and gives their entries as they come."""


class Layout(NamedTuple):
    """How a job's tables are written."""

    parts: bool = False
    device: Device = CPU  # that encodes long tables, even if they are on the host
    elsewhere: Elsewhere | None = None  # for parts whose rows are still in files


def part_name(number: int) -> str:
    return f"part-{number:06}.parquet"


def files_in(table: str, entry: Entry) -> dict[str, Entry]:
    """The entry of each file of a table in turn, by its path within the output folder."""
    if "parts" not in entry:
        return {f"{table}.parquet": entry}
    return {f"{table}.parquet/{part_name(number)}": each for number, each in enumerate(entry["parts"])}


def has_other_layout(entries: Mapping[str, Entry], parts: bool) -> bool:
    """Whether the tables of these `entries` are files although `parts` are wanted, or the other way round."""
    return any(("parts" in each) != parts for each in entries.values())


def write_tables(tables: Mapping[str, Columns], folder: Location, layout: Layout) -> dict[str, Entry]:
    """Write `NAME.parquet` for each table, and return their entries for the summary."""
    folder.mkdir(exist_ok=True)
    if not layout.parts:
        whole = _write_files({folder / f"{name}.parquet": each for name, each in tables.items()}, layout)
        return {name: whole[folder / f"{name}.parquet"] for name in tables}
    parts: dict[str, dict[Location, Columns]] = {}
    for name, columns in tables.items():
        (own := folder / f"{name}.parquet").mkdir()
        parts[name] = {own / part_name(at): each for at, each in enumerate(sliced(columns, PART_ROWS))}
    written = _write_files({file: each for own in parts.values() for file, each in own.items()}, layout)
    for name in tables if isinstance(folder, Path) else ():
        remove_drafts(Path(str(folder), f"{name}.parquet"))  # of workers that died
    return {
        name: {key: sum(written[file][key] for file in own) for key in ("rows", "bytes")}
        | {"parts": [written[file] for file in own]}
        for name, own in parts.items()
    }


def write_file(
    columns: Columns,
    file: Location,
    device: Device,
    advance: Callable[[float], None] = lambda rows: None,
    sent_ids: SentIds | None = None,
) -> Entry:
    """Write `columns` to `file`, whole or not at all. After each slice, `advance` gets the rows so far."""
    flushes = list[Future[None]]()

    def written(rows: float) -> None:
        advance(rows)
        checksum.update()
        if not flushes or flushes[-1].done():
            flushes.append(helpers.submit(os.fsync, stored.fileno()))

    with replacing(file) as draft, draft.open("wb+") as stored, ThreadPoolExecutor(MAX_THREADS) as helpers:
        checksum = GrowingChecksum(helpers, stored.fileno())
        write_parquet(columns, draft, written, device, sent_ids)
        for flush in flushes:
            flush.result()
        return {"rows": row_count(columns), "bytes": draft.stat().st_size, "checksum": checksum.finish()}


def _write_files(files: Mapping[Location, Columns], layout: Layout) -> dict[Location, Entry]:
    entries, done, ended = dict[Location, Entry](), dict[Location, float](), Event()
    on_gpu = any(device_of(column.values) == GPU for table in files.values() for column in table.values())
    device, sent_ids = GPU if on_gpu else layout.device, SentIds()

    def write(file: Location) -> Entry:
        def written(rows: float) -> None:
            if ended.is_set():
                raise CancelledError
            done[file] = rows
            advance(sum(list(done.values())))

        return write_file(files[file], file, device, written, sent_ids)

    threads = GPU_WRITERS if device == GPU else max(thread_count(), 2)
    total = sum(map(row_count, files.values()))
    with progress("Writing", total, "rows") as advance, ThreadPoolExecutor(threads) as pool:
        if layout.parts and layout.elsewhere:
            sent = [(columns, file) for file, columns in files.items() if is_deferred(columns, all)]
            for file, entry in layout.elsewhere(sent):
                entries[file], done[file] = entry, entry["rows"]
                advance(sum(done.values()))
        left = sorted(files.keys() - entries.keys(), key=lambda file: -row_count(files[file]))
        try:
            return entries | dict(zip(left, pool.map(device.bound(write), left), strict=True))
        finally:
            ended.set()
