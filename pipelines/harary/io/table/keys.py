"""The extra columns of rows: a time, and the keys that split them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import ENCODED, TEXT, arrow, decoded, flags_of, whole
from ...core.cells import as_text
from ...core.errors import InputError
from ...core.graph import positions_as_read
from ...core.options.reading import ReadOptions
from ..edge_list import BadRow, EdgeList
from ..limits import MAX_BAD_ROWS
from .ids import ids_from_text
from .times import read_times, why_no_time


def checked(name: str, listed: EdgeList, options: ReadOptions) -> EdgeList:
    """`listed`, which has each extra column."""
    if not len(listed):
        empty = [pa.chunked_array([], TEXT) for _ in options.extra_columns]
        return replace(listed, extra=empty, extra_names=list(options.extra_columns))
    if len(listed.extra) < len(options.extra_columns):
        cause = (
            f"is not a table of edges ({listed.detected['format']}), so it has no column for --by or --time"
        )
        raise InputError(name, cause)
    return listed


def take_times(
    name: str, listed: EdgeList, options: ReadOptions, form: str | None = None
) -> np.ndarray | None:
    """Each row's microseconds since 1970. A row without a time is a bad row, and is taken out of `listed`.

    `form` is that of the `Times` of a longer column, of which this is a piece.
    """
    if options.time is None:
        return None
    column = listed.extra[options.extra_columns.index(options.time)]
    times, unreadable, _ = read_times(column, options.time_format, listed.places(name), form)
    if not unreadable.any():
        return times
    for row in map(int, np.flatnonzero(unreadable)):
        place, text = listed.place_of(row, name), as_text(whole(column.slice(row, 1)))[0].as_py() or ""
        cause = why_no_time(text)
        if options.bad_rows == "error" or len(listed.bad_rows) >= MAX_BAD_ROWS:
            raise place.error(cause)
        listed.bad_rows.append(BadRow(place, cause, text))
    listed.skipped = np.union1d(listed.skipped, positions_as_read(np.flatnonzero(unreadable), listed.skipped))
    listed.keep(np.flatnonzero(~unreadable))
    return times[~unreadable]


def ranked_keys(source: str, name: str, column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct values of a key in order, null last, and each row's position among them as int32.

    Text that holds only integers and empty cells becomes integers and null.
    """
    encoded = encoded_key(source, name, column)
    with _explaining(source, name, column):
        values = encoded.chunks[-1].dictionary
        values = _as_integers_if_all_are(values) if values.type == TEXT else values
        distinct = values.unique().sort()
    rank = pc.index_in(values, distinct, skip_nulls=False)
    codes = whole(pa.chunked_array([rank.take(chunk.indices) for chunk in encoded.chunks]))
    is_short = distinct.type == TEXT and distinct.nbytes < 2**31
    return distinct.cast(pa.string()) if is_short else distinct, np.from_dlpack(codes)


def encoded_key(source: str, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A key with one dictionary, in which null is a value like any other."""
    with _explaining(source, name, column):
        if column.type == ENCODED and not column.null_count:
            return column.unify_dictionaries()
        if pa.types.is_floating(column.type):
            column = pc.add(column, pa.scalar(0, column.type))  # -0.0 is 0.0
        return decoded(column).dictionary_encode(null_encoding="encode")


@contextmanager
def _explaining(source: str, name: str, column: pa.ChunkedArray) -> Iterator[None]:
    try:
        yield
    except pa.ArrowException:
        raise InputError(source, f"the column {name!r} has the type {column.type}, unfit for --by") from None


def _as_integers_if_all_are(texts: pa.Array) -> pa.Array:
    filled = flags_of(pc.binary_length(texts).cast(pa.bool_()).fill_null(False))
    numbers = ids_from_text(texts.filter(arrow(filled)))
    return (
        texts
        if numbers.type == TEXT or not filled.any()
        else numbers.take(arrow(filled.cumsum() - 1, filled))
    )
