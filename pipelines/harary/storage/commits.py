"""How a draft, the hidden folder of a job's new tables, becomes the result in one step.

If the job dies after that step, while the files move into place, the next one to open the folder finishes
the move. The names of the files that must go are part of the step, so none is ever forgotten.
"""

import json
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..core.addresses import Address
from ..core.errors import InputError
from ..io.open import below
from .checksums import MOVING
from .files import remove, remove_drafts, replacing
from .locks import LEASE
from .saved import SUMMARY, files_of, read_summary

DRAFT = ".harary-draft-"  # and a random name, so that a worker that was given up cannot touch a later draft
STAGE = ".harary-staged"
REPLACED = "replaced.json"
CLEARED = "cleared"  # in a draft on a store: what stands in the place of its folders is some of their parts
MOVERS = 16  # threads, on a store


class ByRenaming:
    """On a file system, the step renames the draft to `STAGE`."""

    def __init__(self, path: Path) -> None:
        self._path, self._stage = path, path / STAGE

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
            folders = [each.name for each in tables if each.is_dir() or (self._path / each.name).is_dir()]
            for name in [*stale, *folders]:  # only a file can replace another
                remove(self._path / Path(name).name)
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
            draft = self._path / moving["from"]
            self._check_lock()
            if not (draft / CLEARED).exists():
                for name in [*moving["replaced"], *(each.name for each in draft.glob("*.parquet"))]:
                    remove(self._path / Path(name).name)
                if draft.glob("*.parquet/*"):
                    (draft / CLEARED).write_bytes(b"")

            def move(file: Address) -> None:
                self._check_lock()
                target = self._path / below(file, draft)
                target.parent.mkdir()
                file.replace(target)

            files = [each for each in draft.files() if each.suffix == ".parquet" and each.name[0] != "."]
            with ThreadPoolExecutor(MOVERS) as pool:
                list(pool.map(move, files))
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
