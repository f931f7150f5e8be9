"""Starts the CUDA driver beside Python's imports, which take about as long. It imports nothing heavy."""

import ctypes
import functools
import sys
import threading
from contextlib import suppress


@functools.cache
def start_cuda() -> None:
    """Make the first GPU's context in the background, unless the program already has CuPy to choose one."""
    if "cupy" not in sys.modules:
        threading.Thread(target=_make_context).start()


def _make_context() -> None:
    with suppress(OSError):  # CuPy meets every failure again, and explains it
        driver = ctypes.CDLL("libcuda.so.1")
        if driver.cuInit(0) == 0:
            driver.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0)
