"""CSV in which no text can run as a formula.

A spreadsheet runs a cell that starts with = + - or @, quoted or not, so such text gets a leading apostrophe.
One that is set to split at semicolons or tabs starts a cell inside our quotes, so those places get one too.
Text that already has apostrophes there gets one more, so that two ids never become one.
"""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as csv

from ...core.arrays import text_array
from ...core.cells import ROWS_AT_ONCE, as_text, is_number

FULL_WIDTH_SIGNS = "\uff1d\uff0b\uff0d\uff20"
FORMULA_START = rf"""(^|[;\t\r\n])('*[\p{{Z}}\f\v"]*[-=+@{FULL_WIDTH_SIGNS}])"""
NEGATIVE_NUMBER = r"^-(0|[1-9][0-9]*)(\.[0-9]+)?$"


def write_csv(table: pa.Table, path: str | os.PathLike[str]) -> None:
    """Write `table` as UTF-8 CSV. Text is quoted, a null is empty and a list is JSON."""
    with Path(path).open("wb") as sink:
        sink.write(_header(table.column_names))
        for batch in table.to_batches(ROWS_AT_ONCE):
            cells = pa.record_batch([_cells(column) for column in batch.columns], names=table.column_names)
            csv.write_csv(cells, sink, csv.WriteOptions(include_header=False, batch_size=8192))


def _header(names: list[str]) -> bytes:
    texts = _defused(text_array(names)).to_pylist()
    fields = (text if text.isidentifier() else '"' + text.replace('"', '""') + '"' for text in texts)
    return (",".join(fields) + "\n").encode()


def _cells(column: pa.Array) -> pa.Array:
    return column if is_number(column.type) or column.type == pa.bool_() else _defused(as_text(column))


def _defused(texts: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(texts, FORMULA_START)).as_py():
        return texts
    marked = pc.replace_substring_regex(texts, FORMULA_START, r"\1'\2")
    return pc.if_else(pc.match_substring_regex(texts, NEGATIVE_NUMBER), texts, marked)
