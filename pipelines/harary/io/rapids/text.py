"""Parses regular text with cuDF: as text first, because its typed parser reads `-0.5` and `+` as 0."""

import csv
from dataclasses import dataclass

import cudf
import cupy as cp
import numpy as np

from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_bytes, count_true

from ...core.arrays import TEXT
from ...core.options.reading import BLANKS
from ..collecting import RowBatch
from ..limits import MAX_COLUMNS, MAX_ID_BYTES
from ..text.block_parser import Parser, first_row_width, parse_with_arrow, screen
from ..text.blocks import SMALL_BLOCK, Block
from ..text.dialect import Dialect
from ..values import ValueReader, Values


@dataclass(frozen=True)
class DeviceText:
    """Whole lines on the GPU. With `ptr` and `size`, cuDF reads them where they are."""

    codes: Array  # uint8
    census: np.ndarray  # how often each of the 256 bytes occurs

    @classmethod
    def of(cls, codes: Array) -> "DeviceText":
        return cls(codes, count_bytes(codes))

    @property
    def ptr(self) -> int:
        return int(self.codes.data.ptr)

    @property
    def size(self) -> int:
        return len(self.codes)

    def count(self, characters: str) -> int:
        return sum(int(self.census[ord(character)]) for character in characters)


def parser_on_this_gpu() -> Parser:
    """A function like `parse_with_arrow` that uses the caller's GPU on whichever thread it runs."""
    gpu = cp.cuda.Device().id

    def parse(block: Block, dialect: Dialect, values: ValueReader) -> RowBatch | None:
        with cp.cuda.Device(gpu):
            return _parse_block(block, dialect, values) or parse_with_arrow(block, dialect, values)

    return parse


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
        columns = [column.str.strip(padding) for column in columns]
    source, target = map(_as_ids, columns[:2])
    parsed = read_values(columns[2], values) if len(columns) == 3 else None
    if source is None or target is None or (parsed and count_true(cp.isnan(parsed.numbers))):
        return None
    return RowBatch(source, target, parsed, range(first_line, first_line + len(source)))


def read_values(texts: cudf.Series, values: ValueReader) -> Values:
    codes, distinct = cudf.factorize(texts)
    return values.read_encoded(distinct.to_arrow().cast(TEXT), codes)


def _parse_block(block: Block, dialect: Dialect, values: ValueReader) -> RowBatch | None:
    data, quote = screen(block, dialect), dialect.syntax.quote.encode()
    if data is None or (quote and quote in data and 2 * quote in data):
        return None
    codes = cp.empty(len(data), cp.uint8)
    codes.set(np.frombuffer(data, np.uint8))
    return parse_with_cudf(DeviceText.of(codes), block.lines.start, dialect, values)


def _read_columns(text: DeviceText, dialect: Dialect) -> list[cudf.Series] | None:
    """The used columns, if all rows have the same fields.

    cuDF ignores surplus fields. But if no row lacks its last field, and the separators are just enough for
    that, then no row has one too many.
    """
    syntax, used, rows = dialect.syntax, dialect.columns.used, text.count("\n")
    last = first_row_width(text.codes[:SMALL_BLOCK].get().tobytes(), syntax) - 1
    if text.count(syntax.separator) != rows * last or not max(used) <= last < (dialect.width or MAX_COLUMNS):
        return None
    filled = range(last + 1) if syntax.separator == BLANKS else [last]  # two blanks enclose no field
    frame = cudf.read_csv(
        text,
        sep=syntax.separator,
        header=None,
        names=[str(index) for index in range(last + 1)],
        usecols=sorted({*used, *filled}),
        dtype=str,
        na_filter=False,
        compression=None,
        quotechar=syntax.quote or '"',
        quoting=csv.QUOTE_MINIMAL if text.count(syntax.quote) else csv.QUOTE_NONE,
    )
    if len(frame) != rows or any(frame[name].null_count for name in frame.columns):
        return None
    if any(frame[str(index)].str.byte_count().min() == 0 for index in filled):
        return None
    return [frame[str(index)] for index in used]


def _as_ids(texts: cudf.Series) -> cudf.Series | None:
    """`texts` as integers if each prints back the same, or as they are; None if one is no id."""
    if texts.str.isinteger().all():
        for integer in ("int64", "uint64"):
            numbers = texts.astype(integer)
            if (numbers.astype(str) == texts).all():
                return numbers
    lengths = texts.str.byte_count()
    return texts if lengths.min() > 0 and lengths.max() <= MAX_ID_BYTES else None
