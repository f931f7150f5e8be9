"""The fast path: blocks so regular that a CSV library splits them exactly as `records.py` would.

The libraries are lenient: they accept stray quotes, and know little or nothing of comments. So a block is
screened first, parsed as text, and checked again. Any doubt returns None, and the caller looks closer.
"""

import re
from collections.abc import Callable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ....core.arrays import TEXT, bytes_of
from ....core.options.reading import BLANKS
from ...limits import MAX_COLUMNS, MAX_ID_BYTES
from ...table.collecting import RowBatch
from ...table.ids import ids_from_text
from ...table.values import ValueReader
from .blocks import BYTE_ORDER_MARK, Block
from .dialect import Dialect
from .encoding import is_utf8
from .records import Syntax

SPACE, LINE_FEED = b" \n"

Parser = Callable[[Block, Dialect, ValueReader], RowBatch | None]


def screen(block: Block, dialect: Dialect) -> bytes | None:
    """The block's bytes with one separator between fields, if it is regular."""
    data, syntax = block.data, dialect.syntax
    if block.lines.start <= dialect.last_heading_line or not _is_plain_text(data):
        return None
    if dialect.header and dialect.columns.sign is None and dialect.header.text.encode() in data:
        return None
    has_quotes = bool(syntax.quote) and syntax.quote.encode() in data
    if syntax.separator == BLANKS and not has_quotes:
        data = _single_spaced(data)
    if syntax.delimiter != syntax.separator:
        if syntax.delimiter.encode() in data:
            return None
        data = data.replace(syntax.separator.encode(), syntax.delimiter.encode())
    needs_grammar = has_quotes or any(mark.encode() in data for mark in syntax.comments)
    if needs_grammar and not _matches(data, _grammar(syntax)):
        return None
    return data


def first_row_width(data: bytes, syntax: Syntax) -> int:
    """The fields in the first line of screened `data`, empty ones included. Both libraries go by these."""
    line = data[: data.find(b"\n")]
    if syntax.quote:
        line = re.sub(f"{syntax.quote}.*?{syntax.quote}".encode(), b"", line)
    return line.count(syntax.delimiter.encode()) + 1


def parse_with_arrow(block: Block, dialect: Dialect, values: ValueReader) -> RowBatch | None:
    data = screen(block, dialect)
    if data is None:
        return None
    width = first_row_width(data, dialect.syntax)
    wanted = [*dialect.columns.used, *dialect.columns.extra]
    if not max(wanted) < width <= MAX_COLUMNS:
        return None
    surplus = range(dialect.width or width, width)
    columns = _read_columns(data, dialect.syntax, width, [*wanted, *surplus])
    if columns is None or len(columns[0]) != len(block.lines):
        return None
    if padding := "".join(
        each for each in " \t" if each != dialect.syntax.separator and each.encode() in data
    ):
        columns = [pc.ascii_trim(column, padding) for column in columns]
    used = len(dialect.columns.used)
    if any(len(bytes_of(column)[0]) for column in columns[len(wanted) :]) or not all(
        map(_are_ids, columns[:2])
    ):
        return None
    parsed = values.read(columns[2]) if used == 3 else None
    if parsed and np.isnan(parsed.numbers).any():
        return None
    source, target = map(ids_from_text, columns[:2])
    return RowBatch(source, target, parsed, block.lines, columns[used : len(wanted)])


def _is_plain_text(data: bytes) -> bool:
    if b"\0" in data:
        return False
    odd = (BYTE_ORDER_MARK.encode(), "\N{NO-BREAK SPACE}".encode())
    return data.isascii() or (is_utf8(data) and not any(each in data for each in odd))


def _single_spaced(data: bytes) -> bytes:
    """`data` with one space for each run of blanks within a line, and none at a line's ends."""
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    is_space = codes == SPACE
    surplus = is_space.copy()
    surplus[1:] &= is_space[:-1] | (codes[:-1] == LINE_FEED)
    if surplus.any():
        codes = codes[~surplus]
    ends_line = (codes[:-1] == SPACE) & (codes[1:] == LINE_FEED)
    return (codes[np.append(~ends_line, True)] if ends_line.any() else codes).tobytes()


@cache
def _grammar(syntax: Syntax) -> str:
    """Lines without comments, whose quotes enclose whole fields that neither start nor end with a blank."""

    def other_than(characters: str) -> str:
        return "[^" + "".join(rf"\x{ord(character):02x}" for character in f"{characters}\n") + "]"

    quote, blanks = syntax.quote, syntax.separator == BLANKS
    inner = other_than(syntax.delimiter + quote + "\t" * blanks)
    start = other_than(syntax.delimiter + quote + " \t" + syntax.comments)
    first = f"{start}{inner}*"
    later = first if blanks else f"{inner}*"
    if quote:
        edge, middle = (f"(?:{other_than(quote + each)}|{quote}{quote})" for each in (" \t", ""))
        quoted = f"{quote}(?:{edge}(?:{middle}*{edge})?)?{quote}"
        first, later = f"(?:{first}|{quoted})", f"(?:{later}|{quoted})"
    return rf"\A(?:{first}(?:\x{ord(syntax.delimiter):02x}{later})*\n)*\z"


def _matches(data: bytes, pattern: str) -> bool:
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)])
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())


def _read_columns(data: bytes, syntax: Syntax, width: int, wanted: list[int]) -> list[pa.Array] | None:
    names = [str(index) for index in range(width)]
    try:
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(delimiter=syntax.delimiter, quote_char=syntax.quote or False),
            csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, TEXT),
                include_columns=[names[index] for index in wanted],
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]


def _are_ids(texts: pa.Array) -> bool:
    lengths = np.diff(bytes_of(texts)[1])
    return bool(lengths.min() > 0 and lengths.max() <= MAX_ID_BYTES)
