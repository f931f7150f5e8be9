"""How many CPU threads a job may use. Numba is not asked, since that would start its threading layer."""

import os


def thread_count() -> int:
    """Return the threads that the kernels use: one for each core, or NUMBA_NUM_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("NUMBA_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else cores
