"""Notes, warnings and progress. All go to standard error, and a library caller sees only the warnings."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeAlias

from .errors import HararyWarning
from .secrets import redacted

LOG = logging.getLogger("harary")
SECONDS_BETWEEN_LINES = 10.0
SECONDS_BETWEEN_EVENTS = 0.2

Event: TypeAlias = dict[str, Any]


class Advance(Protocol):
    def __call__(self, amount: float, state: str = "", /) -> None:
        """Report the amount done so far, and in a few words what it has given."""


_RECORD: ContextVar[list[Event] | None] = ContextVar("record", default=None)
_IGNORED: ContextVar[tuple[str, ...]] = ContextVar("ignored", default=())
BARS = ContextVar("bars", default=True)


def note(message: str, **fields: Any) -> None:
    """Say what is happening. Python callers see notes by setting the `harary` logger to INFO."""
    if not _recorded(event="note", message=message):
        LOG.info(redacted(message), extra={"fields": fields})


def warn(message: str) -> None:
    """Issue a `HararyWarning`."""
    if not message.startswith(_IGNORED.get()) and not _recorded(event="warning", message=message):
        warnings.warn(redacted(message), HararyWarning, stacklevel=2)


def printable(text: object) -> str:
    """`text` with its control characters spelt out, so that an id cannot steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(text))


@contextmanager
def progress(label: str, total: float | None, unit: str, done: float = 0) -> Iterator[Advance]:
    """Yield a function that takes the amount done so far: a bar on a terminal, plain lines in a log."""
    record, fields = _RECORD.get(), {"event": "progress", "task": label, "total": total, "unit": unit}
    if record is None and BARS.get() and LOG.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total, completed=int(done))
            yield lambda amount, state="": bar.update(task, completed=amount, description=f"{label} {state}")
        return

    last, pause = time.monotonic(), SECONDS_BETWEEN_LINES if record is None else SECONDS_BETWEEN_EVENTS

    def advance(amount: float, state: str = "") -> None:
        nonlocal last
        if time.monotonic() - last >= pause:
            last = time.monotonic()
            latest = fields | {"done": amount} | ({"state": state} if state else {})
            if record is not None:
                record.append(latest)
            else:
                of_total = "" if total is None else f" of {total:,.0f}"
                note(f"{label}: {amount:,.0f}{of_total} {unit}{state and ', '}{state}", **latest)

    yield advance


@contextmanager
def recording(events: list[Event]) -> Iterator[None]:
    """Put this thread's messages into `events`, to be shown in another process."""
    token = _RECORD.set(events)
    try:
        yield
    finally:
        _RECORD.reset(token)


@contextmanager
def ignoring(*starts: str) -> Iterator[None]:
    """Drop this thread's warnings that begin with one of `starts`."""
    token = _IGNORED.set(starts)
    try:
        yield
    finally:
        _IGNORED.reset(token)


@contextmanager
def replaying() -> Iterator[Callable[[Iterable[Event]], None]]:
    """Yield a function that shows recorded events here."""
    bars: dict[str, Advance] = {}

    def replay(events: Iterable[Event]) -> None:
        for event in events:
            if event.get("task") not in bars:
                stack.close()
                bars.clear()
            if event["event"] != "progress":
                (note if event["event"] == "note" else warn)(event["message"])
            elif bars:
                bars[event["task"]](event["done"], event.get("state", ""))
            else:
                bar = progress(event["task"], event["total"], event["unit"], event["done"])
                bars[event["task"]] = stack.enter_context(bar)

    with ExitStack() as stack:
        yield replay


def _recorded(**event: Any) -> bool:
    if (record := _RECORD.get()) is not None:
        record.append(event)
    return record is not None
