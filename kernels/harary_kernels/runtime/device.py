"""Where arrays live and kernels run. Nothing here imports a GPU library until a GPU is used."""

import importlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""A NumPy array on the CPU, a CuPy array on a GPU."""

_BYTES_FOR_THREADS = 2**26
_COPY_THREADS = 8


@dataclass(frozen=True)
class Device:
    """The CPU, or the process's current GPU."""

    name: Literal["cpu", "gpu"]

    @property
    def xp(self) -> Any:
        """The array library: NumPy or CuPy."""
        return np if self.name == "cpu" else importlib.import_module("cupy")

    def twin(self, family: str) -> ModuleType:
        """The module of the package `family` that runs here: its `cpu` or its `gpu`."""
        return importlib.import_module(f"{family}.{self.name}")

    def put(self, array: Array, dtype: Any = None) -> Array:
        """`array` as a contiguous array on this device, copied only if it must be."""
        moved = to_host(array) if self.name == "cpu" else self.xp.asarray(array)
        return self.xp.ascontiguousarray(moved, dtype)

    def free_bytes(self) -> int:
        """Memory that new arrays could take now."""
        if self.name == "cpu":
            import psutil

            return int(psutil.virtual_memory().available)
        cupy = self.xp
        return int(cupy.cuda.runtime.memGetInfo()[0] + cupy.get_default_memory_pool().free_bytes())

    def pooled(self) -> AbstractContextManager[object]:
        """A context in which freed arrays are reused. Importing cuDF turns CuPy's own pool off."""
        if self.name == "cpu":
            return nullcontext()
        cuda = self.xp.cuda
        if isinstance(getattr(cuda.get_allocator(), "__self__", None), cuda.MemoryPool):
            return nullcontext()
        pool = cuda.MemoryPool(cuda.get_allocator())

        def allocate(size: int) -> Any:
            try:
                return pool.malloc(size)
            except MemoryError:  # a pool gives up its idle blocks for CUDA's own error, but not for RMM's
                pool.free_all_blocks()
                return pool.malloc(size)

        return cuda.using_allocator(allocate)

    def synchronize(self) -> None:
        """Wait for all queued work."""
        if self.name == "gpu":
            self.xp.cuda.get_current_stream().synchronize()


CPU = Device("cpu")
GPU = Device("gpu")


def device_of(array: Array) -> Device:
    """The device that holds `array`."""
    return GPU if hasattr(array, "__cuda_array_interface__") else CPU


def to_host(array: Array) -> np.ndarray:
    """`array` as a NumPy array, wherever it lives."""
    if device_of(array) is not GPU:
        return np.asarray(array)
    if array.nbytes < _BYTES_FOR_THREADS or array.ndim != 1:
        return array.get()
    # One thread would spend most of a large copy waiting for fresh pages of host memory.
    host, step = np.empty(array.shape, array.dtype), -(-len(array) // _COPY_THREADS)

    def copy(start: int) -> None:
        with array.device:
            array[start : start + step].get(out=host[start : start + step])

    GPU.synchronize()
    with ThreadPoolExecutor(_COPY_THREADS) as pool:
        list(pool.map(copy, range(0, len(array), step)))
    return host
