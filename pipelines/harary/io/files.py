"""Finds the files that a path, a glob or a folder names."""

import glob
import os
import re
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

from fsspec.implementations.local import LocalFileSystem

from ..core.errors import InputError
from ..core.paths import user_path

FILES = LocalFileSystem()
# KONECT puts `meta.*` and `ent.*` beside its edges.
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|citation|copying)(\W|$)|(meta|ent)\.")
_TABLES = re.compile(r"(?i)\.(csv|tsv|parquet|jsonl)\b")


class _ThroughLinks(LocalFileSystem):
    """As in a shell, a pattern goes on through a link to a folder."""

    def info(self, path: Any, **options: Any) -> dict[str, Any]:
        found = dict(super().info(path, **options))
        return found | {"type": "directory"} if found["islink"] and Path(path).is_dir() else found


def find_files(source: str | os.PathLike[str]) -> list[Path]:
    """The files of `source` in natural order, so that part-2 comes before part-10."""
    name = os.fspath(source)
    if re.match(r"\w+://", name):
        raise InputError(name, "is an address, and Harary reads only local files: download it first")
    try:
        path = user_path(name)
        if not name or not path.exists():
            matches = matching(path)[1] if name else []
            found = {file for match in matches for file in _files_at(match) if not _is_marker(file.name)}
            cause = "no file matches this pattern" if re.search(r"[*?\[]", name) else "no such file or folder"
        else:
            found, cause = set(_files_at(path)), "the folder holds no files"
    except (OSError, ValueError, RuntimeError) as error:
        raise error if isinstance(error, InputError) else unreadable(name, error) from None
    if not found:
        raise InputError(name, cause)
    return sorted(found, key=natural_order)


def matching(pattern: Path, folder: Path = Path()) -> tuple[Path, list[Path]]:
    """The fixed start of a glob below `folder`, and its matches. As in a shell, hidden ones need a dot."""
    fixed = list(takewhile(lambda part: not glob.has_magic(part), pattern.parts))
    wild = [part if part == "**" else re.sub(r"\*+", "*", part) for part in pattern.parts[len(fixed) :]]
    base = folder.joinpath(*fixed)
    root, dotted = base.resolve(), any(part[0] == "." for part in wild)
    found = _ThroughLinks().glob(str(Path(glob.escape(str(root)), *wild)))
    below = [Path(match).relative_to(root) for match in found]
    return base, [base / each for each in below if dotted or all(part[0] != "." for part in each.parts)]


def unreadable(name: object, error: Exception) -> InputError:
    return InputError(name, f"cannot be read: {getattr(error, 'strerror', None) or error}")


def holds_data(member: PurePath) -> bool:
    """Whether a file in a folder or an archive is more than a marker or a download's notes."""
    is_note = _NOTES.match(member.name) and not _TABLES.search(member.name)
    return not is_note and not any(map(_is_marker, member.parts))


def holds_results(path: Path) -> bool:
    """Whether `path` is an output folder, which as an input stands for its edges."""
    return all(os.path.isfile(path / name) for name in ("summary.json", "edges.parquet"))  # noqa: PTH113


def _files_at(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(path, "is a pipe or a device, which can be read only once: save it as a file first")
    if holds_results(path):
        return [path / "edges.parquet"]
    inside = (Path(file).relative_to(path.resolve()) for file in FILES.find(str(path.resolve())))
    return [path / file for file in inside if holds_data(file) and (path / file).is_file()]


def _is_marker(name: str) -> bool:
    """Whether `name` is hidden, or like the `_SUCCESS` and `_metadata` that Spark and Dask leave."""
    return name.startswith((".", "_"))


def natural_order(path: PurePath | str) -> tuple[list[str | int], str]:
    pieces = re.split(r"([0-9]+)", str(path))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)
