"""Deadlines for waiting, and the time limit that a search polls between its steps."""

import math
import time
from collections.abc import Callable

from harary_kernels.runtime.clock import SEARCH_CLOCK


class Deadline:
    """Starts counting when it is made. A limit of None never runs out."""

    clock: Callable[[], float] = staticmethod(time.monotonic)

    def __init__(self, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._start = self.clock()

    def end_now(self) -> None:
        self.seconds = min(self.seconds, self.elapsed)

    @property
    def elapsed(self) -> float:
        return self.clock() - self._start

    @property
    def remaining(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    @property
    def expired(self) -> bool:
        return self.clock() - self._start >= self.seconds

    def check(self) -> None:
        """Raise `TimeoutError` if the time is up. This is for work that has nothing to show until it ends."""
        if self.expired:
            raise TimeoutError

    def __call__(self) -> bool:
        """Return `expired`, so that a kernel can take a deadline as its `stop`."""
        return self.expired


class TimeLimit(Deadline):
    """The deadline of a search. It leaves out the time that kernels take to compile and to load."""

    clock = staticmethod(SEARCH_CLOCK)
