"""How a command behaves as a process: its messages, its signals and its exit code."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from ..core.errors import HararyError, Interrupted, explain
from ..core.log import showing_messages
from ..core.messages import printable
from ..core.options.running import MessageOptions
from .flags import Command, with_more_flags


def as_process(command: Command) -> Command:
    """Exit with the code that `command` returns, or with one message and the code of its failure."""

    def call(flags: dict[str, Any], **keywords: Any) -> None:
        with showing_messages(MessageOptions.parse(flags)) as log:
            try:
                with _signals_as_exceptions():
                    code = command(**keywords) or 0
                if log.options.log_format == "json" and not log.options.quiet:
                    log.tell("done", "Done.", exit_code=code)
            except KeyboardInterrupt as interrupt:
                code = getattr(interrupt, "exit_code", 128 + signal.SIGINT)
                log.tell("interrupted", "Interrupted.", exit_code=code)
            except Exception as error:
                if os.environ.get("HARARY_DEBUG"):
                    sys.excepthook(type(error), error, error.__traceback__)
                code = error.exit_code if isinstance(error, HararyError) else HararyError.exit_code
                log.tell("error", explain(error), exit_code=code)
        raise typer.Exit(code)

    return with_more_flags(command, call, {"Messages": MessageOptions})


def answer(text: object) -> None:
    """Write to standard output. A reader that has gone, as after `| head`, is no failure."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(printable(text).encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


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
