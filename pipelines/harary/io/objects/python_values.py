"""Turns columns of Python objects into Arrow without letting an integer pass through a float."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import pyarrow as pa

from ...core.arrays import text_array
from ...core.errors import InputError
from ..table.ids import ids_from_text


def arrow_column(values: Any) -> pa.Array | pa.ChunkedArray:
    """A series, an array or a list in Arrow. Values of mixed types become their text."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
        items = list(values)
    if all(isinstance(item, Integral) for item in items):
        return ids_from_text(text_array([str(int(item)) for item in items]))
    return text_array(["" if _is_missing(item) else str(item) for item in items])


def vertex_ids(name: str, vertices: Sequence[Any]) -> pa.Array:
    """Ids for vertices of any hashable type: integers if all are, and otherwise their text."""
    are_integers = all(isinstance(vertex, Integral) and not isinstance(vertex, bool) for vertex in vertices)
    ids = text_array([str(vertex) for vertex in vertices])
    if len(ids.unique()) < len(ids):
        raise InputError(name, "two vertices have the same name, or would have as text")
    return ids_from_text(ids) if are_integers else ids


def _is_missing(item: Any) -> bool:
    return item is None or type(item).__name__ == "NAType" or (isinstance(item, float) and math.isnan(item))
