"""Paths and addresses as users write them."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from .addresses import Address, StandardInput
from .errors import HararyError, UsageError

Location: TypeAlias = Path | Address
Given: TypeAlias = str | os.PathLike[str] | Address


def is_location(given: Any) -> bool:
    return isinstance(given, str | os.PathLike | Address)


def is_address(given: Any) -> bool:
    return isinstance(given, Address) or (isinstance(given, str) and bool(re.match(r"[\w+:]{2,}://", given)))


def location(given: Given) -> Location:
    """A local path or an address. `-` is the standard input."""
    if isinstance(given, Address):
        return given
    name = os.fspath(given)
    if name == "/dev/stdin" or (name == "-" and not Path(name).exists()):
        return StandardInput()
    if name.startswith("file://"):
        return Path(name.removeprefix("file://"))
    return Address.parse(name) if is_address(name) else user_path(name)


def user_path(path: str | os.PathLike[str]) -> Path:
    """A local `path` with its `~` expanded. As in a shell, a `~name` that is no user's stays as it is."""
    name = os.fspath(path)
    if is_address(name):
        raise UsageError(f"{name} is an address, and this must be a local path")
    if (store := re.match(r"(s3|gs|gcs|az|abfs|hdfs|sftp|https?):/", name)) and not Path(store[0]).exists():
        raise UsageError(
            f"an address that starts with {store[0]}/ must be text: a Path drops one of its slashes"
        )
    return Path(os.path.expanduser(name))  # noqa: PTH111


def name_of(given: Given) -> str:
    """As the user wrote it, less any credentials."""
    return str(found) if isinstance(found := location(given), Address) else os.fspath(given)  # type: ignore[arg-type]


def size_of(file: Location) -> int:
    return int(file.info().get("size") or 0) if isinstance(file, Address) else file.stat().st_size


def version_of(file: Location) -> list[Any]:
    """What changes with the contents of `file`."""
    return (
        file.version() if isinstance(file, Address) else [(found := file.stat()).st_size, found.st_mtime_ns]
    )


def versions_of(files: Iterable[Location]) -> list[Any] | None:
    """The version of each of the `files`, or None if one is out of reach."""
    try:
        return list(map(version_of, files))
    except (OSError, HararyError):
        return None


def files_below(folder: Location, skips: Callable[[str], bool] = lambda name: False) -> list[Location]:
    """The files in `folder`, at any depth. On a disk, the folders whose name it `skips` are not opened."""
    if isinstance(folder, Address):
        return list(folder.files())
    files: list[Location] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and not skips(entry.name):
                files += files_below(folder / entry.name, skips)
            elif entry.is_file():
                files.append(folder / entry.name)
    return files


def is_within(inner: Location, outer: Location) -> bool:
    """Whether the resolved `inner` is `outer` or lies below it."""
    return type(inner) is type(outer) and inner.parts[: len(outer.parts)] == outer.parts
