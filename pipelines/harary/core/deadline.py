"""A time limit that a search polls between its steps."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Deadline:
    """Starts counting when it is made. A limit of None never runs out."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._start = time.monotonic()

    def end_now(self) -> None:
        self.seconds = min(self.seconds, self.elapsed)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the time that the block takes out of the count."""
        start = time.monotonic()
        yield
        self._start += time.monotonic() - start

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    @property
    def expired(self) -> bool:
        return time.monotonic() - self._start >= self.seconds

    def check(self) -> None:
        """Raise `TimeoutError` if the time is up. This is for work that has nothing to show until it ends."""
        if self.expired:
            raise TimeoutError

    def __call__(self) -> bool:
        """Return `expired`, so that a kernel can take a deadline as its `stop`."""
        return self.expired
