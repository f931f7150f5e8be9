"""Reads adjacency matrices of NumPy, pandas and SciPy."""

from typing import Any

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..matrices import check_shape, from_entries, square_is_matrix
from .python_values import vertex_ids


def is_matrix(name: str, cells: np.ndarray, options: ReadOptions) -> bool:
    if options.format or options.columns or cells.dtype.kind not in "iufb":
        return options.format == "matrix"
    return cells.shape[0] == cells.shape[1] and square_is_matrix(name, np.nan_to_num(cells.astype(float)))


def read_dense(name: str, cells: np.ndarray, options: ReadOptions, *ids: pa.Array) -> EdgeList:
    check_shape(name, cells.shape, cells.size, options)
    try:
        numbers = cells.astype(np.float64, casting="unsafe" if cells.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError(name, "the matrix holds something other than real numbers") from None
    np.fill_diagonal(numbers, np.nan_to_num(numbers.diagonal(), posinf=np.inf, neginf=-np.inf))
    row, column = np.nonzero(numbers)
    return _from_cells(name, row, column, numbers[row, column], *ids)


def read_labelled_matrix(name: str, frame: Any, options: ReadOptions) -> EdgeList:
    labels = [frame.index, frame.columns]
    if frame.shape[0] == frame.shape[1] and not options.bipartite and set(frame.index) != set(frame.columns):
        if list(frame.index) != list(range(len(frame))):
            raise InputError(
                name, "its rows and columns have different names; if they should, give --bipartite"
            )
        labels = [frame.columns, frame.columns]
    row_ids, column_ids = (vertex_ids(name, list(each)) for each in labels)
    return read_dense(name, frame.to_numpy(), options, row_ids, column_ids)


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
