"""How many CPU threads a job may use. Asking does not import Numba."""

import os
import sys


def thread_count() -> int:
    """The threads that a `prange` loop uses; NUMBA_NUM_THREADS sets it."""
    if "numba" in sys.modules:
        return int(sys.modules["numba"].get_num_threads())
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("NUMBA_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else cores
