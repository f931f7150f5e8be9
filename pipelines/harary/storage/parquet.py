"""Writes Parquet a slice at a time: with libcudf for a long table on the GPU, and otherwise with pyarrow."""

import base64
import io
import re
import sys
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harary_kernels.runtime.device import CPU, GPU, Device

from ..core.columns import Columns, SentIds, from_arrow, loaded, row_count, schema_of, sliced, to_arrow
from ..core.devices import import_problem
from ..core.paths import Location, files_below

ROW_GROUP = 2**20
GPU_SLICE = 2**23
ROWS_FOR_LIBCUDF = 2**20  # pyarrow writes about this many in the time that libcudf takes to load
MARK = {"written_by": "harary"}
# Ids seldom repeat enough within a row group to repay a dictionary; shares and signs do.
SELDOM_REPEATED = ("node", "source", "target", "mate", "tree")
_PART = r"part-[0-9]{6,}\.parquet|\..*"
_SUIT_LIBCUDF = (
    pa.types.is_integer,
    pa.types.is_float64,
    pa.types.is_boolean,
    pa.types.is_string,
    pa.types.is_large_string,
    pa.timestamp("us", "UTC").equals,
)


def write_parquet(
    table: Columns | pa.Table,
    path: Path,
    advance: Callable[[float], None] = lambda rows: None,
    device: Device = CPU,
    sent_ids: SentIds | None = None,
) -> None:
    """After each slice, `advance` gets the number of rows so far. A GPU as `device` encodes a long table.

    Files that share `sent_ids` send a graph's ids to the GPU once for all of them.
    """
    columns = from_arrow(table) if isinstance(table, pa.Table) else table
    schema = schema_of(columns).with_metadata(MARK)
    if device == GPU and _suits_libcudf(columns, schema):
        with _Sink(path.open("wb", buffering=0)) as sink:
            return _write_with_libcudf(columns, schema, sink, advance, {} if sent_ids is None else sent_ids)
    packed = _bit_packed(schema)
    encodings = {
        "use_dictionary": [name for name in columns if name not in SELDOM_REPEATED],
        "column_encoding": dict.fromkeys(packed, "DELTA_BINARY_PACKED"),
    }
    with path.open("wb") as file, pq.ParquetWriter(file, schema, **encodings) as writer:
        for rows in _slices(columns, ROW_GROUP, advance):
            writer.write_table(to_arrow(rows), ROW_GROUP)
    return None


def written_by_harary(path: Location) -> bool:
    """Whether `path` is a Parquet file from `write_parquet`, or a folder that holds only such parts."""
    try:
        if path.is_dir():
            return not foreign_files(path) and any(map(written_by_harary, path.glob("*.parquet")))
        with path.open("rb") as file:
            return (pq.read_metadata(file).metadata or {}).get(b"written_by") == b"harary"
    except (OSError, pa.ArrowException):
        return False


def foreign_files(table: Location) -> list[Location]:
    """The files in a table's folder that are neither named like its parts nor hidden."""
    found = files_below(table) if table.is_dir() else []
    return [each for each in found if each.parent != table or not re.fullmatch(_PART, each.name)]


def _bit_packed(schema: pa.Schema) -> list[str]:
    """The columns of integer ids. Their differences take fewer bytes than Snappy leaves, and less time."""
    return [
        field.name
        for field in schema
        if field.name in SELDOM_REPEATED and field.type in (pa.int32(), pa.int64())
    ]


def _slices(columns: Columns, rows: int, advance: Callable[[float], None]) -> Iterator[Columns]:
    for number, each in enumerate(loaded(sliced(columns, rows)), 1):
        yield each
        advance(min(number * rows, row_count(columns)))


def _suits_libcudf(columns: Columns, schema: pa.Schema) -> bool:
    return (
        row_count(columns) > (ROWS_FOR_LIBCUDF // 16 if "pylibcudf" in sys.modules else ROWS_FOR_LIBCUDF)
        and all(any(suits(kind) for suits in _SUIT_LIBCUDF) for kind in schema.types)
        and not import_problem("pylibcudf")
    )


class _Sink(io.BufferedWriter):
    """A file for libcudf, which ignores a write that fails. Given a path, it would bypass the page cache, so
    that encoding waits for the disk and the checksum reads from it.
    """

    error: Exception | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except Exception as error:
            self.error = error
            return 0

    def check(self) -> None:
        if self.error:
            raise self.error


def _write_with_libcudf(
    columns: Columns, schema: pa.Schema, sink: _Sink, advance: Callable[[float], None], sent_ids: SentIds
) -> None:
    """The Arrow schema goes into the footer, so that readers find the same types and descriptions."""
    import pylibcudf as plc

    from harary_kernels.runtime.gpu_memory import release_idle

    from ..core.libcudf import upload

    release_idle()
    tables = (
        plc.Table([upload(column, sent_ids) for column in rows.values()])
        for rows in _slices(columns, GPU_SLICE, advance)
    )
    first = next(tables)
    metadata = plc.io.types.TableInputMetadata(first)
    for name, each in zip(columns, metadata.column_metadata, strict=True):
        each.set_name(name).set_nullability(True)
        if name in _bit_packed(schema):
            each.set_encoding(plc.io.types.ColumnEncoding.DELTA_BINARY_PACKED)
        elif name in SELDOM_REPEATED:
            each.set_encoding(plc.io.types.ColumnEncoding.PLAIN)
    target = plc.io.SinkInfo([sink])  # which must outlive the writing
    options = (
        plc.io.parquet.ChunkedParquetWriterOptions.builder(target)
        .metadata(metadata)
        .key_value_metadata([MARK | {"ARROW:schema": base64.b64encode(schema.serialize()).decode()}])
        .compression(plc.io.types.CompressionType.SNAPPY)
        .row_group_size_rows(ROW_GROUP)
    )
    writer = plc.io.parquet.ChunkedParquetWriter.from_options(options.build())
    try:
        for table in chain([first], tables):
            writer.write(table)
            sink.check()
    finally:
        writer.close([])
    sink.check()
