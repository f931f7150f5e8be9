"""Spreads NumPy's work on long host arrays over the cores, in slices whose temporaries stay in the cache."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from harary_kernels.runtime.threads import thread_count

Found = TypeVar("Found")

SLICE = 2**18


def over_ranges(function: Callable[[slice], Found], length: int, step: int = SLICE) -> list[Found]:
    """`function` of each slice of `range(length)`, in order. There is at least one slice."""
    if length <= step:
        return [function(slice(0, length))]
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(function, (slice(at, min(at + step, length)) for at in range(0, length, step))))


def over_slices(function: Callable[..., Found], *arrays: np.ndarray) -> list[Found]:
    """`function` of the same slice of each of the equally long `arrays`, for each slice in order."""
    return over_ranges(lambda rows: function(*(each[rows] for each in arrays)), len(arrays[0]))
