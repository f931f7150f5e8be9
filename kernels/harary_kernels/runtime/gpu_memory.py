"""How jobs allocate GPU memory: small arrays from a pool, and large ones each by itself.

A pool would cut small arrays out of a large one's block, and could then never give that block back.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import cupy as cp

LARGE_BYTES = 2**28


class _Allocator:
    def __init__(self, outer: Callable[[int], Any]) -> None:
        owner = getattr(outer, "__self__", None)
        self.pool = owner if isinstance(owner, cp.cuda.MemoryPool) else cp.cuda.MemoryPool(outer)
        is_plain = self.pool is cp.get_default_memory_pool() and not self.pool.get_limit()
        self._large = _from_cuda if is_plain else outer

    def __call__(self, size: int) -> Any:
        allocate = self._large if size >= LARGE_BYTES else self.pool.malloc
        try:
            return allocate(size)
        except (MemoryError, cp.cuda.runtime.CUDARuntimeError):
            self.pool.free_all_blocks()
            return allocate(size)


def _from_cuda(size: int) -> Any:
    return cp.cuda.MemoryPointer(cp.cuda.Memory(size), 0)


def pooled() -> AbstractContextManager[object]:
    """Importing cuDF turns CuPy's own pool off, so one is made if need be."""
    outer = cp.cuda.get_allocator()
    return nullcontext() if isinstance(outer, _Allocator) else cp.cuda.using_allocator(_Allocator(outer))


def free_bytes() -> int:
    return int(cp.cuda.runtime.memGetInfo()[0] + _pool().free_bytes())


def release_idle() -> None:
    """Give the pool's idle blocks back, for a library that allocates by itself."""
    _pool().free_all_blocks()


def _pool() -> Any:
    allocator = cp.cuda.get_allocator()
    return allocator.pool if isinstance(allocator, _Allocator) else cp.get_default_memory_pool()
