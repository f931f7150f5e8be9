"""An output folder that one job at a time changes, all at once.

New files are staged in a hidden folder, and `summary.json` is staged last. From that moment the change counts
as made: if the job dies while the files move into place, the next one to open the folder finishes the move.
The names of the files that must go are staged too, so none is ever forgotten.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..core.columns import Columns
from ..core.errors import InputError, UsageError
from .checksums import seal_of
from .files import remove_drafts, replacing, writing
from .parquet import written_by_harary
from .saved import OVERVIEW, SUMMARY, SavedResult, read_summary
from .tables import write_tables

LOCK = ".harary.lock"
STAGE = ".harary-staged"
REPLACED = "replaced.json"  # in the stage: the names of the old result's files

Summary = dict[str, Any]


class OutputFolder:
    """A locked folder. `summary` is that of the complete results in it, if there are any."""

    def __init__(self, path: Path, overwrite: bool, locked: bool = True) -> None:
        """Without the lock it may only be looked at."""
        self.path, self._stage, self._overwrite = path, path / STAGE, overwrite
        if locked:
            with writing(path):
                self._finish_move()
                remove_drafts(path)
        self.summary = self._stored_summary()
        self._saved: SavedResult | None = None
        self.own = files_of(self.summary)  # the files that may be replaced

    @property
    def saved(self) -> SavedResult:
        assert self.summary is not None
        if self._saved is None or self._saved.summary is not self.summary:
            self._saved = SavedResult(self.path, self.summary)
        return self._saved

    def damage(self) -> list[str]:
        """A phrase for each table that is no longer the one that the summary describes."""
        found = []
        for name in (self.summary or {}).get("tables", ()):
            try:
                self.saved.check(name)
            except InputError:
                file = self.path / f"{name}.parquet"
                found.append(f"{file.name} is {'changed' if file.exists() else 'missing'}")
        return found

    def claim(self, names: Iterable[str], replaceable: bool = False) -> None:
        """Refuse if writing these files would replace one that no complete result accounts for.

        `overwrite`, or `replaceable`, allows that for a table that Harary wrote.
        """
        for file in (self.path / name for name in names if name not in self.own):
            if file.exists() and not written_by_harary(file):
                raise UsageError(
                    f"{file} was not written by Harary, so it stays. Choose another output folder."
                )
            if file.exists() and not (self._overwrite or replaceable):
                raise UsageError(
                    f"{file} is from a result that has lost its summary. Use --overwrite to replace it."
                )

    def stage(self, tables: dict[str, Columns]) -> dict[str, dict[str, Any]]:
        """Write `tables` out of sight, and return their entries for the summary."""
        self.claim(f"{name}.parquet" for name in tables)
        with writing(self.path):
            self._stage.mkdir(exist_ok=True)
            return write_tables(tables, self._stage)

    def publish(self, summary: Summary) -> None:
        """Move the staged tables into place and write `summary`. With new tables, all old extras go."""
        summary = summary | {"checksum": seal_of(summary)}
        with writing(self.path):
            self._stage.mkdir(exist_ok=True)
            stay = (
                {f"{name}.parquet" for name in summary["tables"]}
                if any(self._stage.glob("*.parquet"))
                else files_of(summary)
            )
            for name, contents in ((REPLACED, sorted(self.own - stay)), (SUMMARY, summary)):
                with replacing(self._stage / name) as draft:
                    draft.write_text(json.dumps(contents, indent=2) + "\n", encoding="utf-8")
            self._finish_move()
        self.summary, self.own = summary, files_of(summary)

    def discard_staged(self) -> None:
        if not (self._stage / SUMMARY).exists():
            shutil.rmtree(self._stage, ignore_errors=True)

    def _finish_move(self) -> None:
        if (self._stage / SUMMARY).exists():
            stale = self._stale_files()
            if stale or any(self._stage.glob("*.parquet")):
                (self.path / SUMMARY).unlink(missing_ok=True)
            for name in stale:
                (self.path / Path(name).name).unlink(missing_ok=True)
            for file in [*self._stage.glob("*.parquet"), self._stage / SUMMARY]:
                file.replace(self.path / file.name)
        self.discard_staged()

    def _stale_files(self) -> list[str]:
        with suppress(FileNotFoundError):
            return list(json.loads((self._stage / REPLACED).read_bytes()))
        with suppress(InputError):  # release 0.1 staged no list
            return list(
                files_of(read_summary(self.path / SUMMARY)) - files_of(read_summary(self._stage / SUMMARY))
            )
        return []

    def _stored_summary(self) -> Summary | None:
        if not (self.path / SUMMARY).exists():
            return None
        try:
            return read_summary(self.path / SUMMARY)
        except InputError as error:
            if not (
                _resembles_a_summary(self.path / SUMMARY)
                or any(map(written_by_harary, self.path.glob("*.parquet")))
            ):
                raise UsageError(f"{error}. It stays, so choose another output folder.") from None
            if not self._overwrite:
                raise UsageError(f"{error}. Use --overwrite to replace the results here.") from None
            return None


def _resembles_a_summary(file: Path) -> bool:
    with suppress(OSError):
        return all(mark in file.read_bytes() for mark in (b'"harary"', b'"fingerprint"'))
    return False


def files_of(summary: Summary | None) -> set[str]:
    """The files, beside the summary itself, that belong to a result."""
    if summary is None:
        return set()
    extras = [
        name for names in summary.get("extras", {}).values() for name in names if Path(name).name == name
    ]
    return {f"{name}.parquet" for name in summary["tables"]} | set(extras)


def results_in(path: Path) -> set[Path]:
    """The files, and the folders of a batch's inputs, that earlier jobs have left in the folder `path`."""
    found = {path / OVERVIEW}
    found |= {lock.parent for lock in path.glob(f"*/{LOCK}")}
    found |= {file.parent for file in path.glob("*/nodes.parquet") if written_by_harary(file)}
    with suppress(InputError):
        found |= {path / name for name in [*files_of(read_summary(path / SUMMARY)), SUMMARY]}
    return found


def check_folder(path: Path) -> None:
    """Refuse a folder that could not be made or written to. It changes nothing."""
    try:
        tempfile.TemporaryFile(dir=next(each for each in [path, *path.parents] if each.exists())).close()
    except OSError as error:
        cause = "it is a file" if os.path.isfile(path) else error.strerror  # noqa: PTH113
        raise UsageError(f"cannot write to the output folder {path}: {cause}") from None


@contextmanager
def open_folder(path: Path, overwrite: bool = False) -> Iterator[OutputFolder]:
    """Make and lock the folder. The operating system drops the lock of a job that is killed."""
    check_folder(path)
    is_new, lock = not path.exists(), FileLock(path / LOCK, timeout=0)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(
            f"another job is writing to {path}. Wait for it, or choose another folder."
        ) from None
    except OSError as error:
        raise UsageError(f"cannot write to the output folder {path}: {error.strerror}") from None
    try:
        folder = OutputFolder(path, overwrite)
        try:
            yield folder
        finally:
            folder.discard_staged()
    finally:
        unused = is_new and all(file.name == LOCK for file in path.glob("*"))
        lock.release()
        if unused:
            with suppress(OSError):
                (path / LOCK).unlink(missing_ok=True)
                path.rmdir()
