"""Has the other workers compute the next steps of a series, while this process computes the present one.

Each step is a pure function of its number. So one that is late or lost is simply computed here.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

from harary_kernels.runtime.device import Device

from ..core.analysis import Context
from ..core.deadline import Deadline, TimeLimit

POLL_SECONDS = 0.1
WORTH_SENDING_SECONDS = 0.1
PATIENCE = 3  # a step may take this many times as long as the last one that was computed here
SENDING_SECONDS = 1.0  # and this much more

Step = Callable[[int, Device, Deadline], Any]


class Lookahead:
    """`step` is sent to the workers once. Without a cluster, every step is left to the caller."""

    def __init__(self, step: Step, context: Context, deadline: Deadline) -> None:
        self._step, self._executor, self._deadline = step, context.executor, deadline
        self._tasks: dict[int, Future[Any]] = {}
        self._left_at: float | None = None
        self._seconds = 0.0

    def result(self, number: int) -> Any:
        """Step `number` from a worker, or None if the caller is to compute it. Ask for the steps in order."""
        if self._executor is None:
            return None
        if self._left_at is not None:
            self._seconds, self._left_at = time.monotonic() - self._left_at, None
        if (task := self._tasks.pop(number, None)) is not None:
            patience = Deadline(PATIENCE * self._seconds + SENDING_SECONDS)
            while not (wait([task], POLL_SECONDS).done or patience.expired or self._deadline.expired):
                pass
            if task.done() and not task.exception() and task.result().values:
                return task.result().values[0]
            task.cancel()
        if not self._tasks and self._seconds >= WORTH_SENDING_SECONDS:
            for later in range(number + 1, number + 1 + self._executor.other_workers):
                self._tasks[later] = self._executor.submit(
                    _compute, self._step, (later, self._deadline.remaining)
                )
        self._left_at = time.monotonic()
        return None

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()


def _compute(step: Step, work: tuple[int, float], executor: Any) -> Iterator[Any]:
    """A step that was cut short is withheld, since the caller's clock may have stood and left it time."""
    number, limit = work[0], TimeLimit(work[1])
    with executor.device.pooled():
        found = step(number, executor.device, limit)
    if not limit.expired:
        yield found
