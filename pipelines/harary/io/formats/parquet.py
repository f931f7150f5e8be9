"""Parquet: only the columns in use are read. Folders such as `sign=-1/` add a column, as in Hive."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

import pyarrow as pa

from ...core.arrays import text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, Schema
from ..limits import MAX_ROWS, SHORTEST_TEXT_ROW, most_bytes_from
from ..objects.matrices import read_table_matrix
from ..open import InputFile
from ..table.column_names import SOURCES, TARGETS, is_sign_name
from ..table.columns import choose_columns
from ..table.folders import folder_keys
from ..table.ids import ids_from_text
from ..table.typed import SAMPLE_ROWS, read_columns, sample_of, text_bytes, typed_column
from .text.blocks import TextFile


def is_parquet(file: InputFile) -> bool:
    return file.head.startswith(b"PAR1\x15")


def whole_table(file: InputFile) -> pa.Table:
    with _opened(file) as parquet:
        return _read_within_limit(file, parquet, parquet.schema_arrow.names)


def count_rows(file: InputFile) -> int:
    with _opened(file) as parquet:
        return int(parquet.metadata.num_rows)


def group_bounds(file: InputFile, rows: int) -> list[int]:
    """The row groups at which runs of about this many `rows` start, and then their number."""
    with _opened(file) as parquet:
        sizes = [parquet.metadata.row_group(each).num_rows for each in range(parquet.num_row_groups)]
    runs = [start // rows for start in accumulate(sizes, initial=0)]
    return [at for at in range(len(sizes)) if not at or runs[at] > runs[at - 1]] + [len(sizes)]


def detect(text: TextFile, options: ReadOptions) -> Schema | None:
    if options.format == "matrix":
        return None
    with _opened(text.file) as parquet:
        return _survey(text.file, parquet, options)


def reuse(text: TextFile, options: ReadOptions, schema: Schema) -> Schema | None:
    """`read` compares the names, once it has the file open."""
    return schema if is_parquet(text.file) else None


def read(text: TextFile, options: ReadOptions, schema: Schema | None) -> EdgeList:
    if schema is None:
        return read_table_matrix(text.name, whole_table(text.file), options)
    with _opened(text.file) as parquet:
        own, folders = _columns_of(text.file, parquet, options)
        header = [*own, *folders]
        columns = (schema if schema.names == header else _survey(text.file, parquet, options)).columns
        names = [header[index] for index in columns.fetched if index < len(own)]
        are_numbers = all(pa.types.is_primitive(parquet.schema_arrow.field(name).type) for name in names)
        extra = [parquet.schema_arrow.field(header[index]) for index in columns.extra if index < len(own)]
        is_plain = are_numbers and not (text.file.compression or folders or text.groups)
        if options.reader == "cudf" and is_plain and all(_suits_cudf(each, parquet.schema) for each in extra):
            from ..gpu.parquet import read_parquet

            listed = read_parquet(text.file, header, columns, options)
            if listed is not None:
                return replace(
                    listed,
                    extra=[each.cast(field.type) for each, field in zip(listed.extra, extra, strict=True)],
                )
        stored = _read_within_limit(text.file, parquet, names, groups=text.groups)
        before = sum(
            parquet.metadata.row_group(each).num_rows
            for each in range(text.groups.start if text.groups else 0)
        )

    @cache
    def column_at(index: int) -> pa.ChunkedArray:
        name = header[index]
        return pa.repeat(folders[name][0], len(stored)) if name in folders else typed_column(stored, name)

    return read_columns(text.name, header, column_at, columns, options, before)


def _suits_cudf(extra: pa.Field, stored: Any) -> bool:
    """Whether cuDF gives a key or a time the values that Arrow does. It would wrap Spark's INT96 around."""
    is_usual = (
        pa.types.is_integer(extra.type) or pa.types.is_timestamp(extra.type) or extra.type == pa.date32()
    )
    is_int96 = any(each.name == extra.name and each.physical_type == "INT96" for each in stored)
    return is_usual and not is_int96 and b"ARROW:extension:name" not in (extra.metadata or {})


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    from pyarrow import parquet

    try:
        # In nanoseconds, Spark's INT96 times would wrap around before 1677 and after 2262.
        yield parquet.ParquetFile(
            file.anywhere(), page_checksum_verification=True, coerce_int96_timestamp_unit="us"
        )
    except (OSError, UnicodeError, OverflowError, pa.ArrowException) as error:
        raise InputError(file.name, f"is not a whole Parquet file: {str(error).strip()}") from None


def _columns_of(file: InputFile, parquet: Any, options: ReadOptions) -> tuple[list[str], dict[str, pa.Array]]:
    """The file's own columns, and the one value of each that a folder adds as an end or the sign."""
    rows, own = parquet.metadata.num_rows, parquet.schema_arrow.names
    file.check_expansion(rows * SHORTEST_TEXT_ROW, file.stored.size)
    if len(set(own)) < len(own):
        raise InputError(file.name, "has two columns with one name")
    wanted = SOURCES | TARGETS | {name.strip().casefold() for name in (options.columns or "").split(",")}
    return own, {
        key: ids_from_text(text_array([value or ""]))
        for key, value in folder_keys(file).items()
        if key not in own and (key.casefold() in wanted or is_sign_name(key))
    }


def _survey(file: InputFile, parquet: Any, options: ReadOptions) -> Schema:
    own, folders = _columns_of(file, parquet, options)
    flat = [field.name for field in parquet.schema_arrow if not pa.types.is_nested(field.type)]
    head, rows = _read_within_limit(file, parquet, flat, SAMPLE_ROWS), parquet.metadata.num_rows
    sample = [sample_of(head[name]) if name in flat else ["list"] * min(rows, SAMPLE_ROWS) for name in own]
    header, sample = [*own, *folders], [*sample, *map(sample_of, folders.values())]
    return Schema(header, choose_columns(file.name, header, sample, options))


def _read_within_limit(
    file: InputFile, parquet: Any, names: Sequence[str], rows: int | None = None, groups: range | None = None
) -> pa.Table:
    """The first `rows` or all of some row `groups`, in batches too short to pass the limit on expansion.

    A text is stored once however many rows repeat it, but is no longer than the chunk that holds it.
    """
    metadata, schema = parquet.metadata, pa.schema([parquet.schema_arrow.field(name) for name in names])
    groups = groups or range(metadata.num_row_groups)
    wanted, batches, size = rows or sum(metadata.row_group(each).num_rows for each in groups), [], 0
    if wanted > MAX_ROWS:
        raise InputError(file.name, f"has {wanted:,} rows, and the limit is {MAX_ROWS:,}")
    for index in groups if names else ():
        group = metadata.row_group(index)
        chunks = [
            each for each in map(group.column, range(group.num_columns)) if each.path_in_schema in names
        ]
        stored = sum(each.total_uncompressed_size for each in chunks)
        file.check_expansion(stored, file.stored.size)
        if rows is None and all(map(pa.types.is_primitive, schema.types)):
            file.check_expansion(metadata.num_rows * len(names), file.stored.size)
            return parquet.read_row_groups(groups, names)
        longest = sum(each.total_uncompressed_size for each in chunks if "BYTE_ARRAY" in each.physical_type)
        step = min(max(most_bytes_from(file.stored.size) // max(longest, 1), 1), wanted)
        for batch in parquet.iter_batches(max(step, 1), [index], names, use_threads=rows is None):
            size, wanted = size + sum(map(text_bytes, batch.columns)), wanted - len(batch)
            file.check_expansion(size, file.stored.size)
            batches.append(batch)
            if wanted <= 0:
                return pa.Table.from_batches(batches)
    return pa.Table.from_batches(batches) if batches else schema.empty_table()
