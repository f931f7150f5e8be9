"""Finds the files that a path, a glob or a folder names, here or on a store."""

import glob
import os
import re
from concurrent.futures import Executor
from functools import reduce
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

from ...core.addresses import Address
from ...core.errors import InputError
from ...core.paths import Given, Location, files_below, location, name_of
from .streams import StoredFile, unreadable
from .tables import DeltaFile, Entries, Tables, may_be_in_table

# KONECT puts `meta.*` and `ent.*` beside its edges.
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|citation|copying)(\W|$)|(meta|ent)\.")
_TABLES = re.compile(r"(?i)\.(csv|tsv|parquet|jsonl)\b")


def find_files(source: Given) -> list[Location]:
    """The files of `source` in natural order, so that part-2 comes before part-10."""
    return _find(source)[0]


def stored_files(source: Given, hasher: Executor) -> list[StoredFile]:
    """The files of `source`, ready to be read. `hasher` is an executor with one thread."""
    files, entries = _find(source)
    return [
        DeltaFile(file, hasher, entry)
        if (entry := entries and entries.get(file.resolve()))
        else StoredFile(file, hasher)
        for file in files
    ]


def _find(source: Given) -> tuple[list[Location], Entries]:
    name, path = name_of(source), location(source)
    try:
        found, cause = _named_by(name, path)
        tables = Tables(filter(may_be_in_table, found))
        if tables.roots:  # listed again, since a commit may have come before the log was read
            found = {file for file in _named_by(name, path)[0] if not tables.leaves_out(file)}
            cause = "is in a Delta table, which has no rows there or has deleted them"
    except (OSError, ValueError, RuntimeError) as error:
        raise error if isinstance(error, InputError) else unreadable(name, error) from None
    if not found:
        raise InputError(name, cause)
    return sorted(found, key=natural_order), tables.entries


def _named_by(name: str, path: Location) -> tuple[set[Location], str]:
    """The files of a path or a glob, and the cause if there are none."""
    if name and path.exists():
        return set(_files_at(path)), "the folder holds no files"
    if not glob.has_magic(name):
        return set(), "no such file or folder"
    found = {file for match in _glob(path)[1] for file in _files_at(match) if not is_marker(file.name)}
    return found, "no file matches this pattern"


def matching(pattern: Location, folder: Path = Path()) -> tuple[Location, list[Location]]:
    """The fixed start of a glob below `folder`, and its matches, less what a Delta table has deleted."""
    base, matches = _glob(pattern, folder)
    tables = Tables(matches)
    matches = [each for each in matches if not tables.leaves_out(each)]
    if (
        pattern.name == "*"
        and base.resolve() in tables.roots
        and not any("=" in each.name for each in matches)
    ):
        return base.absolute().parent, [base.absolute()]  # only partitions divide a table's rows by meaning
    return base, matches


def _glob(pattern: Location, folder: Path = Path()) -> tuple[Location, list[Location]]:
    """The fixed start of a glob below `folder`, and its matches. As in a shell, hidden ones need a dot."""
    fixed = list(takewhile(lambda part: not glob.has_magic(part), pattern.parts))
    wild = [part if part == "**" else re.sub(r"\*+", "*", part) for part in pattern.parts[len(fixed) :]]
    if isinstance(pattern, Address):
        base: Location = reduce(lambda address, _: address.parent, wild, pattern)
        found = [below(match, base) for match in base.glob("/".join(wild))]
    else:
        base = folder.joinpath(*fixed)
        # Unlike Path.glob, it goes on through a link to a folder, as a shell does.
        names = glob.glob("/".join(wild), root_dir=base, recursive=True, include_hidden=True)  # noqa: PTH207
        found = list(map(PurePath, names))
    dotted = any(part[0] == "." for part in wild)
    return base, [base / each for each in found if dotted or all(part[0] != "." for part in each.parts)]


def below(file: Location, folder: Location) -> PurePath:
    return PurePath(*file.parts[len(folder.parts) :])


def holds_data(member: PurePath) -> bool:
    """Whether a file in a folder or an archive is more than a marker or a download's notes."""
    is_note = _NOTES.match(member.name) and not _TABLES.search(member.name)
    return not is_note and not any(map(is_marker, member.parts))


def holds_results(path: Location) -> bool:
    """Whether `path` is an output folder, which as an input stands for its edges."""
    exists: Any = Address.exists if isinstance(path, Address) else os.path.exists
    return path.is_dir() and all(exists(path / name) for name in ("summary.json", "edges.parquet"))


def _files_at(path: Location) -> list[Location]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(path, "is a pipe or a device: save it as a file, or pipe it into the input -")
    if holds_results(path):
        return _files_at(path / "edges.parquet")
    return [file for file in files_below(path, is_marker) if holds_data(below(file, path))]


def is_marker(name: str) -> bool:
    """Whether `name` is hidden, or like the `_SUCCESS` and `_metadata` that Spark and Dask leave."""
    return name.startswith((".", "_"))


def natural_order(path: object) -> tuple[list[str | int], str]:
    pieces = re.split(r"([0-9]+)", str(path))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)
