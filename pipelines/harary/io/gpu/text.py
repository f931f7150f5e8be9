"""Parses regular text with cuDF: as text first, because its typed parser reads `-0.5` and `+` as 0."""

from dataclasses import dataclass

import cupy as cp
import numpy as np
import pyarrow as pa
import pylibcudf as plc

from harary_kernels.runtime.arrays import extremes
from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_bytes

from ...core.arrays import TEXT, arrow
from ...core.libcudf import as_cupy
from ...core.options.reading import BLANKS
from ..formats.text.block_parser import first_row_width, parse_with_arrow, screen
from ..formats.text.blocks import SMALL_BLOCK, Block
from ..formats.text.dialect import Dialect
from ..limits import MAX_COLUMNS, MAX_ID_BYTES
from ..table.collecting import RowBatch
from ..table.ids import is_integer
from ..table.values import ValueReader, Values
from .copying import DeviceBytes
from .ids import DeviceIds, as_text


@dataclass(frozen=True)
class DeviceText(DeviceBytes):
    """Whole lines on the GPU."""

    census: np.ndarray  # how often each of the 256 bytes occurs

    @classmethod
    def of(cls, codes: Array) -> "DeviceText":
        return cls(codes, count_bytes(codes))

    def count(self, characters: str) -> int:
        return sum(int(self.census[ord(character)]) for character in characters)


def parse_block(block: Block, dialect: Dialect, values: ValueReader) -> RowBatch | None:
    """Like `parse_with_arrow`, to which it leaves what libcudf cannot take."""
    return _parse_block(block, dialect, values) or parse_with_arrow(block, dialect, values)


def parse_with_cudf(
    text: DeviceText, first_line: int, dialect: Dialect, values: ValueReader
) -> RowBatch | None:
    """The rows of `text`, which has no comments and only plain quotes, or None if any is in doubt."""
    columns = _read_columns(text, dialect)
    if columns is None:
        return None
    if padding := "".join(
        blank for blank in " \t" if blank != dialect.syntax.separator and text.count(blank)
    ):
        blanks, both = plc.Scalar.from_py(padding), plc.strings.side_type.SideType.BOTH
        columns = [plc.strings.strip.strip(column, both, blanks) for column in columns]
    used, (source, target) = len(dialect.columns.used), map(_as_ids, columns[:2])
    parsed = read_values(columns[2], values) if used == 3 else None
    if source is None or target is None or (used == 3 and parsed is None):
        return None
    lines = range(first_line, first_line + len(source))
    return RowBatch(source, target, parsed, lines, list(map(_as_extra, columns[used:])))


def read_values(texts: plc.Column, values: ValueReader) -> Values | None:
    """None if one of `texts` is no value."""
    distinct, codes = plc.transform.encode(plc.Table([texts]))
    spellings = distinct.columns()[0].to_arrow().cast(TEXT)
    numbers = values.read_distinct(spellings)
    return None if np.isnan(numbers).any() else values.at_codes(spellings, numbers, as_cupy(codes, np.int32))


def lengths_of(texts: plc.Column) -> tuple[int, int]:
    """The bytes of the shortest text and of the longest."""
    return extremes(as_cupy(plc.strings.attributes.count_bytes(texts), np.int32))


def _parse_block(block: Block, dialect: Dialect, values: ValueReader) -> RowBatch | None:
    data, quote = screen(block, dialect), dialect.syntax.quote.encode()
    if data is None or (quote and quote in data and 2 * quote in data):
        return None
    codes = cp.empty(len(data), cp.uint8)
    codes.set(np.frombuffer(data, np.uint8))
    return parse_with_cudf(DeviceText.of(codes), block.lines.start, dialect, values)


def _read_columns(text: DeviceText, dialect: Dialect) -> list[plc.Column] | None:
    """The used columns and then the extra ones, if all rows have the same fields.

    cuDF ignores surplus fields. But if no row lacks its last field, and the separators are just enough for
    that, then no row has one too many.
    """
    syntax, used, rows = dialect.syntax, (*dialect.columns.used, *dialect.columns.extra), text.count("\n")
    last = first_row_width(text.codes[:SMALL_BLOCK].get().tobytes(), syntax) - 1
    if text.count(syntax.delimiter) != rows * last or not max(used) <= last < (dialect.width or MAX_COLUMNS):
        return None
    filled = range(last + 1) if syntax.separator == BLANKS else [last]  # two blanks enclose no field
    quoting = plc.io.types.QuoteStyle.MINIMAL if text.count(syntax.quote) else plc.io.types.QuoteStyle.NONE
    builder = plc.io.csv.CsvReaderOptions.builder(plc.io.SourceInfo([text])).compression(
        plc.io.types.CompressionType.NONE
    )
    options = builder.na_filter(False).quoting(quoting).quotechar(syntax.quote or '"').build()
    options.set_delimiter(syntax.delimiter)
    options.set_header(-1)
    options.set_names([str(index) for index in range(last + 1)])
    options.set_use_cols_indexes(wanted := sorted({*used, *filled}))
    options.set_dtypes({str(index): plc.DataType(plc.TypeId.STRING) for index in wanted})
    found = dict(zip(wanted, plc.io.csv.read_csv(options).columns, strict=False))
    if len(found) < len(wanted) or any(each.size() != rows or each.null_count() for each in found.values()):
        return None
    return (
        None
        if any(lengths_of(found[index])[0] == 0 for index in filled)
        else [found[index] for index in used]
    )


def _as_ids(texts: plc.Column) -> DeviceIds | None:
    """`texts` as integers if each prints back the same, or as they are; None if one is no id."""
    shortest, longest = lengths_of(texts)
    if shortest == 0 or longest > MAX_ID_BYTES:
        return None
    numbers = _as_integers(texts, np.int64, np.uint64)
    return DeviceIds([texts if numbers is None else numbers])


def _as_extra(texts: plc.Column) -> pa.Array:
    """A key or a time for the host: as integers if each prints back the same, or else as a dictionary."""
    if (numbers := _as_integers(texts, np.int64)) is not None:
        return arrow(numbers)
    distinct, codes = plc.transform.encode(plc.Table([texts]))
    return pa.DictionaryArray.from_arrays(
        arrow(as_cupy(codes, np.int32)), distinct.columns()[0].to_arrow().cast(TEXT)
    )


def _as_integers(texts: plc.Column, *dtypes: type) -> Array | None:
    """`texts` in the first of `dtypes` from which each prints back the same."""
    for dtype in dtypes * is_integer(plc.copying.slice(texts, [0, 1])[0].to_arrow()[0].as_py()):
        kind = plc.DataType(plc.TypeId[np.dtype(dtype).name.upper()])
        numbers = as_cupy(plc.strings.convert.convert_integers.to_integers(texts, kind), dtype)
        if plc.table_equality.tables_equal(plc.Table([as_text(numbers)]), plc.Table([texts])):
            return numbers
    return None
