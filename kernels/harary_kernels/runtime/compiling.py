"""Compiles kernels at their first use, and tells the log, once, that the wait is for a compiler."""

import functools
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import __version__
from .device import GPU, Device
from .signatures import read_source
from .threads import thread_count

OPTIONS = ("--std=c++17",)

_FOLDERS = {
    "everything": ("",),
    "reading": ("runtime", "graph"),
    "frustration": ("frustration", "balance/trees", "balance/cycles"),
    "packing": ("frustration/packing",),
    "balance": tuple(
        f"balance/{name}" for name in ("trees", "components", "cycles", "numbering", "measures")
    ),
}


@functools.cache
def announce_compiling() -> None:
    logging.getLogger("harary.kernels").info("Compiling kernels. This happens once; later runs reuse them.")


class _CompilerLog:
    """A `log_stream` for CuPy, which writes to it only when its cache lacks a module."""

    writes = 0

    def write(self, text: str) -> None:
        self.writes += 1
        announce_compiling()


COMPILER_LOG = _CompilerLog()


@functools.cache
def announce_first_use(device: Device, work: str) -> None:
    """Call this before `work` whose array expressions CuPy may have to compile, which it does silently.

    An empty kernel that is named after the work stands in for them: it enters CuPy's cache in the same run.
    If that is new, the CUDA sources in the folders of `work` are compiled now, on all cores.
    """
    if device == GPU:
        source = f'// {work} in Harary {__version__}\nextern "C" __global__ void stand_in() {{}}\n'
        before = COMPILER_LOG.writes
        device.xp.RawKernel(source, "stand_in").compile(log_stream=COMPILER_LOG)
        if COMPILER_LOG.writes > before:
            folders = (Path(__file__).parents[1] / name for name in _FOLDERS.get(work, ()))
            with ThreadPoolExecutor(thread_count()) as pool:
                list(
                    pool.map(
                        GPU.bound(_compile_file), [file for each in folders for file in each.rglob("*.cu")]
                    )
                )


def _compile_file(path: Path) -> None:
    """Put the kernels of a `.cu` file into CuPy's cache."""
    GPU.xp.RawModule(code=read_source(path), options=OPTIONS).compile()
