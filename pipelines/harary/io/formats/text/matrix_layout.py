"""Tells an adjacency matrix from an edge list, and finds where its names and its cells are."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ....core.errors import InputError
from ....core.options.reading import BLANKS, ReadOptions
from ...table.column_names import is_sign_name, named_ends, numbered_ends
from ...table.columns import counts_rows
from ...table.matrices import MATRIX_OR_EDGES, WIDER_THAN_EDGE_LISTS, is_wide_matrix, square_is_matrix
from ...table.matrix_names import are_row_numbers, name_key
from ...table.values import ValueReader, is_number
from .records import Record
from .sample import Sample, growth_of

NO_EDGE = {"0", "0.0", ""}
FILLERS = {
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "none",
    ".",
    "..",
    "...",
    "\N{MIDDLE DOT}",
    "--",
    "---",
}
DASHES = set("-\u2010\u2011\u2012\u2013\u2014\u2212")  # a sign in some matrices, and a filler in others
NO_LOOP = {*DASHES, "x", "*"}  # what people put on the diagonal
LARGEST_RATING = 10
MAX_TITLE_LINES = 30


class Layout(NamedTuple):
    first_line: int  # of the header, or else of the first row
    column_names: list[str]  # empty without a header
    has_row_names: bool
    width: int  # without the row names
    growth: int = 0  # in a triangle, the cells that each row has more than the last: 1 or -1
    first_width: int = 0  # in a triangle, the cells of the first row
    is_numbered: bool = False  # only their values suggest that the first column names the rows


def is_no_edge(cell: str, on_diagonal: bool) -> bool:
    return cell in NO_EDGE or cell.casefold() in FILLERS or (on_diagonal and cell.casefold() in NO_LOOP)


def find_layout(sample: Sample, options: ReadOptions) -> Layout:
    """The layout of a sample that has rows, if it is a matrix."""
    rows, values = sample.rows, ValueReader(options)
    for _ in range(MAX_TITLE_LINES if options.skip_lines is None else 0):
        if len(rows) < 3 or not _is_title(rows, values):
            break
        rows = rows[1:]
    layout = _names_and_width(rows, sample, options, values)
    body = rows[bool(layout.column_names) :]
    separator = sample.syntax.separator
    is_padded = separator != BLANKS and len({row.text.count(separator) for row in body}) == 1
    if growth := not is_padded and growth_of(body):
        return layout._replace(growth=growth, first_width=len(body[0].fields) - layout.has_row_names)
    if layout.has_row_names or len(body) == layout.width or layout.width < 3:
        return layout
    cells = np.nan_to_num(_corner([row.fields[1:] for row in body], layout.width - 1, values))
    if sample.is_whole or len(body) > layout.width or not counts_rows(layout.column_names):
        corner, *names = layout.column_names or [""]
        if are_row_numbers([row.fields[0] for row in body], corner, cells):
            return Layout(layout.first_line, names, True, layout.width - 1, is_numbered=True)
    return layout


def _names_and_width(rows: list[Record], sample: Sample, options: ReadOptions, values: ValueReader) -> Layout:
    line, first, body = rows[0].line, rows[0].fields, [row.fields for row in rows[1:]]
    if not (_is_header(first, body, values) if options.header is None else options.header):
        has_row_names = _are_names([row.fields[0] for row in rows], values)
        # Empty cells at a row's end are not among its fields, but between blanks there are none.
        widths = Counter(len(row.fields) for row in rows)
        is_even = sample.syntax.separator == BLANKS and not growth_of(rows)
        width = widths.most_common(1)[0][0] if is_even else max(widths)
        return Layout(line, [], has_row_names, width - has_row_names)
    leading = [row[0] for row in body]
    if first[0] and (_lacks_corner(first, body) or _starts_with(first, leading)):
        return Layout(line, first, True, len(first))
    has_row_names = not first[0] or _starts_with(first[1:], leading) or _are_names(leading, values)
    return Layout(line, first[has_row_names:], has_row_names, len(first) - has_row_names)


def is_matrix(name: str, sample: Sample, options: ReadOptions) -> bool:
    if options.columns or max((len(row.fields) for row in sample.rows), default=0) < 2:
        return False
    layout = find_layout(sample, options)
    names = layout.column_names
    rows = [row.fields for row in sample.rows if row.line >= layout.first_line][bool(names) :]
    row_names = [row[0] for row in rows] if layout.has_row_names else []
    if row_names == names == ["0", "1", "2"]:  # pandas writes a matrix and three edges alike
        raise InputError(name, MATRIX_OR_EDGES)
    if _names_recur(row_names, names):
        return True
    if not rows or layout.width < 2 + layout.has_row_names or named_ends(names):
        return False
    if layout.width < WIDER_THAN_EDGE_LISTS and any(map(is_sign_name, names)):
        return False
    cells = _corner([row[layout.has_row_names :] for row in rows], layout.width, ValueReader(options))
    if np.isnan(cells).mean() > 0.1 or np.isnan(cells[:, :2]).all(axis=0).any():
        return False
    if layout.growth:
        return has_diagonal(rows, layout) or bool(
            np.nanmin(cells) < 0 or (cells % 1 > 0).any() or np.nanmax(cells) <= 1
        )
    is_numeric, cells = not np.isnan(cells).any(), np.nan_to_num(cells)
    largest = np.abs(cells).max()
    is_ratings_table = (
        names
        and layout.width > 2
        and len(rows) > 1
        and _are_distinct_words(row_names)
        and largest <= LARGEST_RATING
    )
    if is_ratings_table or (layout.width >= WIDER_THAN_EDGE_LISTS and largest <= 1):
        return True
    may_be_square = len(rows) == layout.width if sample.is_whole else len(rows) <= layout.width
    if may_be_square and layout.is_numbered:
        may_be_square = np.array_equal(cells[:, : len(rows)], cells[:, : len(rows)].T)
    if may_be_square and square_is_matrix(name, cells):
        return True
    table = np.c_[np.arange(len(rows)) + 2, cells] if layout.has_row_names else cells
    return is_numeric and not numbered_ends(names) and is_wide_matrix(table)


def has_diagonal(rows: list[list[str]], layout: Layout) -> bool:
    """Whether the rows of a triangle start or end with the same cell, as those of a diagonal do."""
    ends = {
        row[-1 if layout.growth > 0 else layout.has_row_names]
        for row in rows
        if len(row) > layout.has_row_names
    }
    return all(is_no_edge(end, True) for end in ends) or {
        end.replace(",", ".").rstrip("0").rstrip(".") for end in ends
    } in ({"1"}, {"0"})


def _is_title(rows: list[Record], values: ValueReader) -> bool:
    (first, second), later = (row.fields for row in rows[:2]), rows[1:]
    width = max(len(row.fields) for row in later)
    if len(first) <= 2 and all(each.isdecimal() for each in first) and not growth_of(rows):
        return len(first) < len(second) and first[-1] in (str(len(second)), str(len(second) - 1))  # its size
    if len(first) == 1:
        is_lone_name = growth_of(rows) and not has_diagonal(
            [row.fields for row in later], Layout(0, [], True, 0, 1)
        )
        return (
            not is_number(first[0])
            and not is_lone_name
            and (len(second) > 1 or bool(growth_of(later)) or not is_number(second[0]))
        )
    if not _are_labels(first, values):
        return False
    if len(second) == 1 and len(later) > 2 and _is_title(later, values):
        return True
    if _are_labels(second, values) or (not second[0] and counts_rows(second[1:])):
        return True
    is_apart = rows[1].line > rows[0].line + 1 and not {*first} & {row.fields[0] for row in later}
    return bool(first[0]) and (
        is_apart
        or len(first) < width - 1
        or (len(first) > width + 1 and len(later) >= width - 1 and not growth_of(later))
    )


def _are_labels(fields: list[str], values: ValueReader) -> bool:
    labels = sum(not is_no_edge(field, False) and not values.is_value(field) for field in fields[1:])
    are_words = (
        len(fields) > 2 and all(field[:1].isalpha() for field in fields) and not values.is_value(fields[0])
    )
    return 2 * labels >= len(fields) > 1 or (labels > 0 and are_words)


def _is_header(first: list[str], body: list[list[str]], values: ValueReader) -> bool:
    if _are_labels(first, values) or (len(first) > 3 and counts_rows(first) and len(body) == len(first)):
        return True
    if len(first) >= WIDER_THAN_EDGE_LISTS and counts_rows(first):
        return True
    if _numbers_signs(first, body, values):
        return True
    leading = [row[0] for row in body]
    names = first[1:] if not first[0] else first if _lacks_corner(first, body) else []
    return _starts_with(names, leading) and len(set(leading)) == len(leading)


def _numbers_signs(first: list[str], body: list[list[str]], values: ValueReader) -> bool:
    """Whether `first` is a word and then distinct numbers, such as bills, above nothing but signs."""
    numbers, cells = first[1:], {cell for row in body for cell in row[1:]}
    if is_number(first[0]) or len(body) < 2 or not 1 < len(numbers) == len(set(numbers)):
        return False
    are_signs = all(is_no_edge(cell, False) or abs(values.read_one(cell)) <= 1 for cell in cells)
    return are_signs and all(map(str.isdecimal, numbers)) and not {*numbers} <= {"0", "1"}


def _lacks_corner(header: list[str], body: list[list[str]]) -> bool:
    return max(map(len, body), default=0) == len(header) + 1


def _starts_with(names: list[str], leading: list[str]) -> bool:
    return bool(leading) and list(map(_spelling, names[: len(leading)])) == list(map(_spelling, leading))


def _spelling(name: str) -> str:
    return name if is_number(name) else name_key(name)


def _are_names(fields: list[str], values: ValueReader) -> bool:
    """A vertex may be called Pro or Con, but not all of them."""
    is_cell = [
        not field[:1].isalpha() and (is_no_edge(field, False) or values.is_value(field)) for field in fields
    ]
    return not any(is_cell) and not all(
        values.is_value(field) or is_no_edge(field, False) for field in fields
    )


def _are_distinct_words(names: list[str]) -> bool:
    return 0 < len(names) == len(set(names)) and not any(map(is_number, names))


def _names_recur(row_names: list[str], column_names: list[str]) -> bool:
    """Whether the rows bear the columns' names. Numbers must match exactly, since any index has some."""
    if len(column_names) > 3 and len(row_names) > 3 and column_names[: len(row_names)] == row_names:
        return True
    if (
        len(row_names) > 1
        and not counts_rows(row_names)
        and [f"X{each}" for each in row_names] == column_names
    ):
        return True
    row_names, column_names = (list(map(_spelling, each)) for each in (row_names, column_names))
    if row_names == column_names and _are_distinct_words(row_names) and len(row_names) > 1:
        return True
    shared = {name for name in set(row_names) & set(column_names) if not is_number(name)}
    return len(shared) > 2 and 2 * len(shared) >= len(row_names) == len(set(row_names))


def _corner(rows: list[list[str]], width: int, values: ValueReader) -> np.ndarray:
    """The upper left cells as numbers, NaN where they are none."""
    cells = np.zeros((len(rows), min(width, max(len(rows), 2 * WIDER_THAN_EDGE_LISTS))))
    for index, row in enumerate(rows):
        for column, cell in enumerate(row[: cells.shape[1]]):
            cells[index, column] = 0 if is_no_edge(cell, index == column) else values.read_one(cell)
    return cells
