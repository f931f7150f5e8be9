"""Which vertices the rows and the columns of a matrix are, when their names differ as R leaves them."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.errors import InputError
from ..edge_list import excerpt
from .columns import counts_rows


def name_key(name: str) -> str:
    """What R's `make.names` leaves of a name: it puts dots for other characters, and X before a digit."""
    return re.sub(r"^X(?=[\W\d_])|[\W_]", "", name).casefold() or name


def are_row_numbers(leading: Sequence[str], corner: str, cells: np.ndarray) -> bool:
    """Whether a first column of numbers under the name `corner` names the rows of the other `cells`."""
    if len(set(leading)) < len(leading) or not all(re.fullmatch("[0-9]{1,18}", each) for each in leading):
        return False
    stands_out = len(leading) > 2 and max(map(int, leading)) > 2 * np.abs(cells).max(initial=0)
    return (
        stands_out
        or "id" in re.findall("[a-z]+", corner.casefold())
        or (len(leading) > 2 and counts_rows(leading))
    )


def one_kind(
    name: str, rows: list[str], columns: list[str], is_adjacency: bool
) -> tuple[list[str], list[str]]:
    """The names of the rows and of the columns, spelt alike. Either may be empty.

    `is_adjacency` says that the cells are symmetric, have an empty diagonal, or form a triangle.
    """
    if not rows or not columns or set(rows) == set(columns):
        return rows or columns, columns or rows
    by_key, keys = {name_key(each): each for each in rows}, [name_key(each) for each in columns]
    if len(by_key) == len(rows) and sorted(keys) == sorted(by_key):
        return rows, [by_key[key] for key in keys]
    are_unnamed = counts_rows([re.sub("^[VX]", "", each) for each in columns])
    if len(rows) == len(columns) and are_unnamed + counts_rows(rows) + is_adjacency > 1:
        return (rows, rows) if are_unnamed else (columns, columns)
    odd = min(set(rows) ^ set(columns))
    hint = "if they are separate kinds of vertex, give --bipartite"
    if len(rows) == len(columns) and (is_adjacency or 2 * len(by_key.keys() & keys) >= len(rows)):
        hint = "spell each vertex alike in both, or delete the line of column names"
    raise InputError(name, f"{excerpt(odd)} does not name both a row and a column; {hint}")


def is_like_adjacency(row: np.ndarray, column: np.ndarray, value: np.ndarray, size: int) -> bool:
    """Whether a square matrix's nonzero entries are symmetric, spare the diagonal, or form a triangle."""
    diagonal, forward, back = value[row == column], np.lexsort((column, row)), np.lexsort((row, column))
    is_symmetric = np.array_equal(row[forward], column[back]) and np.array_equal(value[forward], value[back])
    is_half = not (row < column).any() or not (row > column).any()
    return bool(is_symmetric or not len(diagonal) or (is_half and len(diagonal) == size))
