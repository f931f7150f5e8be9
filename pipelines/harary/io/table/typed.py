"""Reads typed columns, from Parquet or a frame, into an `EdgeList`."""

import json
import uuid
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_true

from ...core.arrays import TEXT, arrow, chunks_of, flags_of, numbers_of, text_array, whole
from ...core.errors import InputError, UsageError
from ...core.options.reading import ReadOptions
from ..edge_list import Columns, EdgeList, Schema, excerpt
from .collecting import Collector, RowBatch
from .values import ValueReader, Values

SAMPLE_ROWS = 200
PERIOD = "pandas.period"
EXACT_IN_FLOAT = {2: 2**11, 4: 2**24, 8: 2**53}  # by the float's width in bytes

Problem = tuple[np.ndarray, Callable[[int], str]]
"""A mask of unreadable rows, and the cause for one of them."""


def sample_of(column: pa.Array | pa.ChunkedArray) -> list[str]:
    """A column's first values as text, for choosing columns."""
    try:
        return [text or "" for text in column[:SAMPLE_ROWS].cast(TEXT).to_pylist()]
    except (pa.ArrowException, UnicodeError):
        return [str(column.type)] * min(len(column), SAMPLE_ROWS)


def typed_column(table: pa.Table, key: str | int) -> pa.ChunkedArray:
    """A column of `table`. Read from a file, pandas' periods are bare numbers until pandas restores them."""
    if (table.field(key).metadata or {}).get(b"ARROW:extension:name") != PERIOD.encode():
        return table[key]
    try:
        return pa.chunked_array([pa.array(table.select([key]).to_pandas().reset_index().iloc[:, -1])])
    except ImportError:
        raise UsageError("a column of pandas' periods needs pandas to be read: pip install pandas") from None


def text_bytes(column: pa.Array) -> int:
    """What `column` takes beyond numbers, once its dictionary is written out."""
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return 0 if pa.types.is_primitive(column.type) else int(column.nbytes)
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


def read_columns(
    name: str,
    header: Sequence[str],
    column_at: Callable[[int], pa.ChunkedArray],
    columns: Columns,
    options: ReadOptions,
    rows_before: int = 0,
) -> EdgeList:
    """The edges in the `columns` of a table, or of its later rows. `column_at` fetches a column."""
    columns = _prefer_weight(columns, column_at, options)
    collector = Collector(name, options, Schema(header, columns), "row")
    extra = [plain(column_at(index)) for index in columns.extra]
    used = [plain(column_at(index)) for index in columns.used]
    source, source_problems = _ids(name, "source", used[0])
    target, target_problems = _ids(name, "target", used[1])
    values, problems = _values(name, used[2], collector.values) if len(used) == 3 else (None, [])
    rows = range(rows_before + 1, rows_before + len(source) + 1)
    unreadable = _reject(collector, used, rows, [*source_problems, *target_problems, *problems])
    collector.add_batch(RowBatch(source, target, values, rows, extra), unreadable)
    listed = collector.finish()
    listed.id_type = source.type if source.type == target.type and pa.types.is_integer(source.type) else None
    return listed


def weights_agree(sign: Array, weight: Array) -> bool:
    """Whether the weights' signs are just those of `sign`."""
    return not count_true(1 - 2 * (weight < 0) != sign)


def _prefer_weight(
    columns: Columns, column_at: Callable[[int], pa.ChunkedArray], options: ReadOptions
) -> Columns:
    """Take the weights if the signs only repeat theirs, as in Harary's own tables."""
    if columns.sign is None or columns.unused_weight is None or options.sign_map:
        return columns
    pair = [plain(column_at(index)) for index in (columns.sign, columns.unused_weight)]
    if any(column.null_count or not _is_numeric(column.type) for column in pair):
        return columns
    agrees = weights_agree(*map(numbers_of, pair))
    return columns._replace(sign=columns.unused_weight, unused_weight=None) if agrees else columns


def plain(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`column` in one chunk, without a dictionary, and with text in one type. A period is its start."""
    if getattr(column.type, "extension_name", None) == PERIOD:
        return pa.array(column.to_pandas().dt.start_time)
    if getattr(column.type, "extension_name", None) == "arrow.uuid":
        encoded = whole(column).storage.dictionary_encode()
        texts = text_array([str(uuid.UUID(bytes=each)) for each in encoded.dictionary.to_pylist()])
        return texts.take(encoded.indices)
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_dictionary(column.type):
        column = pa.chunked_array([plain(each.dictionary).take(each.indices) for each in chunks_of(column)])
    is_text = pa.types.is_string(kind) or pa.types.is_string_view(kind) or pa.types.is_null(kind)
    return whole(column.cast(TEXT) if is_text or pa.types.is_decimal(kind) else column)


def _is_numeric(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def _nulls(role: str, column: pa.Array) -> list[Problem]:
    return [(flags_of(column.is_null()), lambda _: f"the {role} is null")] if column.null_count else []


def _ids(name: str, role: str, column: pa.Array) -> tuple[pa.Array, list[Problem]]:
    kind, problems = column.type, _nulls(role, column)
    if pa.types.is_integer(kind):
        return column, problems
    if pa.types.is_floating(kind):
        numbers = numbers_of(column)
        inexact = ~((np.abs(numbers) < EXACT_IN_FLOAT[kind.byte_width]) & (numbers == np.round(numbers)))
        cause = "is not an integer that its float type holds exactly; keep ids as integers or text"
        problems.append((inexact, lambda row: f"the {role} {numbers[row]} {cause}"))
        return arrow(np.where(inexact, 0, numbers).astype(np.int64)), problems
    texts = _as_text(name, role, column, "integers or text", pa.types.is_binary, pa.types.is_large_binary)
    problems.append((numbers_of(pc.binary_length(texts)) == 0, lambda _: f"the {role} is empty"))
    return texts, problems


def _values(name: str, column: pa.Array, reader: ValueReader) -> tuple[Values, list[Problem]]:
    if pa.types.is_boolean(column.type):
        values = Values(np.array(reader.of_flags)[numbers_of(column.cast(pa.uint8())) & 1], {})
    elif _is_numeric(column.type):
        values = Values(numbers_of(column.cast(pa.float64(), safe=False)), {})
    else:
        texts = _as_text(name, "sign", column, "numbers or text")
        values = reader.read(pc.coalesce(texts, text_array([""])[0]))
    no_value = ~np.isfinite(values.numbers), lambda row: reader.why_not(str(column[row].as_py()))
    return values, [*_nulls("sign", column), no_value]


def _as_text(
    name: str, role: str, column: pa.Array, wanted: str, *also: Callable[[pa.DataType], bool]
) -> pa.Array:
    try:
        if column.type == TEXT or any(accepts(column.type) for accepts in also):
            texts = column.cast(TEXT)
            texts.validate(full=True)
            return texts
    except pa.ArrowInvalid:
        raise InputError(name, f"the {role} column holds bytes that are not UTF-8 text") from None
    raise InputError(
        name, f"the {role} column has the type {excerpt(str(column.type))}, not {wanted}; see --columns"
    )


def _reject(
    collector: Collector, columns: list[pa.Array], rows: range, problems: list[Problem]
) -> np.ndarray:
    """Report each row that has a problem, in order, and return their mask."""
    unreadable = np.zeros(len(columns[0]), bool)
    for mask, _ in problems:
        unreadable |= mask
    for row in map(int, np.flatnonzero(unreadable)):
        cause = next(explain(row) for mask, explain in problems if mask[row])
        collector.reject(
            rows[row], cause, json.dumps([column[row].as_py() for column in columns], default=str)
        )
    return unreadable
