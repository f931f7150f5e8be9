"""The clock of time limits, which stands while any thread compiles or loads a kernel.

Running a small input first cannot replace it, because CuPy compiles other kernels for large arrays.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock


class Clock:
    """Seconds from an arbitrary start. Reading takes no lock, so that a signal handler may do it."""

    def __init__(self) -> None:
        self._lock, self._stops = Lock(), 0
        self._state = True, 0.0  # whether it runs, and then how far it lags, or else what it shows

    def __call__(self) -> float:
        runs, seconds = self._state
        return time.monotonic() - seconds if runs else seconds

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Leave out the time that the block takes. Blocks may nest, and overlap on several threads."""
        with self._lock:
            self._stops, self._state = self._stops + 1, (False, self())
        try:
            yield
        finally:
            with self._lock:
                self._stops -= 1
                if not self._stops:
                    self._state = True, time.monotonic() - self()


SEARCH_CLOCK = Clock()
