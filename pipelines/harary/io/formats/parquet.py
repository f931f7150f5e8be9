"""Parquet: only the columns in use are read. Folders such as `sign=-1/` add a column, as in Hive."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from ...core.arrays import text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..column_names import SOURCES, TARGETS, is_sign_name
from ..columns import Columns, choose_columns
from ..edge_list import EdgeList
from ..ids import ids_from_text
from ..limits import MAX_ROWS
from ..streams import InputFile
from ..tabular import SAMPLE_ROWS, read_columns, sample_of
from ..text.blocks import TextFile

SHORTEST_TEXT_ROW = 6  # bytes, as in "1,2,1\n": what a row counts for against the decompression limit


class _Table(NamedTuple):
    header: list[str]
    partition: dict[str, pa.Array]  # one value each
    columns: Columns


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return is_parquet(text.file)


def is_parquet(file: InputFile) -> bool:
    return file.head.startswith((b"PAR1\x15", b"PARE"))


def count_rows(file: InputFile) -> int:
    with _opened(file) as parquet:
        return int(parquet.metadata.num_rows)


def detect(text: TextFile, options: ReadOptions) -> dict[str, Any]:
    with _opened(text.file) as parquet:
        table = _survey(text.file, parquet, options)
    return {"columns": table.columns.described(table.header)}


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    with _opened(text.file) as parquet:
        table = _survey(text.file, parquet, options)
        wanted = [index for index in table.columns if index is not None]
        names = [table.header[index] for index in wanted if table.header[index] not in table.partition]
        if options.reader == "cudf" and not text.file.compression and not table.partition:
            from ..rapids.frames import read_parquet

            listed = read_parquet(text.file, table.header, table.columns, options)
            if listed is not None:
                return listed
        stored = parquet.read(names)

    @cache
    def column_at(index: int) -> pa.ChunkedArray:
        name = table.header[index]
        return pa.repeat(table.partition[name][0], len(stored)) if name in table.partition else stored[name]

    return read_columns(text.name, table.header, column_at, table.columns, options)


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    from pyarrow import parquet

    try:
        yield parquet.ParquetFile(file.anywhere(), page_checksum_verification=True)
    except (OSError, UnicodeError, OverflowError, pa.ArrowException) as error:
        raise InputError(file.name, f"is not a whole Parquet file: {str(error).strip()}") from None


def _survey(file: InputFile, parquet: Any, options: ReadOptions) -> _Table:
    rows, header = parquet.metadata.num_rows, parquet.schema_arrow.names
    if rows > MAX_ROWS:
        raise InputError(file.name, f"has {rows:,} rows, and the limit is {MAX_ROWS:,}")
    file.check_expansion(rows * SHORTEST_TEXT_ROW, file.stored.size)
    if len(set(header)) < len(header):
        raise InputError(file.name, "has two columns with one name")
    head = next(parquet.iter_batches(SAMPLE_ROWS, use_threads=False), None)
    sample = [sample_of(column) for column in head.columns] if head else [[] for _ in header]
    partition = {key: value for key, value in _partition(file, options).items() if key not in header}
    header, sample = [*header, *partition], [*sample, *map(sample_of, partition.values())]
    return _Table(header, partition, choose_columns(file.name, header, sample, options))


def _partition(file: InputFile, options: ReadOptions) -> dict[str, pa.Array]:
    """The `KEY=VALUE` folders above `file` whose keys may be an end or the sign."""
    wanted = SOURCES | TARGETS | {name.strip().casefold() for name in (options.columns or "").split(",")}
    pairs = (folder.split("=", 1) for folder in file.stored.path.parent.parts if "=" in folder[1:])
    return {
        key: ids_from_text(text_array([unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "")]))
        for key, value in pairs
        if key.casefold() in wanted or is_sign_name(key)
    }
