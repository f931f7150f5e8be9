"""How a draft, the hidden folder of a job's new tables, becomes the result in one step.

If the job dies after that step, while the files move into place, the next one to open the folder finishes
the move. The names of the files that must go are part of the step, so none is ever forgotten.
"""

import json
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..core.addresses import Address
from ..core.columns import Columns
from ..core.errors import InputError
from .checksums import MOVING
from .files import remove_drafts, replacing
from .locks import LEASE
from .saved import SUMMARY, files_of, read_summary
from .tables import write_tables

DRAFT = ".harary-draft-"  # and a random name, so that a worker that was given up cannot touch a later draft
STAGE = ".harary-staged"
REPLACED = "replaced.json"

Entries = dict[str, dict[str, Any]]


class ByRenaming:
    """On a file system, the step renames the draft to `STAGE`."""

    def __init__(self, path: Path) -> None:
        self._path, self._stage = path, path / STAGE

    def write(self, tables: dict[str, Columns], draft: str) -> Entries:
        (self._path / draft).mkdir(exist_ok=True)
        return write_tables(tables, self._path / draft)

    def commit(self, draft: str, summary: dict[str, Any], replaced: list[str]) -> None:
        (self._path / draft).mkdir(exist_ok=True)
        for name, contents in ((REPLACED, replaced), (SUMMARY, summary)):
            with replacing(self._path / draft / name) as file:
                file.write_bytes(_as_json(contents))
        (self._path / draft).rename(self._stage)
        self.finish()

    def finish(self) -> None:
        if (self._stage / SUMMARY).exists():
            stale, tables = self._stale_files(), list(self._stage.glob("*.parquet"))
            if stale or tables:
                (self._path / SUMMARY).unlink(missing_ok=True)
            for name in stale:
                (self._path / Path(name).name).unlink(missing_ok=True)
            for file in [*tables, self._stage / SUMMARY]:
                file.replace(self._path / file.name)
        shutil.rmtree(self._stage, ignore_errors=True)

    def discard_drafts(self) -> None:
        remove_drafts(self._path)
        for draft in self._path.glob(f"{DRAFT}*"):
            shutil.rmtree(draft, ignore_errors=True)

    def _stale_files(self) -> list[str]:
        with suppress(FileNotFoundError):
            return list(json.loads((self._stage / REPLACED).read_bytes()))
        with suppress(InputError):  # release 0.1 staged no list
            old, new = (files_of(read_summary(each / SUMMARY)) for each in (self._path, self._stage))
            return list(old - new)
        return []


class ByPointing:
    """A store cannot rename, but it replaces one object whole. The step is a summary that names the draft."""

    def __init__(self, path: Address, check_lock: Callable[[], None]) -> None:
        self._path, self._check_lock = path, check_lock

    def write(self, tables: dict[str, Columns], draft: str) -> Entries:
        with tempfile.TemporaryDirectory() as scratch:
            entries = write_tables(tables, Path(scratch))
            (self._path / draft).mkdir()
            for file in Path(scratch).iterdir():
                (self._path / draft / file.name).upload(file)
        return entries

    def commit(self, draft: str, summary: dict[str, Any], replaced: list[str]) -> None:
        (self._path / SUMMARY).write_bytes(
            _as_json(summary | {MOVING: {"from": draft, "replaced": replaced}})
        )
        self.finish()

    def finish(self) -> None:
        """All old tables go before any new one comes, so that other programs never read a mixture."""
        try:
            summary = read_summary(self._path / SUMMARY) if (self._path / SUMMARY).exists() else {}
        except InputError:
            return
        if moving := summary.pop(MOVING, None):
            tables = (self._path / moving["from"]).glob("*.parquet")
            self._check_lock()
            for name in [*moving["replaced"], *(file.name for file in tables)]:
                (self._path / Path(name).name).unlink()
            for file in tables:
                self._check_lock()
                file.replace(self._path / file.name)
            self._check_lock()
            (self._path / SUMMARY).write_bytes(_as_json(summary))

    def discard_drafts(self) -> None:
        """A draft that the summary names is the result."""
        for file in self._path.glob(".*.draft"):  # of an upload that was cut short
            if not file.name.startswith(f".{LEASE}"):
                file.unlink()
        named = (self._path / SUMMARY).read_bytes() if (self._path / SUMMARY).exists() else b""
        for draft in self._path.glob(f"{DRAFT}*"):
            if draft.name.encode() not in named:
                draft.remove_folder()


def _as_json(contents: object) -> bytes:
    return (json.dumps(contents, indent=2) + "\n").encode()
