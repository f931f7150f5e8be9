"""The one place where CUDA kernels are compiled, checked and launched.

CuPy checks no argument: it ignores strides and passes every Python int as 64 bits. Here each argument is
checked against, or converted to, the type that the kernel's own signature declares. A struct parameter
takes any object that has its fields as attributes, and a pointer takes None for a null pointer.
"""

import operator
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy as cp
import numpy as np

from .compiling import COMPILER_LOG, OPTIONS
from .signatures import SCALARS, Parameter, kernel_parameters, read_source, struct_fields

WARP = 32
BLOCK = 256
MAX_BLOCKS = 2**31 - 1

Converter = Callable[[Any], Any]


class CudaModule:
    """The kernels of one `.cu` file, compiled at their first launch and cached on disk by CuPy."""

    def __init__(self, launcher: str, file_name: str) -> None:
        """`launcher` is the `__file__` of a module in the same folder as `file_name`."""
        self._path = Path(launcher).with_name(file_name)
        self._kernels: dict[tuple[str, bool], _Kernel] = {}

    def launch(self, name: str, threads: int, *arguments: Any) -> None:
        """Run `name` on `threads` threads, rounded up to whole blocks. Zero threads do nothing."""
        blocks = -(-int(threads) // BLOCK)
        if blocks > MAX_BLOCKS:
            raise ValueError(f"{name}: {threads} threads are more than one launch can hold")
        self._kernel(name, resident=False).start(blocks, arguments)

    def launch_resident(self, name: str, threads: int, *arguments: Any) -> None:
        """Run `name` on at most as many threads as the GPU holds at once.

        The kernel strides over its work by `thread_count()`, and may call `grid_barrier`.
        """
        kernel = self._kernel(name, resident=True)
        kernel.start(min(-(-int(threads) // BLOCK), kernel.resident_blocks), arguments)

    def resident_threads(self, name: str) -> int:
        """The most threads that `launch_resident` starts for `name`."""
        return self._kernel(name, resident=True).resident_blocks * BLOCK

    def _kernel(self, name: str, resident: bool) -> "_Kernel":
        if (name, resident) not in self._kernels:
            self._kernels[name, resident] = _Kernel(read_source(self._path), name, resident)
        return self._kernels[name, resident]


class _Kernel:
    def __init__(self, source: str, name: str, resident: bool) -> None:
        self._name = name
        self._converters = [_converter(source, name, each) for each in kernel_parameters(source, name)]
        self._function = cp.RawKernel(source, name, OPTIONS, enable_cooperative_groups=resident)
        self._function.compile(log_stream=COMPILER_LOG)
        per_processor = cp.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(
            self._function.kernel.ptr, BLOCK, 0
        )
        self.resident_blocks: int = per_processor * cp.cuda.Device().attributes["MultiProcessorCount"]

    def start(self, blocks: int, arguments: tuple[Any, ...]) -> None:
        if len(arguments) != len(self._converters):
            raise TypeError(f"{self._name} takes {len(self._converters)} arguments, not {len(arguments)}")
        values = tuple(convert(each) for convert, each in zip(self._converters, arguments, strict=True))
        if blocks:
            self._function((blocks,), (BLOCK,), values)


def _converter(source: str, owner: str, parameter: Parameter) -> Converter:
    """A function from a Python value to the NumPy value that CuPy copies into the kernel's parameter."""
    if parameter.pointer or parameter.type in SCALARS:
        check, scalar = _checker(owner, parameter), _passed_as(parameter).type
        return lambda value: scalar(check(value))
    fields = struct_fields(source, parameter.type)
    checks = [(field.name, _checker(f"{owner}: {parameter.name}", field)) for field in fields]
    layout = np.dtype([(field.name, _passed_as(field)) for field in fields], align=True)
    packer = struct.Struct("".join(_passed_as(field).char for field in fields))

    def pack(value: Any) -> np.ndarray:
        packed = packer.pack(*[check(getattr(value, name)) for name, check in checks])
        return np.frombuffer(packed.ljust(layout.itemsize, b"\0"), layout)

    return pack


def _passed_as(parameter: Parameter) -> np.dtype:
    return SCALARS["u64" if parameter.pointer else parameter.type]


def _checker(owner: str, parameter: Parameter) -> Converter:
    """A function from an array to its address, or from a number to a Python number, that checks its type."""
    dtype = SCALARS[parameter.type]
    if not parameter.pointer:
        return operator.index if dtype.kind in "iu" else float if dtype.kind == "f" else bool

    def address(array: Any) -> int:
        if array is None:
            return 0
        if not (isinstance(array, cp.ndarray) and array.dtype == dtype and array.flags.c_contiguous):
            found = (
                f"{type(array).__module__}.{type(array).__name__} of {getattr(array, 'dtype', 'no dtype')}"
            )
            raise TypeError(f"{owner}: {parameter.name} needs a contiguous CuPy {dtype} array, not a {found}")
        return int(array.data.ptr)

    return address
