"""Where arrays live and kernels run. Nothing here imports a GPU library until a GPU is used."""

import functools
import importlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal, ParamSpec, TypeAlias, TypeVar

import numpy as np

from .clock import SEARCH_CLOCK
from .host_memory import host_memory

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
Array: TypeAlias = Any
"""A NumPy array on the CPU, a CuPy array on a GPU."""

_BYTES_FOR_THREADS = 2**24
_COPY_THREADS = 8


@functools.cache  # a search of a small graph calls thousands of kernels
@SEARCH_CLOCK.stopped()
def _module(*path: str) -> ModuleType:
    return importlib.import_module(".".join(path))


@functools.cache
def _cupy() -> ModuleType:
    """CuPy, with the search clock stopped in the function that gives it every kernel. It has no hook."""
    compiler: Any = _module("cupy.cuda.compiler")
    with suppress(AttributeError):  # the name is private, and a release without it can still do the work
        compiler._compile_module_with_cache = SEARCH_CLOCK.stopped()(compiler._compile_module_with_cache)
    return _module("cupy")


@dataclass(frozen=True)
class Device:
    """The CPU, or the process's current GPU."""

    name: Literal["cpu", "gpu"]

    @property
    def xp(self) -> Any:
        """The array library: NumPy or CuPy."""
        return np if self.name == "cpu" else _cupy()

    def twin(self, family: str) -> ModuleType:
        """The module of the package `family` that runs here: its `cpu` or its `gpu`."""
        return _module(family, self.name)

    def put(self, array: Array, dtype: Any = None) -> Array:
        """`array` as a contiguous array on this device, copied only if it must be."""
        if self.name == "cpu":
            return np.ascontiguousarray(array if type(array) is np.ndarray else to_host(array), dtype)
        return self.xp.ascontiguousarray(self.xp.asarray(array), dtype)

    def free_bytes(self) -> int:
        """Memory that new arrays could take now."""
        if self.name == "cpu":
            return host_memory().free
        from .gpu_memory import free_bytes

        return free_bytes()

    def pooled(self) -> AbstractContextManager[object]:
        """A context in which small arrays that are freed are reused."""
        if self.name == "cpu":
            return nullcontext()
        from .gpu_memory import pooled

        return pooled()

    def bound(self, function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        """`function`, made to use the caller's GPU on whichever thread it runs."""
        if self.name == "cpu":
            return function
        cuda, number = self.xp.cuda, self.xp.cuda.Device().id

        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
            with cuda.Device(number):
                return function(*arguments, **keywords)

        return call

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
    if array.nbytes < _BYTES_FOR_THREADS:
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
