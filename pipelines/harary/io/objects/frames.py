"""Reads tables that are in host memory: Arrow, Polars and pandas frames, arrays and lists."""

from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ...core.arrays import TEXT, integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..table.columns import choose_columns
from ..table.ids import ids_from_text
from ..table.matrix_names import name_key
from ..table.typed import SAMPLE_ROWS, read_columns, sample_of, typed_column
from .matrices import is_matrix, read_dense, read_labelled_matrix, read_table_matrix
from .networks import read_edge_data
from .python_values import arrow_column

WIDEST_ROW = 4  # of two or three arrays. Longer ones are columns


def read_table(
    name: str,
    header: Sequence[str] | None,
    width: int,
    convert: Callable[[int, int | None], Any],
    options: ReadOptions,
) -> EdgeList:
    """`convert(position, rows)` gives the first `rows` of a column, or all of it, in Arrow."""
    sample = [sample_of(convert(index, SAMPLE_ROWS)) for index in range(width)]
    columns = choose_columns(name, header, sample, options)
    return read_columns(name, header or [], cache(lambda index: convert(index, None)), columns, options)


def read_arrow(name: str, source: Any, options: ReadOptions) -> EdgeList:
    try:
        if isinstance(source, dict):
            source = {str(key): arrow_column(each) for key, each in source.items()}
        table = pa.table(source)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise InputError(name, f"is not a table: {error}") from None
    if options.format == "matrix":
        return read_table_matrix(name, table, options)
    return read_table(
        name,
        table.column_names,
        table.num_columns,
        lambda index, rows: typed_column(table[:rows], index),
        options,
    )


def read_polars(name: str, frame: Any, options: ReadOptions) -> EdgeList:
    frame = frame.collect() if hasattr(frame, "collect") else frame
    table = {each.name: _polars_column(each) for each in frame.iter_columns()}
    return read_arrow(name, table, options)


def _polars_column(series: Any) -> pa.Array:
    """Arrow has no integers of 128 bits."""
    is_wide = str(series.dtype).endswith("Int128")
    return ids_from_text(series.cast(str).to_arrow().cast(TEXT)) if is_wide else series.to_arrow()


def read_series(name: str, series: Any, options: ReadOptions) -> EdgeList:
    if series.index.nlevels < 2:
        raise InputError(
            name, "needs the source and the target as levels of its index, as groupby leaves them"
        )
    if not any(series.index.names[:2]):
        series = series.rename_axis(["source", "target", *series.index.names[2:]])
    return read_pandas(name, series.to_frame("value" if series.name is None else series.name), options)


def ends_as_columns(ends: Any, count: int) -> dict[str, Any] | None:
    """The source and the target, if `ends` has them for `count` edges in the shape (m, 2) or (2, m)."""
    if ends.shape not in ((count, 2), (2, count)) or not isinstance(ends, np.ndarray):
        return None
    return dict(zip(("source", "target"), ends.T if ends.shape == (count, 2) else ends, strict=True))


def read_pandas(name: str, frame: Any, options: ReadOptions) -> EdgeList:
    is_numbered = list(frame.columns) == list(range(frame.shape[1]))
    is_square = frame.shape[0] == frame.shape[1] > 0 and set(frame.index) == set(frame.columns)
    has_own_index = not frame.index.equals(type(frame)(index=range(len(frame))).index)
    if frame.shape[0] == frame.shape[1] > 1 and has_own_index:
        is_square |= {name_key(str(each)) for each in frame.index} == {
            name_key(str(each)) for each in frame.columns
        }
    may_be_matrix = is_square and options.format is None and not options.columns
    if options.format == "matrix" or (
        may_be_matrix and (not is_numbered or is_matrix(name, frame.to_numpy(), options))
    ):
        rows = list(frame.index) if has_own_index else None
        return read_labelled_matrix(
            name, frame.to_numpy(object if rows is None else None), rows, list(frame.columns), options
        )
    if frame.index.nlevels > 1:
        frame, is_numbered = frame.reset_index(allow_duplicates=True), False
    header = None if is_numbered else [str(label) for label in frame.columns]
    return read_table(
        name, header, frame.shape[1], lambda index, rows: arrow_column(frame.iloc[:rows, index]), options
    )


def read_array(name: str, source: Any, options: ReadOptions) -> EdgeList:
    cells = to_host(source)
    if cells.ndim != 2:
        raise InputError(name, f"has {cells.ndim} dimensions, and an edge list or a matrix has two")
    if _is_edge_index(cells, options):
        return read_arrow(name, ends_as_columns(cells, cells.shape[1]), options)
    if is_matrix(name, cells, options):
        return read_dense(name, cells, options, *(integer_range(0, size) for size in cells.shape))
    return read_table(
        name, None, cells.shape[1], lambda index, rows: arrow_column(cells[:rows, index]), options
    )


def _is_edge_index(cells: np.ndarray, options: ReadOptions) -> bool:
    """Whether two long rows are the sources and the targets, as graph-learning libraries hold them."""
    if options.format or options.columns or options.bipartite or cells.dtype.kind not in "iu":
        return False
    return bool(len(cells) == 2 and cells.shape[1] > WIDEST_ROW and cells.min() >= 0 and cells.max() > 1)


def _as_columns(name: str, items: Any, options: ReadOptions) -> dict[str, Any] | None:
    """The columns of `(sources, targets, values)` or `(ends, values)`, if `items` are not rows."""
    if (
        len(items) not in (2, 3)
        or options.format == "matrix"
        or not all(getattr(each, "ndim", 0) for each in items)
    ):
        return None
    first, *others = (each if hasattr(each, "iloc") and each.ndim == 1 else to_host(each) for each in items)
    if first.ndim == 1:
        are_rows = isinstance(items, list) and len(first) <= WIDEST_ROW
        return None if are_rows else dict(zip(("source", "target", "weight"), (first, *others), strict=False))
    if len(others) > 1 or not (ends := ends_as_columns(first, len(others[0]))):
        raise InputError(name, f"has ends of the shape {first.shape}; give (m, 2) ends and m values")
    return ends | {"weight": others[0]}


def read_list(name: str, edges: Any, options: ReadOptions) -> EdgeList:
    if not edges:
        raise InputError(name, "has no edges")
    if columns := _as_columns(name, edges, options):
        return read_arrow(name, columns, options)
    for number, edge in enumerate(edges, 1):
        if not isinstance(edge, list | tuple | np.ndarray) or len(edge) != len(edges[0]):
            raise InputError(name, f"item {number} is not a (source, target, sign) row as long as the first")
    if len(edges[0]) > 2 and all(isinstance(edge[-1], dict) for edge in edges):
        return read_edge_data(name, edges, options)
    if options.format == "matrix" or len(edges) == len(edges[0]):
        cells = np.array(edges, object)
        is_numeric = all(isinstance(cell, Real) for cell in cells.flat)
        if is_matrix(name, cells.astype(float) if is_numeric else cells, options):
            return read_dense(name, cells, options, *(integer_range(0, size) for size in cells.shape))

    def convert(index: int, rows: int | None) -> Any:
        return arrow_column([edge[index] for edge in edges[:rows]])

    return read_table(name, None, len(edges[0]), convert, options)
