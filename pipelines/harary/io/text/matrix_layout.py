"""Tells an adjacency matrix from an edge list, and finds where its names and its cells are."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...core.options.reading import BLANKS, ReadOptions
from ..column_names import is_sign_name, named_ends
from ..columns import counts_rows
from ..matrices import MATRIX_OR_EDGES, WIDER_THAN_EDGE_LISTS, square_is_matrix
from ..values import ValueReader, is_number
from .records import Record
from .sample import Sample

NO_EDGE = {"0", "0.0", ""}
NO_LOOP = {"-", "na", "nan", "x"}  # what people put on the diagonal
LARGEST_RATING = 10


class Layout(NamedTuple):
    first_line: int  # of the header, or else of the first row
    column_names: list[str]  # empty without a header
    has_row_names: bool
    width: int  # without the row names


def is_no_edge(cell: str, on_diagonal: bool) -> bool:
    return cell in NO_EDGE or (on_diagonal and cell.casefold() in NO_LOOP)


def find_layout(sample: Sample, options: ReadOptions) -> Layout:
    """The layout of a sample that has rows, if it is a matrix."""
    rows, values = _below_titles(sample.rows), ValueReader(options)
    line, first, body = rows[0].line, rows[0].fields, [row.fields for row in rows[1:]]
    if not (_is_header(first, body, values) if options.header is None else options.header):
        has_row_names = _are_names([row.fields[0] for row in rows], values)
        # Empty cells at a row's end are not among its fields, but between blanks there are none.
        widths = Counter(len(row.fields) for row in rows)
        width = widths.most_common(1)[0][0] if sample.syntax.separator == BLANKS else max(widths)
        return Layout(line, [], has_row_names, width - has_row_names)
    leading = [row[0] for row in body]
    if first[0] and (_lacks_corner(first, body) or _starts_with(first, leading)):
        return Layout(line, first, True, len(first))
    has_row_names = not first[0] or _starts_with(first[1:], leading) or _are_names(leading, values)
    return Layout(line, first[has_row_names:], has_row_names, len(first) - has_row_names)


def is_matrix(name: str, sample: Sample, options: ReadOptions) -> bool:
    if options.columns or max((len(row.fields) for row in sample.rows), default=0) < 3:
        return False
    layout = find_layout(sample, options)
    names = layout.column_names
    rows = [row.fields for row in sample.rows if row.line >= layout.first_line][bool(names) :]
    row_names = [row[0] for row in rows] if layout.has_row_names else []
    if row_names == names == ["0", "1", "2"]:  # pandas writes a matrix and three edges alike
        raise InputError(name, MATRIX_OR_EDGES)
    if _names_recur(row_names, names):
        return True
    if not rows or layout.width < 3 or layout.width + layout.has_row_names == 3:
        return False
    if named_ends(names) or (layout.width < WIDER_THAN_EDGE_LISTS and any(map(is_sign_name, names))):
        return False
    cells = _corner([row[layout.has_row_names :] for row in rows], layout.width, ValueReader(options))
    if np.isnan(cells).mean() > 0.1 or np.isnan(cells[:, :2]).all(axis=0).any():
        return False
    cells = np.nan_to_num(cells)
    largest = np.abs(cells).max()
    is_ratings_table = (
        names and len(rows) > 1 and _are_distinct_words(row_names) and largest <= LARGEST_RATING
    )
    if is_ratings_table or (layout.width >= WIDER_THAN_EDGE_LISTS and largest <= 1):
        return True
    may_be_square = len(rows) == layout.width if sample.is_whole else len(rows) <= layout.width
    return may_be_square and square_is_matrix(name, cells)


def _below_titles(rows: list[Record]) -> list[Record]:
    while (
        len(rows) > 2 and len(rows[0].fields) == 1 < len(rows[1].fields) and not is_number(rows[0].fields[0])
    ):
        rows = rows[1:]
    return rows


def _is_header(first: list[str], body: list[list[str]], values: ValueReader) -> bool:
    labels = sum(bool(field) and not values.is_value(field) for field in first[1:])
    if 2 * labels >= len(first) > 1 or (len(first) > 3 and counts_rows(first) and len(body) == len(first)):
        return True
    if len(first) >= WIDER_THAN_EDGE_LISTS and counts_rows(first):
        return True
    leading = [row[0] for row in body]
    names = first[1:] if not first[0] else first if _lacks_corner(first, body) else []
    return _starts_with(names, leading) and len(set(leading)) == len(leading)


def _lacks_corner(header: list[str], body: list[list[str]]) -> bool:
    return max(map(len, body), default=0) == len(header) + 1


def _starts_with(names: list[str], leading: list[str]) -> bool:
    return bool(leading) and names[: len(leading)] == leading


def _are_names(fields: list[str], values: ValueReader) -> bool:
    return all(field and not values.is_value(field) for field in fields)


def _are_distinct_words(names: list[str]) -> bool:
    return 0 < len(names) == len(set(names)) and not any(map(is_number, names))


def _names_recur(row_names: list[str], column_names: list[str]) -> bool:
    """Whether the rows bear the columns' names. Numbers must match exactly, since any index has some."""
    if len(column_names) > 3 and len(row_names) > 3 and _starts_with(column_names, row_names):
        return True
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
