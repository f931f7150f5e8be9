"""A series: the partitions that differ only in their place along one key, which is usually the window."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..core.arrays import filled, whole
from .regrouping import WINDOW_KEYS


class Series(NamedTuple):
    order: np.ndarray  # partitions: those of one series, in its order, and then those of the next
    is_first: np.ndarray  # for each of `order`, whether it starts a series


def window_axis(cumulative: bool) -> tuple[str, ...]:
    """The keys that change from one window of a series to the next."""
    return WINDOW_KEYS[cumulative:]


def in_series(keys: pa.Table, axis: tuple[str, ...], chosen: np.ndarray) -> Series:
    """The `chosen` partitions as series along the keys `axis`, which hold numbers or times."""
    others = [
        filled(whole(keys[name]).dictionary_encode(null_encoding="encode").indices)
        for name in keys.column_names
        if name not in axis
    ]
    places = [filled(_as_numbers(keys[name])) for name in axis]
    order = chosen[np.lexsort([each[chosen] for each in reversed(others + places)])]
    is_first = np.arange(len(order)) == 0
    for codes in others:
        is_first[1:] |= np.diff(codes[order]) != 0
    return Series(order, is_first)


def _as_numbers(column: pa.ChunkedArray) -> pa.Array:
    is_time = pa.types.is_temporal(column.type)
    return whole(column).view(f"int{column.type.bit_width}") if is_time else whole(column)
