"""Holds NumPy's and SciPy's BLAS to one thread.

The number of threads sets the order of a sum, and Dask's workers have one, so results would differ on a
cluster. Each library also has threads of its own, which spin while the other's work.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

_LOCK, _LIMITS, _HOLDERS = Lock(), ExitStack(), list[None]()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS in the whole process, until the last thread that asked for it has left its block."""
    with _LOCK:
        if not _HOLDERS:
            _LIMITS.enter_context(_libraries().limit(limits=1))
        _HOLDERS.append(None)
    try:
        yield
    finally:
        with _LOCK:
            _HOLDERS.pop()
            if not _HOLDERS:
                _LIMITS.close()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    import_module("scipy.linalg")  # a controller sees only what is loaded
    return ThreadpoolController().select(user_api="blas")
