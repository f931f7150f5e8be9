"""Tells the log, once, that the wait is for a compiler."""

import functools
import logging

from .. import __version__
from .device import GPU, Device


@functools.cache
def announce_compiling() -> None:
    logging.getLogger("harary.kernels").info("Compiling kernels. This happens once; later runs reuse them.")


class _CompilerLog:
    """A `log_stream` for CuPy, which writes to it only when its cache lacks a module."""

    def write(self, text: str) -> None:
        announce_compiling()


COMPILER_LOG = _CompilerLog()


@functools.cache
def announce_first_use(device: Device, work: str) -> None:
    """Call this before `work` whose array expressions CuPy may have to compile, which it does silently.

    An empty kernel that is named after the work stands in for them: it enters CuPy's cache in the same run.
    """
    if device == GPU:
        source = f'// {work} in Harary {__version__}\nextern "C" __global__ void stand_in() {{}}\n'
        device.xp.RawKernel(source, "stand_in").compile(log_stream=COMPILER_LOG)
