"""Reads a CSV or TSV file as text, and remembers the line of each row."""

import codecs
import csv
import io
from array import array
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from ...core.arrays import text_array
from ...core.errors import InputError
from ..ids import TEXT
from ..streams import InputFile

SEPARATORS = "\t,;|"
ROWS_AT_ONCE = 1024
BYTES_AT_ONCE = 1 << 24
MAX_BYTES = 1 << 30


def read_delimited(file: InputFile) -> tuple[pa.Table, "array[int]"]:
    """The file's columns under the names in its first row, and the line on which each row starts."""
    rows = _rows(file.name, _decoded(file))
    _, names = next(rows, (0, []))
    if not names:
        raise InputError(file.name, "the file is empty")
    lines = array("q")
    chunks: list[list[pa.Array]] = [[] for _ in names]
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        for line, fields in batch:
            if len(fields) < len(names) or any(fields[len(names) :]):
                raise InputError(
                    file.name, f"this row has {len(fields)} fields, and the header {len(names)}", line
                )
            lines.append(line)
        for index, column in enumerate(chunks):
            column.append(text_array([fields[index].strip() for _, fields in batch]))
    return pa.table([pa.chunked_array(column, TEXT) for column in chunks], names=names), lines


def _decoded(file: InputFile) -> str:
    data = bytearray()
    for chunk in file.chunks(BYTES_AT_ONCE):
        data += chunk
        if len(data) > MAX_BYTES:
            raise InputError(file.name, f"holds over {MAX_BYTES >> 30} GiB of text: save it as Parquet")
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(file.name, "this is not UTF-8 text: save the table as CSV UTF-8", line) from None


def _rows(source: str, text: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with its first line."""
    file = io.StringIO(text, newline="")
    header = next((line for line in file if line.strip()), "")
    declared = header.startswith("sep=") and len(header.rstrip("\r\n")) == len("sep=;")  # Excel's hint
    separator = header[len("sep=")] if declared else _separator_of(header)
    file.seek(0)
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for fields in islice(reader, declared, None):
            if "".join(fields).strip():
                yield max(line, 1 + declared), fields
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            source, f"a quote is misplaced or never closed, or a field is too long ({error})", line
        ) from None


def _separator_of(header: str) -> str:
    unquoted = "".join(header.split('"')[::2])
    return "\t" if "\t" in unquoted else max(SEPARATORS, key=unquoted.count)
