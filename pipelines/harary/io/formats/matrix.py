"""A dense adjacency matrix as delimited text, with or without names for its rows and columns."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from ...core.arrays import integer_range, text_array
from ...core.errors import InputError
from ...core.options.reading import BLANKS, ReadOptions
from ..collecting import Collector
from ..edge_list import EdgeList, excerpt
from ..ids import ids_from_text
from ..matrices import check_shape, from_entries, positions_in
from ..text.blocks import TextFile
from ..text.matrix_layout import NO_EDGE, Layout, find_layout, is_matrix, is_no_edge
from ..text.records import Record, all_records
from ..text.sample import Sample, take_sample


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return is_matrix(text.name, take_sample(text, options), options)


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    sample = take_sample(text, options)
    if not sample.rows:
        raise InputError(text.name, "has no edges")
    layout = find_layout(sample, options)
    collector, row_names = Collector(text.name, options), []
    collector.counts["title_lines"] = sum(row.line < layout.first_line for row in sample.rows)
    records = _records(text.after(layout.first_line - 1), sample)
    for record in islice(records, bool(layout.column_names), None):
        row_names.append(record.fields[0] if layout.has_row_names else "")
        _add_cells(text.name, record, len(row_names), layout, sample, collector)
    check_shape(text.name, (len(row_names), layout.width), len(row_names) * layout.width, options)
    entries = collector.finish(encoding=text.encoding or "utf-8", separator=sample.syntax.separator_name)
    row = positions_in(entries, entries.source, len(row_names))
    column = positions_in(entries, entries.target, layout.width)
    return from_entries(entries, row, column, *_vertex_ids(text.name, row_names, layout, options))


def _records(text: TextFile, sample: Sample) -> Iterator[Record]:
    for record in all_records(text, sample.syntax):
        if record.problem:
            raise InputError(text.name, record.problem, record.line)
        if record.fields:
            yield record


def _add_cells(
    name: str, record: Record, row: int, layout: Layout, sample: Sample, collector: Collector
) -> None:
    cells = record.fields[layout.has_row_names :]
    separator = sample.syntax.separator
    with_empty = (
        len(cells) if separator == BLANKS else record.text.count(separator) + 1 - layout.has_row_names
    )
    if not len(cells) <= layout.width <= with_empty:
        cause = f"this row of the matrix has {with_empty:,} entries, not {layout.width:,}"
        raise InputError(name, f"{cause}; if the file is an edge list, give --format edges", record.line)
    source = str(row)
    for column, cell in enumerate(cells, 1):
        if cell not in NO_EDGE and not is_no_edge(cell, row == column):
            collector.add_row(record.line, source, str(column), cell, f"column {column}: {cell}")


def _vertex_ids(
    name: str, row_names: list[str], layout: Layout, options: ReadOptions
) -> tuple[pa.Array, pa.Array]:
    """The ids of the rows and of the columns: their names, or else their positions from 0."""
    rows, columns = row_names if layout.has_row_names else [], layout.column_names
    if not options.bipartite:
        rows, columns = rows or columns, columns or rows
        if rows and columns and (odd := set(rows) ^ set(columns)):
            cause = f"{excerpt(min(odd))} does not name both a row and a column"
            raise InputError(name, f"{cause}; if they are separate kinds of vertex, give --bipartite")
    return _ids(name, rows, len(row_names)), _ids(name, columns, layout.width)


def _ids(name: str, names: list[str], count: int) -> pa.Array:
    if not names:
        return integer_range(0, count)
    label, uses = Counter(names).most_common(1)[0]
    if uses > 1 or "" in names:
        raise InputError(
            name, f"the matrix uses the name {excerpt(label)} twice" if uses > 1 else "a name is empty"
        )
    return ids_from_text(text_array(names))
