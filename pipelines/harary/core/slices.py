"""Spreads NumPy's work on long host arrays over the cores, in slices whose temporaries stay in the cache."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from harary_kernels.runtime.threads import thread_count

Found = TypeVar("Found")
Item = TypeVar("Item")

SLICE = 2**18


def in_threads(function: Callable[[Item], Found], items: Iterable[Item], threads: int) -> Iterator[Found]:
    """`function` of each of `items`, in order. No more of them are held than the `threads` are working on."""
    with ThreadPoolExecutor(max(threads, 1)) as pool:
        waiting = deque[Future[Found]]()
        for item in items:
            waiting.append(pool.submit(function, item))
            while waiting and (len(waiting) > threads or waiting[0].done()):
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def over_ranges(function: Callable[[slice], Found], length: int, width: int = 1) -> list[Found]:
    """`function` of each slice of `range(length)`, in order: at least one. Each row has `width` values."""
    if length <= (step := max(SLICE // max(width, 1), 1)):
        return [function(slice(0, length))]
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(function, (slice(at, min(at + step, length)) for at in range(0, length, step))))


def over_slices(function: Callable[..., Found], *arrays: np.ndarray) -> list[Found]:
    """`function` of the same slice of each of the equally long `arrays`, for each slice in order."""
    return over_ranges(lambda rows: function(*(each[rows] for each in arrays)), len(arrays[0]))
