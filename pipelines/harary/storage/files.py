"""Writes a file so that it is either whole or as it was, and explains a failure to write."""

import glob
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import RunError, UsageError

_DRAFT = re.compile(r"\..*\.([0-9]+)\.draft(\.\w+)?")


@contextmanager
def writing(what: Path) -> Iterator[None]:
    """Turn a failure of the file system into one clear message."""
    try:
        yield
    except OSError as error:
        raise RunError(f"cannot write {what}: {os.strerror(error.errno) if error.errno else error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path beside `path` to write to. It becomes `path` if the block succeeds."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}.draft{path.suffix}")
    try:
        with writing(path):
            remove_drafts(path.parent, path.stem)
            yield draft
            flush_to_disk(draft)
            draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()


def remove_drafts(folder: Path, stem: str | None = None) -> None:
    """Remove what killed jobs left: a locked folder's drafts, or one file's whose writer is gone."""
    for file in folder.glob(f".{'*' if stem is None else glob.escape(stem)}.*.draft*"):
        if (found := _DRAFT.fullmatch(file.name)) and (stem is None or not _is_running(int(found[1]))):
            file.unlink(missing_ok=True)


def _is_running(process: int) -> bool:
    import psutil

    return psutil.pid_exists(process)


def check_writable(path: Path) -> None:
    """Refuse, before any work, a file that `replacing` could not write."""
    if path.exists() and not path.is_file():
        raise UsageError(f"cannot write {path}: it is not a regular file")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
