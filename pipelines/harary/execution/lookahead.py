"""Has the other workers compute the next steps of a series, while this process computes the present one.

Each step is a pure function of its number. So one that is late or lost is simply computed here.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from harary_kernels.runtime.device import Device

from ..core.analysis import Context
from ..core.deadline import Deadline
from .cluster import worker_device

POLL_SECONDS = 0.1
WORTH_SENDING_SECONDS = 0.1
PATIENCE = 3  # a step may take this many times as long as the last one that was computed here
SENDING_SECONDS = 1.0  # and this much more

Step = Callable[[int, Device, Deadline], Any]


class Lookahead:
    """`step` is sent to the workers once. Without a cluster, every step is left to the caller."""

    def __init__(self, step: Step, context: Context, deadline: Deadline) -> None:
        self._step, self._context, self._deadline = step, context, deadline
        self._sent: Any = None
        self._tasks: dict[int, Future[Any]] = {}
        self._left_at: float | None = None
        self._seconds = 0.0

    def result(self, number: int) -> Any:
        """Step `number` from a worker, or None if the caller is to compute it. Ask for the steps in order."""
        if self._context.client is None:
            return None
        if self._left_at is not None:
            self._seconds, self._left_at = time.monotonic() - self._left_at, None
        if (task := self._tasks.pop(number, None)) is not None:
            patience = Deadline(PATIENCE * self._seconds + SENDING_SECONDS)
            while not (wait([task], POLL_SECONDS).done or patience.expired or self._deadline.expired):
                pass
            if task.done() and not task.exception():
                return task.result()
            task.cancel()
        if not self._tasks and self._seconds >= WORTH_SENDING_SECONDS:
            self._submit(number + 1)
        self._left_at = time.monotonic()
        return None

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    def _submit(self, first: int) -> None:
        from .inspection import other_workers
        from .tasks import fetch

        client, timeout = self._context.client, self._context.cluster.cluster_timeout
        others = other_workers(client, timeout, self._context.lead)
        if others and (self._sent is None or self._sent.status != "finished"):
            try:
                (self._sent,) = client.scatter([self._step], others, hash=False, timeout=timeout)
            except (OSError, KeyError):  # a worker has just left
                return
        for number, address in enumerate(others, first):
            arguments = self._sent, number, self._context.running.device, self._deadline.remaining
            self._tasks[number] = fetch(client.submit(_compute, *arguments, workers=address, pure=False))


def _compute(step: Step, number: int, device_name: str, seconds: float) -> Any:
    device = worker_device(device_name)
    with device.pooled():
        return step(number, device, Deadline(seconds))
