"""A dense adjacency matrix as delimited text, with or without names for its rows and columns."""

from array import array
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa

from ...core.arrays import integer_range, text_array
from ...core.errors import InputError
from ...core.options.reading import BLANKS, ReadOptions, parse_sign_map
from ..edge_list import EdgeList, excerpt
from ..table.collecting import Collector
from ..table.ids import ids_from_text
from ..table.matrices import check_shape, from_entries, positions_in
from ..table.matrix_names import is_like_adjacency, one_kind
from .text.blocks import TextFile
from .text.matrix_layout import DASHES, NO_EDGE, Layout, find_layout, has_diagonal, is_matrix, is_no_edge
from .text.records import Record, text_records
from .text.sample import Sample, take_sample


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return is_matrix(text.name, take_sample(text, options), options)


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    sample = take_sample(text, options)
    if not sample.rows:
        raise InputError(text.name, "has no edges")
    layout = find_layout(sample, options)
    cells, row_names = (
        _Cells(text.name, _with_diagonal_checked(text.name, layout, sample), sample, options),
        [],
    )
    records = text_records(text.after(layout.first_line - 1), sample.syntax)
    for record in islice(records, bool(layout.column_names), None):
        row_names.append(record.fields[0] if layout.has_row_names else "")
        cells.add_row(record, len(row_names))
    height, width = len(row_names), cells.width
    if not layout.growth and not _is_shifted(row_names, layout.column_names):
        check_shape(text.name, (height, width), height * width, options)
    entries = cells.collector.finish(separator=sample.syntax.separator_name)
    row, column = positions_in(entries, entries.source, height), positions_in(entries, entries.target, width)
    assert entries.value is not None
    cells.resolve_dashes(row, column, entries.value)

    rows, columns = row_names if layout.has_row_names else [], layout.column_names
    if layout.growth:
        rows, columns = _triangle_names(text.name, rows, columns, height, width, layout)
    elif not options.bipartite and not _is_shifted(rows, columns):
        differ = rows and columns and rows != columns
        rows, columns = one_kind(
            text.name, rows, columns, bool(differ) and is_like_adjacency(row, column, entries.value, height)
        )
    return from_entries(entries, row, column, _ids(text.name, rows, height), _ids(text.name, columns, width))


class _Cells:
    def __init__(self, name: str, layout: Layout, sample: Sample, options: ReadOptions) -> None:
        self.collector, self.width = Collector(name, options), layout.width
        self.collector.counts["title_lines"] = sum(row.line < layout.first_line for row in sample.rows)
        self._name, self._layout, self._separator = name, layout, sample.syntax.separator
        self._dash_is_mapped = "-" in parse_sign_map(options.sign_map) if options.sign_map else False
        self._dashes, self._first_dash_line, self._has_plus = array("q"), 0, False

    def add_row(self, record: Record, row: int) -> None:
        layout, cells = self._layout, record.fields[self._layout.has_row_names :]
        wanted = layout.first_width + layout.growth * (row - 1) if layout.growth else layout.width
        padded = record.text.count(self._separator) + 1 - layout.has_row_names
        found, shape = (
            len(cells) if self._separator == BLANKS else padded,
            "triangle" if layout.growth else "matrix",
        )
        if not len(cells) <= wanted <= found:
            cause = f"this row of the {shape} has {found:,} entries, not {wanted:,}"
            raise InputError(
                self._name, f"{cause}; if the file is an edge list, give --format edges", record.line
            )
        self.width, source = max(self.width, wanted, row * bool(layout.growth)), str(row)
        self._has_plus |= "+" in cells
        for column, cell in enumerate(cells, 1 + (layout.width - wanted) * (layout.growth < 0)):
            if cell not in NO_EDGE and not is_no_edge(cell, row == column):
                self.collector.add_row(record.line, source, str(column), cell, f"column {column}: {cell}")
                if cell in DASHES:
                    self._dashes.append(row - 1 << 32 | column - 1)
                    self._first_dash_line = self._first_dash_line or record.line

    def resolve_dashes(self, row: np.ndarray, column: np.ndarray, value: np.ndarray) -> None:
        """A dash is a negative tie beside `+` or alone, and no tie beside numbers."""
        if not self._dashes or self._has_plus or self._dash_is_mapped:
            return
        is_dash = np.isin(row << 32 | column, self._dashes)
        others, is_upper = value[~is_dash & (row != column) & (value != 0)], (row < column)[is_dash]
        fill_a_half = (
            len(self._dashes) == self.width * (self.width - 1) // 2 and is_upper.all() == is_upper.any()
        )
        if len(others) and (others == 1).all() and not fill_a_half:
            cause = "a dash may be a negative tie or none; say which with --sign-map=-=-1 or --sign-map=-=0"
            raise InputError(self._name, cause, self._first_dash_line)
        if len(others):
            value[is_dash] = 0


def _with_diagonal_checked(name: str, layout: Layout, sample: Sample) -> Layout:
    """Without names, only its cells can show that a triangle has its diagonal."""
    rows = [row.fields for row in sample.rows if row.line >= layout.first_line]
    if not layout.growth or layout.column_names:
        return layout
    if layout.has_row_names and min(map(len, rows)) == 1:
        return layout._replace(width=len(rows))
    if not layout.has_row_names and not has_diagonal(rows, layout):
        cause = "is a triangle of a matrix that may or may not have its diagonal"
        raise InputError(name, f"{cause}; put the vertices' names above it, or fill it to a square")
    return layout


def _is_shifted(rows: list[str], columns: list[str]) -> bool:
    """Whether these are the names of a triangle that leaves out its empty first row or column."""
    return (
        len(rows) == len(columns) > 2
        and rows != columns
        and (rows[:-1] == columns[1:] or rows[1:] == columns[:-1])
    )


def _triangle_names(
    name: str, rows: list[str], columns: list[str], height: int, width: int, layout: Layout
) -> tuple[list[str], list[str]]:
    own = columns[1:] if layout.growth > 0 else columns[:-1]  # the rows of a triangle without its diagonal
    if height == width - 1 == len(own) and rows in ([], own):
        return own, columns
    if height != width or len(columns) not in (0, width):
        raise InputError(
            name, f"is a triangle of {height:,} rows, and its columns call for {len(columns) or width:,}"
        )
    return (rows, columns) if _is_shifted(rows, columns) else one_kind(name, rows, columns, True)


def _ids(name: str, names: list[str], count: int) -> pa.Array:
    if not names:
        return integer_range(0, count)
    label, uses = Counter(names).most_common(1)[0]
    if uses > 1 or "" in names:
        raise InputError(
            name, f"the matrix uses the name {excerpt(label)} twice" if uses > 1 else "a name is empty"
        )
    return ids_from_text(text_array(names))
