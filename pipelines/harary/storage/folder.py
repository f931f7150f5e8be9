"""An output folder that one job at a time changes, all at once."""

import os
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.addresses import Address, StandardInput
from ..core.columns import Columns
from ..core.errors import InputError, RunError, UsageError
from ..core.paths import Location
from .checksums import checksum_of_file, seal_of
from .commits import DRAFT, ByPointing, ByRenaming
from .files import remove, writing
from .locks import LEASE, LOCK, locking
from .memo import MEMO
from .parquet import foreign_files, written_by_harary
from .saved import FORMAT_OF_PARTS, FORMAT_VERSION, OVERVIEW, SUMMARY, SavedResult, files_of, read_summary
from .tables import Entry, Layout, write_tables

Summary = dict[str, Any]


class OutputFolder:
    """A locked folder. `summary` is that of the complete results in it, if there are any."""

    def __init__(self, path: Location, overwrite: bool, check_lock: Callable[[], None] | None = None) -> None:
        """Without a lock, it may be looked at and staged to, but not published."""
        self.path, self._overwrite, self._check_lock = path, overwrite, check_lock or _refuse
        self._commits = ByPointing(path, self._check_lock) if isinstance(path, Address) else ByRenaming(path)
        self.start_draft()
        if check_lock:
            with writing(path):
                self._commits.finish()
                self._commits.discard_drafts()
        self.summary = self._stored_summary()
        self._saved: SavedResult | None = None
        self.own = files_of(self.summary)  # the files that may be replaced
        self.is_cleared = False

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

    @cached_property
    def changed_extras(self) -> set[str]:
        """The reports and exports that were damaged or edited before this job."""
        stored = (self.summary or {}).get("extra_checksums", {})
        files = (self.path / name for name in self.own & stored.keys())
        return {file.name for file in files if file.exists() and checksum_of_file(file) != stored[file.name]}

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

    def stage(self, tables: dict[str, Columns], layout: Layout = Layout()) -> dict[str, Entry]:  # noqa: B008
        """Write `tables` out of sight, and return their entries for the summary."""
        self.claim(f"{name}.parquet" for name in tables)
        self.check_parts()
        with writing(self.path):
            return write_tables(tables, (self.path / self.draft).absolute(), layout)

    def check_parts(self) -> None:
        """Refuse if replacing a table in parts would remove a file that someone has put beside those."""
        for name, entry in (self.summary or {}).get("tables", {}).items():
            for file in foreign_files(self.path / f"{name}.parquet") if "parts" in entry else ():
                raise UsageError(
                    f"{file} was not written by Harary, and is inside a table. Move it elsewhere."
                )

    def start_draft(self) -> None:
        """Leave behind whatever has been staged."""
        self.draft = f"{DRAFT}{uuid.uuid4().hex}"

    def new_probe(self) -> Location:
        """A file of a new name. It is in a draft, and goes with that."""
        probe = (self.path / f"{DRAFT}{uuid.uuid4().hex}" / "probe").absolute()
        with writing(self.path):
            probe.parent.mkdir()
            probe.write_bytes(b"")
        return probe

    def publish(self, summary: Summary) -> None:
        """Move the staged tables into place and write `summary`. With new tables, all old extras go."""
        has_parts = any("parts" in entry for entry in summary["tables"].values())
        summary = summary | {"format_version": FORMAT_OF_PARTS if has_parts else FORMAT_VERSION}
        summary = summary | {"checksum": seal_of(summary)}
        with writing(self.path):
            has_tables = any((self.path / self.draft).glob("*.parquet"))
            stay = {f"{name}.parquet" for name in summary["tables"]} if has_tables else files_of(summary)
            self._check_lock()
            self._commits.commit(self.draft, summary, sorted(self.own - stay))
        self.summary, self.own = summary, files_of(summary)
        self.start_draft()

    def clear(self) -> None:
        """Remove the results. The summary goes last, so that a job that is killed here forgets no file."""
        self.check_parts()
        with writing(self.path):
            for name in [*sorted(self.own), MEMO, SUMMARY]:
                self._check_lock()
                remove(self.path / name)
        self.summary, self.own, self.is_cleared = None, set(), True

    def discard_drafts(self) -> None:
        with suppress(OSError, RunError):  # the next job does it
            self._check_lock()
            self._commits.discard_drafts()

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


def _refuse() -> None:
    raise RunError("this folder is not locked")


def _resembles_a_summary(file: Location) -> bool:
    with suppress(OSError):
        return all(mark in file.read_bytes() for mark in (b'"harary"', b'"fingerprint"'))
    return False


def results_in(path: Location) -> set[Location]:
    """The files, and the folders of a batch's inputs, that earlier jobs have left in the folder `path`."""
    found = {path / OVERVIEW}
    found |= {lock.parent for lock in path.glob(f"*/{LOCK}")}
    found |= {file.parent for file in path.glob("*/nodes.parquet") if written_by_harary(file)}
    with suppress(InputError):
        found |= {path / name for name in [*files_of(read_summary(path / SUMMARY)), SUMMARY]}
    return found


def check_folder(path: Location) -> None:
    """Refuse a folder that could not be made or written to. It changes nothing."""
    if isinstance(path, Address):
        return _check_store(path)
    try:
        tempfile.TemporaryFile(dir=next(each for each in [path, *path.parents] if each.exists())).close()
    except OSError as error:
        cause = "it is a file" if os.path.isfile(path) else error.strerror  # noqa: PTH113
        raise UsageError(f"cannot write to the output folder {path}: {cause}") from None


def _check_store(path: Address) -> None:
    try:
        if path.is_on_web or isinstance(path, StandardInput):
            cause = "it can only be read"
        elif not (cause := "it is a file" * path.is_file()):
            return
    except OSError as error:
        cause = str(error.strerror)
    raise UsageError(f"cannot write to the output folder {path}: {cause}")


@contextmanager
def open_folder(path: Location, overwrite: bool = False) -> Iterator[OutputFolder]:
    """Make and lock the folder."""
    check_folder(path)
    with ExitStack() as stack:
        is_new, folder = isinstance(path, Path) and not path.exists(), None
        if isinstance(path, Path):
            stack.callback(
                lambda: _remove_if_unused(path) if is_new or (folder and folder.is_cleared) else None
            )
        try:
            path.mkdir(parents=True, exist_ok=True)
            check_lock = stack.enter_context(locking(path))
        except OSError as error:
            raise UsageError(f"cannot write to the output folder {path}: {error.strerror}") from None
        folder = OutputFolder(path, overwrite, check_lock)
        stack.callback(folder.discard_drafts)
        yield folder


def _remove_if_unused(path: Path) -> None:
    with suppress(OSError, UsageError):
        with locking(path):
            if any(file.name not in (LOCK, LEASE) for file in path.iterdir()):
                return
            (path / LOCK).unlink()
        path.rmdir()
