"""Writes a file so that it is either whole or as it was, and explains a failure to write."""

import errno
import glob
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.addresses import Address
from ..core.errors import RunError, UsageError
from ..core.paths import Location

_DRAFT = re.compile(r"\..*\.([0-9]+)\.draft(\.\w+)?")


@contextmanager
def writing(what: Location) -> Iterator[None]:
    """Turn a failure of the file system into one clear message."""
    try:
        yield
    except OSError as error:
        raise RunError(f"cannot write {what}: {_cause(error)}") from None


def _cause(error: OSError) -> object:
    """Arrow buries the system's cause in a long text, and a store's own cause is its whole text."""
    is_plain = error.errno in (None, errno.EIO, errno.ENOENT)
    return (error.strerror or error) if is_plain else os.strerror(error.errno or 0)


@contextmanager
def local_copy(path: Location) -> Iterator[Path]:
    """`path` itself, or a temporary copy of a file on a store."""
    if isinstance(path, Path):
        yield path
        return
    with tempfile.NamedTemporaryFile() as copy:
        path.download(Path(copy.name))
        yield Path(copy.name)


@contextmanager
def replacing(path: Location) -> Iterator[Path]:
    """Yield a local path to write to. It becomes `path` if the block succeeds."""
    if isinstance(path, Address):
        with writing(path), tempfile.NamedTemporaryFile(suffix=path.suffix) as copy:
            yield Path(copy.name)
            path.upload(Path(copy.name))
        return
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


def remove(path: Location) -> None:
    """Remove a file or a folder, if there is one."""
    if not path.is_dir() or (isinstance(path, Path) and path.is_symlink()):
        return path.unlink(missing_ok=True)
    return shutil.rmtree(path) if isinstance(path, Path) else path.remove_folder()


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
