"""Numba as every CPU twin uses it: cached on disk, without the GIL, and with a few missing instructions."""

import fcntl
import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import caching, cgutils
from numba.extending import intrinsic

from .subroutines import Kernel
from .threads import thread_count

Function = TypeVar("Function", bound=Callable[..., Any])
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Tasks that touch fewer array elements than this, all together, finish before threads could start.
_WORK_FOR_THREADS = 20_000


class _Cache(caching.FunctionCache):
    """The cache of `cache=True`, which survives an upgrade in place.

    Numba unpickles an index before it checks its age, and fails if a class that the index names has gone.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (AttributeError, ImportError):
            self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Processes take turns. Two that saved at once could give one file's name to different code."""
        with ExitStack() as stack:
            with suppress(OSError):  # some file systems have no locks
                stack.callback(os.close, folder := os.open(self.cache_path, os.O_RDONLY))
                fcntl.flock(folder, fcntl.LOCK_EX)
                stack.callback(fcntl.flock, folder, fcntl.LOCK_UN)  # or a forked child would hold it
            super().save_overload(signature, compiled)


def serial(function: Function) -> Function:
    """Compile `function` for one thread."""
    return _compile(function, allocates=True)


def in_place(function: Function) -> Function:
    """Compile `function`, which allocates nothing, for one thread and without counting references to arrays.

    Counting them at each call would cost more than the work of a short function that takes many arrays.
    """
    return _compile(function)


def inlined(function: Function) -> Function:
    """As `in_place`, and copied into each caller. A call would pass seven words for each array."""
    return _compile(function, inline=True)


def _compile(function: Function, allocates: bool = False, inline: bool = False) -> Function:
    dispatcher = Kernel(function, nopython=True, nogil=True, _nrt=allocates, forceinline=inline)
    # Numba may be able to write neither beside the source nor in the user's cache folder.
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


@contextmanager
def thread_map(tasks: int, work: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Give a `map` that spreads this many tasks over the cores. Each touches about `work` elements.

    This is the only way in which kernels use threads, and these end with the block. Numba's own threading
    layers abort the process after a fork (GNU OpenMP) or under two calling threads (workqueue).
    """
    if (threads := _threads_for(tasks, work)) < 2:
        yield map
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield pool.map


def in_threads(function: Callable[[Task], Outcome], tasks: Collection[Task], work: int) -> list[Outcome]:
    """Return `function` of each task, by a `thread_map`."""
    if _threads_for(len(tasks), work) < 2:
        return list(map(function, tasks))
    with thread_map(len(tasks), work) as mapped:
        return list(mapped(function, tasks))


def _threads_for(tasks: int, work: int) -> int:
    return 1 if tasks < 2 or work * tasks < _WORK_FOR_THREADS else min(thread_count(), tasks)


def slices(length: int) -> list[slice]:
    """`range(length)` cut into one slice for each thread."""
    threads = thread_count()
    return [slice(length * part // threads, length * (part + 1) // threads) for part in range(threads)]


@intrinsic
def popcount(typing_context: Any, word: Any) -> Any:
    """popcount(word): the number of set bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, builder.ctpop(arguments[0]), word, numba.int64)

    return numba.int64(word), generate


@intrinsic
def lowest_bit(typing_context: Any, word: Any) -> Any:
    """lowest_bit(word): the position of the lowest set bit of a nonzero word."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        position = builder.cttz(arguments[0], context.get_constant(numba.boolean, True))
        return context.cast(builder, position, word, numba.int64)

    return numba.int64(word), generate


@intrinsic
def atomic_add(typing_context: Any, array: Any, index: Any, amount: Any) -> Any:
    """atomic_add(array, index, amount): add to one element of a contiguous integer array, thread-safely."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        element = builder.gep(data, [context.cast(builder, arguments[1], index, numba.int64)])
        value = context.cast(builder, arguments[2], amount, array.dtype)
        return builder.atomic_rmw("add", element, value, "monotonic")

    return array.dtype(array, index, amount), generate


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """prefetch(array, index): start to load one element of a contiguous array into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        element = builder.gep(data, [context.cast(builder, arguments[1], index, numba.int64)])
        address, hints = builder.bitcast(element, cgutils.voidptr_t), map(cgutils.int32_t, (0, 3, 1))
        values = [address, *hints]  # to read, into every level, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), values)

    return numba.void(array, index), generate
