"""Reads adjacency matrices of NumPy, pandas, Arrow and SciPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, integer_range
from ...core.errors import InputError
from ...core.many import starts_of
from ...core.options.reading import ReadOptions
from ...core.slices import over_ranges, over_slices
from ..edge_list import EdgeList
from ..table.matrices import (
    WIDER_THAN_EDGE_LISTS,
    check_shape,
    from_entries,
    is_wide_matrix,
    square_is_matrix,
)
from ..table.matrix_names import are_row_numbers, is_like_adjacency, one_kind
from ..table.typed import SAMPLE_ROWS
from .python_values import vertex_ids


def is_matrix(name: str, cells: np.ndarray, options: ReadOptions) -> bool:
    if options.format or options.columns or cells.dtype.kind not in "iufb":
        return options.format == "matrix"
    if cells.shape[0] == cells.shape[1] and (
        len(cells) >= WIDER_THAN_EDGE_LISTS or square_is_matrix(name, np.nan_to_num(cells.astype(float)))
    ):
        return True
    return is_wide_matrix(np.nan_to_num(cells[:SAMPLE_ROWS].astype(float)))


def read_dense(name: str, cells: np.ndarray, options: ReadOptions, *ids: pa.Array) -> EdgeList:
    check_shape(name, cells.shape, cells.size, options)
    return _from_cells(name, *_entries(name, cells), *ids)


def _entries(name: str, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, column and value of each cell that is neither zero nor NaN. Threads take bands of rows."""
    cells, (height, width) = cells if cells.dtype.kind in "iufb" else _real(name, cells), cells.shape
    counts = np.zeros(height, np.int64)

    def numbers_in(band: slice) -> tuple[np.ndarray, np.ndarray]:
        numbers = np.ascontiguousarray(cells[band], np.float64)
        return numbers, (numbers < 0) | (numbers > 0)

    def count(band: slice) -> None:
        counts[band] = np.count_nonzero(numbers_in(band)[1], axis=1)

    def fill(band: slice) -> None:
        (numbers, is_edge), own = numbers_in(band), slice(starts[band.start], starts[band.stop])
        row[own] = np.repeat(np.arange(band.start, band.stop, dtype=np.int32), counts[band])
        column[own] = np.tile(np.arange(width, dtype=np.int32), len(numbers))[is_edge.ravel()]
        value[own] = numbers.ravel()[is_edge.ravel()]

    over_ranges(count, height, width)
    starts = starts_of(counts)
    row, column, value = (np.empty(starts[-1], kind) for kind in (np.int32, np.int32, np.float64))
    over_ranges(fill, height, width)
    return row, column, value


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
        labels = {str(each): each for each in [*columns, *(rows or ())]}
        is_adjacency = bool(rows) and is_like_adjacency(*_entries(name, cells), len(cells))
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
    if not all(over_slices(lambda some: np.isfinite(some).all(), value)):
        index = np.isfinite(value).argmin()
        raise InputError(
            name, f"the entry ({row[index]}, {column[index]}) is {value[index]}; no edge is written 0"
        )
    return from_entries(EdgeList(arrow(row), arrow(column), value), row, column, *ids)
