"""Reads tables that are in host memory: Arrow, Polars and pandas frames, arrays and lists."""

from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ...core.arrays import integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..table.columns import choose_columns
from ..table.matrix_names import name_key
from ..table.typed import SAMPLE_ROWS, read_columns, sample_of
from .matrices import is_matrix, read_dense, read_labelled_matrix, read_table_matrix
from .python_values import arrow_column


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
        name, table.column_names, table.num_columns, lambda index, rows: table[index][:rows], options
    )


def read_polars(name: str, frame: Any, options: ReadOptions) -> EdgeList:
    return read_arrow(name, (frame.collect() if hasattr(frame, "collect") else frame).to_arrow(), options)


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
    if is_matrix(name, cells, options):
        return read_dense(name, cells, options, *(integer_range(0, size) for size in cells.shape))
    return read_table(
        name, None, cells.shape[1], lambda index, rows: arrow_column(cells[:rows, index]), options
    )


def read_list(name: str, edges: Any, options: ReadOptions) -> EdgeList:
    if not edges:
        raise InputError(name, "has no edges")
    for number, edge in enumerate(edges, 1):
        if not isinstance(edge, list | tuple | np.ndarray) or len(edge) != len(edges[0]):
            raise InputError(name, f"item {number} is not a (source, target, sign) row as long as the first")
    if options.format == "matrix" or len(edges) == len(edges[0]):
        cells = np.array(edges, object)
        is_numeric = all(isinstance(cell, Real) for cell in cells.flat)
        if is_matrix(name, cells.astype(float) if is_numeric else cells, options):
            return read_dense(name, cells, options, *(integer_range(0, size) for size in cells.shape))

    def convert(index: int, rows: int | None) -> Any:
        return arrow_column([edge[index] for edge in edges[:rows]])

    return read_table(name, None, len(edges[0]), convert, options)
