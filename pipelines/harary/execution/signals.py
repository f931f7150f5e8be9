"""Holds back Ctrl-C and SIGTERM until the work is at a point where it can be saved."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, Self

from ..core.analysis import Context
from ..core.deadline import Deadline

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

# Wrappers such as `timeout` signal a process and then its group. A repeat this soon is the same request.
ECHO_SECONDS = 1.0


class HeldSignals:
    """Inside `with`, a stop signal only sets `pending`. It takes effect at `deliver`, or on leaving.

    A second Ctrl-C takes effect at once. Only the main thread gets signals, so elsewhere this does nothing.
    """

    def __init__(self, when_held: Callable[[], None] = lambda: None) -> None:
        self.pending: int | None = None
        self._when_held = when_held
        self._since = 0.0
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers[number] = signal.signal(number, self._hold)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        self.deliver()

    def deliver(self) -> None:
        """Pass the pending signal, if any, to the handler that it was kept from, which usually raises."""
        number, self.pending = self.pending, None
        if number is None:
            return
        if self._handlers[number] == signal.SIG_DFL:
            raise SystemExit(128 + number)  # unlike the default action, this lets a cluster close
        self._handlers[number](number, None)

    def _hold(self, number: int, frame: FrameType | None) -> None:
        if self.pending is None:
            self.pending, self._since = number, time.monotonic()
            self._when_held()
        elif number == signal.SIGINT and time.monotonic() - self._since > ECHO_SECONDS:
            self.deliver()


@contextmanager
def ending_early(deadline: Deadline, context: Context) -> Iterator[list[int]]:
    """If the job keeps partial results, a stop signal only ends `deadline`. The list has it afterwards."""
    taken: list[int] = []
    if not context.keeps_partial:
        yield taken
        return
    with HeldSignals(deadline.end_now) as signals:
        yield taken
        if signals.pending:
            taken.append(signals.pending)
            signals.pending = None


def pass_on(number: int) -> None:
    """Give a signal that `ending_early` took to its handler, which usually raises."""
    with HeldSignals() as signals:
        signals.pending = number


class StopRequest:
    """Stands in for `HeldSignals` on a worker, to which the client passes a signal on."""

    def __init__(self, is_abandoned: Callable[[], bool]) -> None:
        self.is_made = self.is_held = False
        self._is_abandoned = is_abandoned

    def __enter__(self) -> Self:
        self.is_held = True
        return self

    def __exit__(self, *exception: object) -> None:
        self.is_held = False

    @property
    def pending(self) -> bool:
        """Work whose client is gone stops without saving, since another job may have its folder by now."""
        if self._is_abandoned():
            raise CancelledError
        return self.is_made

    def deliver(self) -> None:
        if self.pending:
            raise CancelledError


STOP_REQUEST: ContextVar[StopRequest | None] = ContextVar("stop_request", default=None)


def stop_if_asked() -> None:
    """On a worker, end the present task if its client has passed a signal on, or has gone."""
    if request := STOP_REQUEST.get():
        request.deliver()
