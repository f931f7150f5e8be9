"""Reads adjacency matrices of NumPy, pandas, Arrow and SciPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..table.matrices import check_shape, from_entries, is_wide_matrix, square_is_matrix
from ..table.matrix_names import are_row_numbers, is_like_adjacency, one_kind
from ..table.typed import SAMPLE_ROWS
from .python_values import vertex_ids


def is_matrix(name: str, cells: np.ndarray, options: ReadOptions) -> bool:
    if options.format or options.columns or cells.dtype.kind not in "iufb":
        return options.format == "matrix"
    if cells.shape[0] == cells.shape[1] and square_is_matrix(name, np.nan_to_num(cells.astype(float))):
        return True
    return is_wide_matrix(np.nan_to_num(cells[:SAMPLE_ROWS].astype(float)))


def read_dense(name: str, cells: np.ndarray, options: ReadOptions, *ids: pa.Array) -> EdgeList:
    check_shape(name, cells.shape, cells.size, options)
    numbers = _real(name, cells)
    row, column = np.nonzero(numbers)
    return _from_cells(name, row, column, numbers[row, column], *ids)


def _real(name: str, cells: np.ndarray) -> np.ndarray:
    """NaN is no edge."""
    try:
        numbers = cells.astype(np.float64, casting="unsafe" if cells.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError(name, "the matrix holds something other than real numbers") from None
    return np.nan_to_num(numbers, copy=False, posinf=np.inf, neginf=-np.inf)


def read_labelled_matrix(
    name: str, cells: np.ndarray, rows: Sequence[Any] | None, columns: Sequence[Any], options: ReadOptions
) -> EdgeList:
    """Without `rows`, the first column may name them. `cells` may hold objects."""
    leading = [str(each) for each in cells[:, 0]] if rows is None and cells.shape[1] > 1 else []
    if (
        leading
        and len(cells) != len(columns)
        and (
            isinstance(cells[0, 0], str)
            or are_row_numbers(leading, str(columns[0]), _real(name, cells[:, 1:]))
        )
    ):
        cells, rows, columns = cells[:, 1:], cells[:, 0].tolist(), columns[1:]
    if len(cells) == len(columns) and not options.bipartite and (rows is None or set(rows) != set(columns)):
        numbers, labels = _real(name, cells), {str(each): each for each in [*columns, *(rows or ())]}
        row, column = np.nonzero(numbers)
        is_adjacency = is_like_adjacency(row, column, numbers[row, column], len(cells))
        names = one_kind(
            name, [str(each) for each in rows or ()], [str(each) for each in columns], is_adjacency
        )
        rows, columns = ([labels[each] for each in own] for own in names)
    return read_dense(
        name, cells, options, vertex_ids(name, rows or range(len(cells))), vertex_ids(name, columns)
    )


def read_table_matrix(name: str, table: pa.Table, options: ReadOptions) -> EdgeList:
    """pandas saves the names of the rows as the last column."""
    order = sorted(table.column_names, key=lambda each: each != "__index_level_0__")
    cells = np.array([table[each].to_numpy() for each in order], object).T
    return read_labelled_matrix(name, cells, None, order, options)


def read_sparse(name: str, matrix: Any, options: ReadOptions) -> EdgeList:
    if matrix.ndim != 2 or matrix.dtype.kind not in "iufb":
        raise InputError(name, "is not a real matrix of two dimensions")
    check_shape(name, matrix.shape, matrix.nnz, options)
    entries = matrix.astype(np.float64).tocoo(copy=True)
    entries.sum_duplicates()  # as SciPy defines entries that are stored twice
    ids = (integer_range(0, size) for size in matrix.shape)
    return _from_cells(name, entries.row, entries.col, entries.data, *ids)


def _from_cells(
    name: str, row: np.ndarray, column: np.ndarray, value: np.ndarray, *ids: pa.Array
) -> EdgeList:
    for index in np.flatnonzero(~np.isfinite(value))[:1]:
        raise InputError(
            name, f"the entry ({row[index]}, {column[index]}) is {value[index]}; no edge is written 0"
        )
    return from_entries(EdgeList(arrow(row), arrow(column), value), row, column, *ids)
