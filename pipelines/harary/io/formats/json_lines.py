"""JSON Lines: an object, or an array, for each edge. Numbers stay text until they are validated."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import ROLES, Columns, EdgeList, Schema, excerpt
from ..table.collecting import Collector
from ..table.column_names import is_sign_name
from ..table.columns import choose_columns
from .text.blocks import TextFile
from .text.records import text_problem
from .text.sample import SAMPLE_LINES

Row: TypeAlias = dict[Any, Any]  # by key, or by position

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return bool(re.match(r'\{\s*("|$)|\[\s*(\{|\[|$)|\[\s*("[^"]*+"|-?[0-9]++)\s*,.*\]$', text.first_line))


def reuse(text: TextFile, options: ReadOptions, schema: Schema) -> Schema | None:
    first = next(_rows(text), (0, "", ""))[2] if recognises(text, options) else ""
    return schema if isinstance(first, dict) and list(first) == schema.names else None


def read(text: TextFile, options: ReadOptions, schema: Schema) -> EdgeList:
    names, columns = schema
    keys = [names[index] if names else index for index in columns.used]
    extra = [names[index] if names else index for index in columns.extra]
    collector = Collector(text.name, options, schema)
    for number, line, row in _rows(text):
        if isinstance(row, str):
            collector.reject(number, row, line)
            continue
        fields = [_as_text(row.get(key)) for key in keys]
        if None in fields:
            role = ROLES[fields.index(None)]
            collector.reject(number, f"the {role} is missing, null or not a plain value", line)
        elif (
            len(keys) == 2
            and not options.columns
            and _has_sign({k: v for k, v in row.items() if k not in extra})
        ):
            collector.reject(number, "the row has a sign, and the first rows have none; see --columns", line)
        elif any(isinstance(row.get(key), list | dict) for key in extra):
            collector.reject(number, "a value for --by or --time is not a plain value", line)
        else:
            others = [_as_text(row.get(key)) or "" for key in extra]
            collector.add_row(number, fields[0] or "", fields[1] or "", fields[-1] or "", line, others)
    return collector.finish()


def _rows(text: TextFile) -> Iterator[tuple[int, str, Row | str]]:
    """Each line's number, its text, and its row or else why it is none."""
    for number, line in text.filled_lines():
        try:
            row = text_problem(line) or _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            row = f"the line is not JSON ({getattr(error, 'msg', 'nested too deeply')})"
        else:
            if line[0] not in "[{":
                row = f"{excerpt(line)} is neither an object nor an array"
        yield number, line, dict(enumerate(row)) if isinstance(row, list) else row


def detect(text: TextFile, options: ReadOptions) -> Schema:
    first = list(islice(_rows(text), SAMPLE_LINES))
    rows = [row for _, _, row in first if isinstance(row, dict)]
    if not first:
        return Schema(None, Columns(0, 1, 2))
    if sum(_as_text(value) is not None for row in rows for value in row.values()) < 2 or first[0][1] in "[{":
        cause = "is not JSON Lines, which has one whole object or array for each edge on a line of its own"
        raise InputError(text.name, cause, first[0][0])
    is_named = any(isinstance(key, str) for key in rows[0])
    keys = [
        key for key in dict.fromkeys(key for row in rows for key in row) if isinstance(key, str) == is_named
    ]
    sample = [[_as_text(row.get(key)) or "" for row in rows] for key in keys]
    names = keys if is_named else None
    return Schema(names, choose_columns(text.name, names, sample, options))


def _as_text(value: Any) -> str | None:
    if isinstance(value, str):
        return None if text_problem(value) else value.strip()
    return json.dumps(value) if isinstance(value, bool) else None


def _has_sign(row: Row) -> bool:
    return len(row) > 2 and any(isinstance(key, int) or is_sign_name(key) for key in row)
