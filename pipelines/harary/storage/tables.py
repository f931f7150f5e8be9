"""Writes a result's tables side by side. Each is flushed and hashed while it is still being encoded."""

import os
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from harary_kernels.runtime.device import CPU, GPU, device_of

from ..core.columns import Columns, row_count
from ..core.messages import progress
from .checksums import MAX_THREADS, GrowingChecksum
from .parquet import write_parquet


def write_tables(tables: dict[str, Columns], folder: Path) -> dict[str, dict[str, Any]]:
    """Write `NAME.parquet` for each table, and return their entries for the summary."""
    done, ended = dict.fromkeys(tables, 0.0), Event()
    on_gpu = any(device_of(column.values) == GPU for table in tables.values() for column in table.values())

    def write(name: str) -> dict[str, Any]:
        file, flushes = folder / f"{name}.parquet", list[Future[None]]()

        def written(rows: float) -> None:
            if ended.is_set():
                raise CancelledError
            done[name] = rows
            advance(sum(done.values()))
            checksum.update()
            if rows < row_count(tables[name]) and (not flushes or flushes[-1].done()):
                flushes.append(helpers.submit(os.fsync, stored.fileno()))

        with file.open("wb+") as stored, ThreadPoolExecutor(MAX_THREADS) as helpers:
            checksum = GrowingChecksum(helpers, stored.fileno())
            write_parquet(tables[name], file, written)
            flushes.append(helpers.submit(os.fsync, stored.fileno()))
            entry = {
                "rows": row_count(tables[name]),
                "bytes": file.stat().st_size,
                "checksum": checksum.finish(),
            }
            for flush in flushes:
                flush.result()
        return entry

    total = sum(map(row_count, tables.values()))
    with progress("Writing", total, "rows") as advance, ThreadPoolExecutor(max(len(tables), 1)) as pool:
        try:
            return dict(zip(tables, pool.map((GPU if on_gpu else CPU).bound(write), tables), strict=True))
        finally:
            ended.set()
