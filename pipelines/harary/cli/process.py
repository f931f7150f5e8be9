"""How a command behaves as a process: its messages, its signals and its exit code."""

import functools
import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import typer

from ..core.errors import HararyError, HararyWarning, Interrupted, explain
from ..core.messages import LOG, printable
from .flags import Command


def as_process(command: Command) -> Command:
    """Exit with the code that `command` returns, or with one message and the code of its failure."""

    @functools.wraps(command)
    def call(*arguments: Any, **keywords: Any) -> None:
        try:
            with _messages_on_stderr(), _signals_as_exceptions():
                code = command(*arguments, **keywords)
        except KeyboardInterrupt as interrupt:
            tell("Interrupted.")
            code = getattr(interrupt, "exit_code", 128 + signal.SIGINT)
        except Exception as error:
            if os.environ.get("HARARY_DEBUG"):
                sys.excepthook(type(error), error, error.__traceback__)
            tell(f"Error: {explain(error)}")
            code = error.exit_code if isinstance(error, HararyError) else HararyError.exit_code
        raise typer.Exit(code or 0)

    return call


def answer(text: object) -> None:
    """Write to standard output. A reader that has gone, as after `| head`, is no failure."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(printable(text).encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def tell(text: object) -> None:
    """Write a message to standard error."""
    with suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def _messages_on_stderr() -> Iterator[None]:
    handler, level, propagate = _Notes(), LOG.level, LOG.propagate
    LOG.addHandler(handler)
    LOG.setLevel(logging.INFO)
    LOG.propagate = False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", HararyWarning)
            warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
            yield
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)
        LOG.propagate = propagate


@contextmanager
def _signals_as_exceptions() -> Iterator[None]:
    def interrupt(number: int, frame: object) -> None:
        raise Interrupted(number)

    before = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
