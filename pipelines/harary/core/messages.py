"""Notes, warnings and progress. All go to standard error, and a library caller sees only the warnings."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .errors import HararyWarning

LOG = logging.getLogger("harary")
SECONDS_BETWEEN_LINES = 10.0

Advance = Callable[[float], None]


def note(message: str) -> None:
    """Say what is happening. Python callers see notes by setting the `harary` logger to INFO."""
    LOG.info(message)


def warn(message: str) -> None:
    """Issue a `HararyWarning`."""
    warnings.warn(message, HararyWarning, stacklevel=2)


def printable(text: object) -> str:
    """`text` with its control characters spelt out, so that an id cannot steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(text))


@contextmanager
def progress(label: str, total: float | None, unit: str, done: int = 0) -> Iterator[Advance]:
    """Yield a function that takes the amount done so far: a bar on a terminal, plain lines in a log."""
    if LOG.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total, completed=done)
            yield lambda amount: bar.update(task, completed=amount)
        return

    last_line = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            note(f"{label}: {amount:,.0f}{'' if total is None else f' of {total:,.0f}'} {unit}")

    yield advance
