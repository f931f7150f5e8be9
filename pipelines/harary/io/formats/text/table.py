"""Reads delimited text whose first row names the columns, keeping every column as text."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa

from ....core.arrays import TEXT, text_array
from ....core.errors import InputError
from ....core.options.reading import ReadOptions
from ...open import InputFile
from .blocks import TextFile
from .records import Record, Syntax, all_records
from .sample import EXCEL_HINT, VISIBLE_SEPARATORS

MAX_BYTES = 1 << 30
ROWS_AT_ONCE = 1024


def read_table(file: InputFile) -> tuple[pa.Table, Sequence[int]]:
    """The table, and the line on which each of its rows starts. The header shows the separator."""
    text = TextFile(file, ReadOptions())
    hint, unquoted = EXCEL_HINT.fullmatch(text.first_line), "".join(text.first_line.split('"')[::2])
    separator = hint[1] if hint else "\t" if "\t" in unquoted else max(VISIBLE_SEPARATORS, key=unquoted.count)
    rows = islice(_rows(text, Syntax(separator, '"', "")), bool(hint), None)
    if (header := next(rows, None)) is None:
        raise InputError(file.name, "the file is empty")
    width, lines = len(header.fields), array("q")
    columns: list[list[pa.Array]] = [[] for _ in header.fields]
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        for line, row, fields, _ in batch:
            if len(fields) > width or (len(fields) < width and row.count(separator) < width - 1):
                raise InputError(
                    file.name, f"this row has {len(fields)} fields, and the header {width}", line
                )
            fields += [""] * (width - len(fields))
            lines.append(line)
        for index, column in enumerate(columns):
            column.append(text_array([row.fields[index].strip() for row in batch]))
    return pa.table([pa.chunked_array(column, TEXT) for column in columns], names=header.fields), lines


def _rows(text: TextFile, syntax: Syntax) -> Iterator[Record]:
    for record in all_records(text, syntax):
        if record.problem:
            raise InputError(text.name, record.problem.partition(";")[0], record.line)  # no flag would help
        if text.file.reached > MAX_BYTES:
            raise InputError(text.name, f"holds over {MAX_BYTES >> 30} GiB of text: save it as Parquet")
        if record.fields:
            yield record
