"""Finds the files that a path, a glob or a folder names, and takes their checksum."""

import glob
import hashlib
import os
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePath

from ..core.errors import InputError

HASHED_AT_ONCE = 8 << 20

# KONECT puts `meta.*` and `ent.*` beside its edges.
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|citation|copying)(\W|$)|(meta|ent)\.")
_TABLES = re.compile(r"(?i)\.(csv|tsv|parquet|jsonl)\b")


def find_files(source: str | os.PathLike[str]) -> list[Path]:
    """The files of `source` in natural order, so that part-2 comes before part-10."""
    name = os.fspath(source)
    if re.match(r"\w+://", name):
        raise InputError(name, "is an address, and Harary reads only local files: download it first")
    try:
        path = Path(name).expanduser()
        if not name or not path.exists():
            matches = glob.glob(str(path), recursive=True) if name else []  # noqa: PTH207
            found = {
                file for match in matches for file in _files_at(Path(match)) if not _is_marker(file.name)
            }
            cause = "no file matches this pattern" if re.search(r"[*?\[]", name) else "no such file or folder"
        else:
            found, cause = set(_files_at(path)), "the folder holds no files"
    except (OSError, ValueError, RuntimeError) as error:
        raise error if isinstance(error, InputError) else unreadable(name, error) from None
    if not found:
        raise InputError(name, cause)
    return sorted(found, key=natural_order)


def unreadable(name: object, error: Exception) -> InputError:
    return InputError(name, f"cannot be read: {getattr(error, 'strerror', None) or error}")


def holds_data(member: PurePath) -> bool:
    """Whether a file in a folder or an archive is more than a marker or a download's notes."""
    is_note = _NOTES.match(member.name) and not _TABLES.search(member.name)
    return not is_note and not any(map(_is_marker, member.parts))


def checksum_of(paths: Sequence[Path], abandoned: threading.Event | None = None) -> str:
    """The SHA-256 of one file, or of several files' digests in their order."""
    digests = [_digest(path, abandoned or threading.Event()) for path in paths]
    return "sha256:" + (digests[0] if len(paths) == 1 else hashlib.sha256(b"".join(digests)).digest()).hex()


@contextmanager
def checksum_in_background(paths: Sequence[Path]) -> Iterator[Future[str]]:
    """Hash `paths` on another thread, which stops early if the block is left."""
    abandoned = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(checksum_of, paths, abandoned)
        finally:
            abandoned.set()


def _files_at(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(path, "is a pipe or a device, which can be read only once: save it as a file first")
    if (path / "summary.json").is_file() and (path / "edges.parquet").is_file():
        return [path / "edges.parquet"]
    inside = (file for file in path.rglob("*") if file.is_file())
    return [file for file in inside if holds_data(file.relative_to(path))]


def _is_marker(name: str) -> bool:
    """Whether `name` is hidden, or like the `_SUCCESS` and `_metadata` that Spark and Dask leave."""
    return name.startswith((".", "_"))


def natural_order(path: PurePath | str) -> tuple[list[str | int], str]:
    pieces = re.split(r"([0-9]+)", str(path))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)


def _digest(path: Path, abandoned: threading.Event) -> bytes:
    digest, buffer = hashlib.sha256(), memoryview(bytearray(HASHED_AT_ONCE))
    try:
        with path.open("rb", buffering=0) as file:
            while not abandoned.is_set() and (count := file.readinto(buffer)):
                digest.update(buffer[:count])
    except OSError as error:
        raise unreadable(path, error) from None
    return digest.digest()
