"""`Dialect`: the description of a delimited file that detection yields and both readers follow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ....core.errors import InputError
from ....core.options.reading import BLANKS, ReadOptions
from ...edge_list import Columns, Schema
from ...limits import MAX_COLUMNS, MAX_LINES_IN_ROW
from ...table.columns import choose_columns
from ...table.ids import is_integer
from ...table.values import ValueReader, is_number
from .blocks import TextFile
from .count_line import may_count_the_others
from .heading import find_heading
from .records import Record, Syntax
from .sample import take_sample, usual_width

MAX_LINES_ABOVE = 100  # the first row, in a dialect that serves other files


@dataclass(frozen=True)
class Dialect:
    syntax: Syntax
    columns: Columns
    width: int | None  # no row may have more fields; None allows any number
    names: list[str] | None = None
    header: Record | None = None
    title_lines: frozenset[int] = frozenset()
    doubts_comments: bool = False  # a line that starts like a comment may be a row
    warnings: Sequence[str] = ()
    counts: Sequence[Record] = ()  # see `count_line`
    lines_above: tuple[str, ...] = ()  # the first row
    row_shape: tuple[bool, ...] | None = None  # of the first row; None if it shows too little to go by
    starts_file: bool = True  # or else it serves a later range of the file

    @property
    def last_heading_line(self) -> int:
        header_end = self.header.line + self.header.text.count("\n") if self.header else 0
        return max([header_end, *self.title_lines])

    def without_heading(self) -> "Dialect":
        """This dialect for a later range of the file, whose lines count from 1 again."""
        header = self.header and self.header._replace(line=-MAX_LINES_IN_ROW)
        return replace(self, header=header, title_lines=frozenset(), starts_file=False)

    def described(self) -> dict[str, Any]:
        header_line, columns = self.header.line if self.header else None, Schema(self.names, self.columns)
        return {"separator": self.syntax.separator_name, "header_line": header_line} | columns.described()


def detect_dialect(text: TextFile, options: ReadOptions) -> Dialect:
    sample = take_sample(text, options)
    hint_lines = [] if sample.hint_line is None else [sample.hint_line]
    if not sample.rows:
        return Dialect(sample.syntax, Columns(0, 1, 2), None, title_lines=frozenset(hint_lines))
    for row in sample.rows:
        if len(row.fields) > MAX_COLUMNS:
            cause = f"has more columns than an edge list's limit of {MAX_COLUMNS:,}; see --format matrix"
            raise InputError(text.name, cause, row.line)
    heading = find_heading(text.name, sample, options)
    body = heading.body
    width = len(heading.names) if heading.names else max(usual_width(body), min(len(body[0].fields), 3))
    if width == 1:
        cause = "has one field, and an edge needs a source and a target; if it has both, give --separator"
        raise InputError(text.name, cause, sample.rows[0].line)
    if options.columns and not heading.names:
        width = max(len(row.fields) for row in body)
    values = [[row.fields[index] for row in body if index < len(row.fields)] for index in range(width)]
    columns = choose_columns(text.name, heading.names, values, options)
    has_text_ids = not all(map(is_integer, values[columns.source] + values[columns.target]))
    is_plain = (
        bool(body)
        and body[0].line <= MAX_LINES_ABOVE
        and not any(each in heading.titles for each in heading.counts)
    )
    start = islice(text.lines(), MAX_LINES_ABOVE)
    is_telling = bool(heading.header) or columns.sign is not None or not has_text_ids
    return Dialect(
        sample.syntax,
        columns,
        None if options.columns and not heading.names else width,
        heading.names,
        heading.header,
        frozenset([*hint_lines, *(title.line for title in heading.titles)]),
        doubts_comments=options.comments is None and (sample.syntax.separator != BLANKS or has_text_ids),
        warnings=heading.warnings,
        counts=heading.counts,
        lines_above=tuple(line for number, line in start if number < body[0].line) if is_plain else (),
        row_shape=_shape(body[0].fields, columns, options) if is_plain and is_telling else None,
    )


def reuse_dialect(text: TextFile, options: ReadOptions, schema: Dialect) -> Dialect | None:
    """The dialect of another file, if `text` has the same lines above a first row of the same shape."""
    above = len(schema.lines_above)
    lines = list(islice(text.lines(), above + 3)) if schema.row_shape else []
    rows = [Record(number, line, schema.syntax.fields_of(line)) for number, line in lines[above:]]
    if not rows or tuple(line for _, line in lines[:above]) != schema.lines_above:
        return None
    if (
        schema.syntax.is_comment(rows[0].text)
        or _shape(rows[0].fields, schema.columns, options) != schema.row_shape
    ):
        return None
    is_free = schema.header is None and options.skip_lines is None and options.header is None
    return replace(schema, counts=rows[:1] if is_free and may_count_the_others(rows[0], rows[1:]) else ())


def _shape(fields: list[str], columns: Columns, options: ReadOptions) -> tuple[bool, ...]:
    """Which of a row's fields are numbers, and whether its sign is one."""
    signs = [ValueReader(options).is_value(fields[each]) for each in columns.used[2:] if each < len(fields)]
    return (*map(is_number, fields), *signs)
