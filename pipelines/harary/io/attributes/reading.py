"""Reads a table of attributes and checks its ids, before any graph is read."""

from array import array
from collections.abc import Sequence
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import TEXT, text_array
from ...core.errors import InputError
from ...core.options.base import reject_unknown
from ...core.options.reading import ReadOptions
from ...core.paths import Given
from ..edge_list import Place
from ..formats.parquet import whole_table
from ..formats.text.blocks import TextFile
from ..formats.text.records import Syntax, text_records
from ..formats.text.sample import EXCEL_HINT, VISIBLE_SEPARATORS
from ..open import InputFile
from ..source import Source
from ..table.ids import as_integers
from .keys import first_repeat, keys_of, part_column

MAX_TEXT_BYTES = 1 << 30
ROWS_AT_ONCE = 1024
USUAL_KEYS = ("node", "id", "vertex", "node_id", "vertex_id")
NAMES = ("name", "label")
MISSING = r"^(|NA|NaN|nan|N/A|#N/A|NULL|null)$"
# No leading zero, as a postcode has, and no whole number that a float64 would round.
DECIMAL = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+][0-9]{1,2})?$"


def read_attributes(path: Given, key: str | None = None) -> pa.Table:
    """The table at `path` with its ids first, as text: the column `key`, a usual one, or the first."""
    with Source(path) as source:
        (file, (table, lines)), *others = source.each(_read_file)
    if others:
        raise InputError(path, "names several files, and the attributes must be in one")
    table = _named(table, file)
    key = _key_name(table.column_names, key, file)
    ids = _ids(table[key], key, file)
    table = table.drop_columns(key)
    if not table.num_columns:
        raise InputError(file, "has only one column. Separate the ids from the attributes by commas or tabs")
    if lines is not None:
        table = pa.table({name: _typed(name, table[name].combine_chunks()) for name in table.column_names})
    table = table.add_column(0, key, ids)
    _check_ids(table, file, lines)
    return table


def _read_file(file: InputFile) -> tuple[pa.Table, Sequence[int] | None]:
    try:
        return (
            (whole_table(file), None)
            if file.head.startswith(b"PAR1")
            else _read_text(TextFile(file, ReadOptions()))
        )
    except InputError as error:  # the flags that it advises are for the edges
        raise InputError(error.source, error.cause.partition(";")[0], error.line) from None


def _read_text(text: TextFile) -> tuple[pa.Table, Sequence[int]]:
    """Every column as text, and the line on which each row starts. The header shows the separator."""
    hint, unquoted = EXCEL_HINT.fullmatch(text.first_line), "".join(text.first_line.split('"')[::2])
    separator = hint[1] if hint else "\t" if "\t" in unquoted else max(VISIBLE_SEPARATORS, key=unquoted.count)
    rows = islice(text_records(text, Syntax(separator, '"', "")), bool(hint), None)
    if (header := next(rows, None)) is None:
        raise InputError(text.name, "the file is empty")
    width, lines = len(header.fields), array("q")
    columns: list[list[pa.Array]] = [[] for _ in header.fields]
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        if text.file.reached > MAX_TEXT_BYTES:
            raise InputError(text.name, f"holds over {MAX_TEXT_BYTES >> 30} GiB of text: save it as Parquet")
        for line, row, fields, _ in batch:
            if not len(fields) <= width <= row.count(separator) + 1:
                raise InputError(
                    text.name, f"this row has {len(fields)} fields, and the header {width}", line
                )
            fields += [""] * (width - len(fields))
            lines.append(line)
        for index, column in enumerate(columns):
            column.append(text_array([row.fields[index].strip() for row in batch]))
    return pa.table([pa.chunked_array(column, TEXT) for column in columns], names=header.fields), lines


def _named(table: pa.Table, file: str) -> pa.Table:
    """`table` with a name for every column. pandas and R leave that of the first one empty."""
    names = [name.strip() or f"column_{number}" for number, name in enumerate(table.column_names, 1)]
    if repeat := first_repeat(text_array(names)):
        raise InputError(file, f"two columns are named {names[repeat[0]]!r}. Is the header missing?")
    return pa.table(table.columns, pa.schema(map(pa.Field.with_name, table.schema, names)))


def _key_name(names: list[str], key: str | None, file: str) -> str:
    if key is not None:
        reject_unknown([key], names, f"{file}: ", "column")
        return key
    by_lower_name = {name.lower(): name for name in names}
    key = next((by_lower_name[usual] for usual in USUAL_KEYS if usual in by_lower_name), names[0])
    if key.lstrip("-").isdecimal():
        raise InputError(file, f"the first row must name the columns, as in id,name; it starts with {key}")
    return key


def _ids(column: pa.ChunkedArray, key: str, file: str) -> pa.Array:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if not (pa.types.is_integer(kind) or kind in (pa.string(), TEXT, pa.string_view())):
        raise InputError(file, f"the ids in column {key!r} are {kind}; they must be integers or text")
    return column.cast(TEXT).combine_chunks()


def _typed(name: str, texts: pa.Array) -> pa.Array:
    """`texts` as integers or floats if that loses nothing, with null for an empty field."""
    if name.lower() not in NAMES:
        numbers = _null_where(texts, MISSING)
        present = numbers.drop_null()
        if len(present) and as_integers(present) is not None:
            return numbers.cast(pa.int64())
        if pc.all(pc.match_substring_regex(present, DECIMAL)).as_py():
            return numbers.cast(pa.float64())
    return _null_where(texts, "^$").cast(pa.string())


def _null_where(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.if_else(pc.match_substring_regex(texts, pattern), pa.nulls(len(texts), TEXT), texts)


def _check_ids(table: pa.Table, file: str, lines: Sequence[int] | None) -> None:
    def place(row: int) -> Place:
        return Place(file, row + 1, "row") if lines is None else Place(file, lines[row])

    ids = table.column(0).combine_chunks()
    if not len(ids):
        raise InputError(file, "has a header but no rows")
    if len(empty := pc.indices_nonzero(_null_where(ids, "^$").is_null())):
        raise place(empty[0].as_py()).error(f"the id in column {table.column_names[0]!r} is empty")
    if repeat := first_repeat(keys_of(ids, part_column(table))):
        first, again = map(place, repeat)
        cause = f"the id {ids[repeat[1]].as_py()!r} is also on {first.unit} {first.number}"
        raise again.error(f"{cause}. Keep one row for each vertex")
