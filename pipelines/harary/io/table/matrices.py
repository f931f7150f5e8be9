"""What all adjacency matrices share: every row is a vertex, and a zero is no edge."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, numbers_of, whole
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ...core.slices import over_slices
from ..edge_list import EdgeList, excerpt
from ..limits import MAX_DECLARED_ISOLATED_VERTICES, MAX_VERTICES

# A table that is this wide, and holds only numbers, is hardly an edge list.
WIDER_THAN_EDGE_LISTS = 9
LIKE_AN_ID_OR_A_TIME = 100
ALIKE_WITHIN = 3  # times, for the largest values of two columns

MATRIX_OR_EDGES = "may be a matrix or an edge list; give --format matrix or --format edges"


def square_is_matrix(name: str, cells: np.ndarray) -> bool:
    """Whether `cells`, the first rows of a square table of numbers, are a matrix rather than an edge list."""
    height, width = cells.shape
    if width <= 3:
        return height == width > 1 and _tiny_is_matrix(name, cells)
    corner, largest = cells[:, :height], np.abs(cells).max()
    is_like_adjacency = not corner.diagonal().any() or (corner == corner.T).all() or largest <= 1
    if is_like_adjacency or width >= WIDER_THAN_EDGE_LISTS or (cells[:, :2] % 1).any():
        return True
    if largest < LIKE_AN_ID_OR_A_TIME:
        raise InputError(name, MATRIX_OR_EDGES)
    return False


def _tiny_is_matrix(name: str, cells: np.ndarray) -> bool:
    """Two or three edges look much the same, so this asks for more."""
    is_symmetric, has_fractions = (cells == cells.T).all(), (cells[:, :2] % 1).any()
    is_small = np.abs(cells).max() <= 1
    is_level = not cells.diagonal().any() or ((cells.diagonal() == 1).all() and is_small)
    if len(cells) == 2:
        return bool(is_symmetric and is_level and (has_fractions or cells.min() < 0))
    if (is_symmetric and is_level) or (has_fractions and (is_symmetric or is_level)):
        return bool(cells.any())
    is_half = not np.tril(cells, -1).any() or not np.triu(cells, 1).any()
    if is_level and is_small and (is_half or cells[:, :2].min() < 0 or cells[:, 2].min() >= 0):
        raise InputError(name, MATRIX_OR_EDGES)
    return False


def is_wide_matrix(cells: np.ndarray) -> bool:
    """Whether, in a table of numbers, the column that would be the targets is just like all that follow."""
    height, width = cells.shape
    if width < 4 or height < 2:
        return False
    rest, is_signed, has_fractions = cells[:, 1:], cells.min(axis=0) < 0, (cells % 1).max(axis=0) > 0
    if np.isin(rest, (-1, 0, 1)).all():
        return bool(is_signed[1] or (height > 2 and (width > 4 or np.isin(cells[:, 0], (-1, 0, 1)).all())))
    if any(trait[2] and trait.sum() == 1 for trait in (is_signed, has_fractions)):
        return False  # the third column stands out, as signs do
    if has_fractions[1] != (has_fractions[2:].mean() > 0.5) or width < 5 or height < 3:
        return False
    largest = np.abs(rest).max(axis=0)
    is_alike = (largest <= ALIKE_WITHIN * largest[0]) & (largest[0] <= ALIKE_WITHIN * largest)
    return bool(is_alike.all() or (width >= WIDER_THAN_EDGE_LISTS and is_alike.mean() > 0.8))


def check_declared_vertices(name: str, vertices: int, rows: int, line: int | None = None) -> None:
    """Refuse a count of vertices that `rows` rows come nowhere near explaining."""
    if vertices > MAX_VERTICES:
        raise InputError(name, f"declares {vertices:,} vertices, and the limit is {MAX_VERTICES:,}", line)
    if vertices - 2 * rows > MAX_DECLARED_ISOLATED_VERTICES:
        cause = f"more than the limit of {MAX_DECLARED_ISOLATED_VERTICES:,} would be isolated"
        raise InputError(name, f"declares {vertices:,} vertices, of which {cause}", line)


def check_shape(name: str, shape: Sequence[int], entries: int, options: ReadOptions) -> None:
    height, width = shape
    check_declared_vertices(name, height + width if options.bipartite else max(shape), entries)
    if height != width and not options.bipartite:
        cause = f"is a matrix of {height:,} rows and {width:,} columns"
        hint = "if they are separate kinds of vertex, give --bipartite; for an edge list, give --format edges"
        raise InputError(name, f"{cause}; {hint}")


def positions_in(entries: EdgeList, indices: pa.ChunkedArray, size: int) -> np.ndarray:
    """A column of `entries`, which must hold indices from 1 to `size`, as positions from 0."""
    if pa.types.is_integer(indices.type):
        numbers = numbers_of(whole(indices))
    else:
        numbers = np.array(
            [int(text) if re.fullmatch(r"\+?[0-9]{1,18}", text) else 0 for text in indices.to_pylist()]
        )
    outside = np.flatnonzero((numbers < 1) | (numbers > size))
    if len(outside):
        index = excerpt(str(indices[int(outside[0])].as_py()))
        raise entries.place_of(int(outside[0])).error(f"the index {index} is not one of 1 to {size:,}")
    return numbers.astype(np.int64) - 1


def from_entries(
    entries: EdgeList, row: np.ndarray, column: np.ndarray, row_ids: pa.Array, column_ids: pa.Array
) -> EdgeList:
    """`entries` less its zeros, with the ids of the positions `row` and `column` in place of its own.

    The ids stay encoded as those positions, so that only the matrix's names have to be numbered.
    """
    entries.source, entries.target = (
        pa.DictionaryArray.from_arrays(arrow(positions.astype(np.int32, copy=False)), ids, safe=False)
        for positions, ids in ((row, row_ids), (column, column_ids))
    )
    entries.vertices, entries.target_vertices = row_ids, column_ids
    entries.detected["shape"] = [len(row_ids), len(column_ids)]
    if entries.value is not None and not all(over_slices(np.all, entries.value)):
        entries.counts["zero_entries"] = int((entries.value == 0).sum())
        entries.keep(np.flatnonzero(entries.value))
    return entries
