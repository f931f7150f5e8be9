"""Windows on the calendar, in UTC. Times are microseconds since 1970.

Window `k` starts `k` steps after a fixed origin, so new rows never move a window. Months count from the
year 0, so that quarters and decades start where people expect. Weeks start on a Monday.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..core.options.splitting import SECONDS, Span, SplitOptions

MICRO = 10**6
DAY = SECONDS["d"] * MICRO
FIRST_MONDAY = 4 * DAY
MONTHS_TO_1970 = 12 * 1970


@dataclass(frozen=True)
class Windows:
    length: Span
    step: Span

    @classmethod
    def of(cls, options: SplitOptions) -> "Windows":
        assert options.window is not None
        return cls(Span.parse(options.window), Span.parse(options.step or options.window))

    @property
    def reach(self) -> int:
        """At most this many windows before the last that starts by some time also hold that time."""
        if self.length.months and self.step.months:
            return (self.length.months - 1) // self.step.months
        longest = self.length.seconds + 31 * SECONDS["d"] * self.length.months
        return (longest - 1) // (self.step.seconds + 28 * SECONDS["d"] * self.step.months)

    def last_started(self, times: np.ndarray) -> np.ndarray:
        if self.step.months:
            return (_months(times) + MONTHS_TO_1970) // self.step.months
        return (times - self._origin) // (self.step.seconds * MICRO)

    def ticks(self, times: np.ndarray) -> np.ndarray:
        """A number for each time. Times with the same one are in the same windows."""
        if not (self.length.seconds or self.step.seconds):
            return (_months(times) + MONTHS_TO_1970) // math.gcd(self.length.months, self.step.months)
        day = SECONDS["d"] * bool(self.length.months or self.step.months)
        return (times - self._origin) // (math.gcd(self.length.seconds, self.step.seconds, day) * MICRO)

    def starts(self, numbers: np.ndarray) -> np.ndarray:
        if self.step.months:
            return _start_of(numbers * self.step.months - MONTHS_TO_1970)
        return numbers * self.step.seconds * MICRO + self._origin

    def ends(self, numbers: np.ndarray) -> np.ndarray:
        """A month from 31 January ends on the last day of February."""
        starts = self.starts(numbers)
        if not self.length.months:
            return starts + self.length.seconds * MICRO
        month, later = _months(starts), _months(starts) + self.length.months
        day, clock = np.divmod(starts - _start_of(month), DAY)
        return np.minimum(_start_of(later) + day * DAY, _start_of(later + 1) - DAY) + clock

    @property
    def _origin(self) -> int:
        return FIRST_MONDAY if self.step.seconds % SECONDS["w"] == 0 else 0


def _months(times: np.ndarray) -> np.ndarray:
    return times.view("M8[us]").astype("M8[M]").view(np.int64)


def _start_of(months: np.ndarray) -> np.ndarray:
    return months.view("M8[M]").astype("M8[us]").view(np.int64)
