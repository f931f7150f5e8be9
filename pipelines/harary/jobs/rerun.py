"""Running again: which of a job's steps a folder already holds, and whether the rest may be written."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .. import io
from ..core.errors import UsageError
from ..core.options.base import Options
from ..core.options.reading import ReadOptions
from ..core.options.running import RunOptions
from ..core.paths import user_path
from ..io.files import find_files, holds_data
from ..storage.fingerprint import CHECKSUM, Identity, differences, fingerprint
from ..storage.folder import OutputFolder, files_of
from .job import Input


class Outstanding(NamedTuple):
    steps: list[str]
    kept: dict[str, Any]  # the folder's summary if its other results stay, or else empty


def graph_identity(checksum: str, reading: ReadOptions) -> Identity:
    """What fixes the cleaned graph. Leaving `duplicates` unset only adds a warning to `first`."""
    return {CHECKSUM: checksum} | reading.settings() | {"duplicates": reading.duplicates or "first"}


def step_settings(options: Options) -> Identity:
    """What fixes one step's result on a given graph. A file counts by its contents, not by its name."""
    settings = options.settings()
    for key, value in options:
        if key in settings and value and options.takes(key, Path):
            settings[key] = [io.checksum(file) for file in (value if isinstance(value, tuple) else [value])]
    return settings


def step_record(identity: Identity, settings: Identity) -> dict[str, Any]:
    """What a summary keeps of a step, so that a later job can recognise it."""
    return {"fingerprint": fingerprint({**identity, **settings}), "settings": settings}


def check_no_overlap(folder: OutputFolder, inputs: Iterable[Input]) -> None:
    """Refuse a job whose results would replace its input, or be read as part of it the next time."""
    output = folder.path.resolve()
    results = {output / name for name in files_of(folder.summary)}
    for entry in inputs:
        files = [] if entry.attributes.attributes is None else [entry.attributes.attributes]
        if entry.is_path:
            files += find_files(entry.source)
            source = user_path(entry.source).resolve()
            if output.is_relative_to(source) and holds_data(output.relative_to(source)):
                raise UsageError(
                    f"results in {folder.path} would become part of the input {entry.source}. "
                    "Choose an output folder outside it."
                )
        for file in files:
            if file.resolve() in results:
                raise UsageError(
                    f"{file} is an input, and also a result that this job would replace. "
                    "Choose another output folder."
                )


def outstanding(
    folder: OutputFolder, identity: Identity, steps: Mapping[str, Identity], running: RunOptions
) -> Outstanding:
    """The steps still to do. Raises if that would replace results and `overwrite` is not set."""
    if folder.summary is None:
        return Outstanding(list(steps), {})
    if obstacles := differences(folder.summary.get("identity", {}), identity) or folder.damage():
        _need_overwrite(folder, "other results", obstacles, running)
        return Outstanding(list(steps), {})

    todo = []
    for name, settings in steps.items():
        stored = folder.summary["analyses"].get(name)
        if stored is not None and (changes := differences(stored["settings"], settings)):
            _need_overwrite(folder, f"another result of {name}", changes, running)
        if stored is None or changes or (running.verify and stored.get("verified") is False):
            todo.append(name)
    return Outstanding(todo, folder.summary)


def _need_overwrite(folder: OutputFolder, what: str, reasons: list[str], running: RunOptions) -> None:
    if not running.overwrite:
        raise UsageError(
            f"{folder.path} holds {what}: {'; '.join(reasons)}. "
            "Use --overwrite, or choose another output folder."
        )
