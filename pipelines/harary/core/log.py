"""Shows messages on standard error: as text, or as one JSON event a line."""

import json
import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from .errors import HararyWarning
from .messages import BARS, LOG, printable
from .options.running import MessageOptions


class Log(logging.Handler):
    def __init__(self, options: MessageOptions) -> None:
        super().__init__()
        self.options = options

    def emit(self, record: logging.LogRecord) -> None:
        if not self.options.quiet:
            self.tell(**{"event": "note", "message": record.getMessage()} | getattr(record, "fields", {}))

    def tell(self, event: str, message: object, **fields: Any) -> None:
        """`event` is note, progress, warning, error, interrupted or done."""
        if self.options.log_format == "json":
            level = (
                event if event in ("warning", "error") else "warning" if event == "interrupted" else "info"
            )
            time = datetime.now(UTC).isoformat(timespec="milliseconds")
            line = json.dumps(
                {"time": time, "level": level, "event": event, "message": str(message)} | fields
            )
        else:
            line = printable(f"{event.title()}: {message}" if event in ("warning", "error") else message)
        with suppress(OSError):
            print(line, file=sys.stderr, flush=True)

    def use(self, options: MessageOptions) -> None:
        self.options = options
        BARS.set(options == MessageOptions())


@contextmanager
def showing_messages(options: MessageOptions) -> Iterator[Log]:
    """Within a command, or another such block, this changes how its messages are shown."""
    for outer in LOG.handlers:
        if isinstance(outer, Log):
            outer.use(outer.options.model_copy(update=options.model_dump(exclude_defaults=True)))
            yield outer
            return
    log, level, propagate, bars = Log(options), LOG.level, LOG.propagate, BARS.get()
    log.use(options)
    LOG.addHandler(log)
    LOG.setLevel(logging.INFO)
    LOG.propagate = False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", HararyWarning)
            warnings.showwarning = lambda message, *_, **__: log.tell("warning", message)
            yield log
    finally:
        LOG.removeHandler(log)
        LOG.setLevel(level)
        LOG.propagate = propagate
        BARS.set(bars)


@contextmanager
def messages_as_asked(options: MessageOptions) -> Iterator[None]:
    """A Python caller who asks for nothing keeps their own logging."""
    if options == MessageOptions():
        yield
    else:
        with showing_messages(options):
            yield
