"""The errors that Harary explains to its users, each with its exit code."""

import errno

from .secrets import redacted


class HararyError(Exception):
    """A failure whose message is complete without a traceback."""

    exit_code = 4

    def __str__(self) -> str:
        return redacted(super().__str__())


class UsageError(HararyError, ValueError):
    """A mistake in the options, the config or the choice of output folder."""

    exit_code = 2


class OptionError(UsageError):
    """A mistake in the option `key`, which is None if it lies between several."""

    def __init__(self, message: str, key: object = None) -> None:
        super().__init__(message)
        self.key = key


class InputError(UsageError):
    """An input that cannot be read. The message names the file, the line if there is one, and the cause."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        super().__init__(str(source), cause, line)
        self.source, self.cause, self.line = str(source), cause, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return redacted(f"{place}: {self.cause}")


class RunError(HararyError, RuntimeError):
    """A run that failed through no fault of its options: a full disk, lost workers, a failed check."""


class HararyWarning(UserWarning):
    """Something about the input or the run that may change how to read the result."""


class Interrupted(KeyboardInterrupt):
    """SIGINT or SIGTERM, raised in the main thread of the command line."""

    def __init__(self, signal_number: int) -> None:
        super().__init__(signal_number)
        self.exit_code = 128 + signal_number


def explain(error: BaseException) -> str:
    """One message for any failure, expected or not."""
    if isinstance(error, HararyError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"out of memory. {error}".strip()
    if isinstance(error, OSError):
        return (
            f"reading or writing failed: {error.strerror}"
            if error.errno == errno.EIO
            else redacted(str(error))
        )
    cause = redacted(str(error))
    return f"unexpected {type(error).__name__}: {cause}. Set HARARY_DEBUG=1 for a traceback to report."
