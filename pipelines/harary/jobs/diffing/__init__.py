"""`diff`: what changed between two output folders, written as an output folder of its own."""

import time
from typing import Any

from ...core.errors import UsageError
from ...core.messages import note, warn
from ...core.options.diffing import DiffOptions
from ...core.paths import Location, is_within, location
from ...storage.fingerprint import CHECKSUM, differences, fingerprint
from ...storage.folder import open_folder
from ...storage.saved import SavedResult, UnsavedResult
from ...storage.summary import base_summary
from ...storage.tables import Layout, has_other_layout
from ..extras import add_extras, file_names
from .changes import COLUMNS, find_changes
from .kinds import check_kinds

DIFF = "diff"


def run_diff(
    old: SavedResult, new: SavedResult, output: Location | None, options: DiffOptions
) -> SavedResult:
    """Compare the results `old` and `new`. An `output` folder that holds just that already is left alone."""
    check_kinds(old, new)
    if output is None:
        if options.extras:
            raise UsageError("report and export write files, so they need output, the folder for them")
        return _warned(_compared(old, new, None, options))
    for path in filter(None, map(_folder_of, (old, new))):
        if is_within(output.resolve(), path.resolve()):
            raise UsageError(
                f"diff does not write into {path}, which it compares. Choose another output folder."
            )
    with open_folder(output, options.overwrite) as folder:
        stored = folder.summary or {}
        extras = options.extras | stored.get("extras", {}).keys() & {"report", "csv"}
        identity = _identity(old, new, options)
        obstacles = differences(stored["identity"], identity) if DIFF in stored else ["they are not a diff"]
        obstacles = obstacles or folder.damage()
        changed = [f"{name} is changed" for name in sorted(folder.changed_extras)]
        if stored and (obstacles or changed) and not options.overwrite:
            raise UsageError(
                f"{output} holds other results: {'; '.join(obstacles or changed)}. "
                "Use --overwrite to start again, or choose another output folder."
            )
        if obstacles or has_other_layout(stored["tables"], options.parts):
            folder.claim(name for kind in sorted(extras) for name in file_names(kind, COLUMNS))
            result, start = _compared(old, new, output, options), time.perf_counter()
            tables = folder.stage(
                {name: result.columns(name) for name in result.table_names}, Layout(options.parts)
            )
            result.summary["timings"]["write"] = time.perf_counter() - start
            files = {kind: file_names(kind, tables) for kind in sorted(extras)}
            folder.publish(result.summary | {"tables": tables} | ({"extras": files} if files else {}))
        else:
            note(f"{output} is complete and up to date, so nothing is computed.")
        add_extras(folder, extras, options.overwrite)
        return _warned(folder.saved)


def _folder_of(result: SavedResult) -> Location | None:
    if not isinstance(result, UnsavedResult):
        return result.path
    return (output := result.summary["config"]["output"]) and location(output)


def _identity(old: SavedResult, new: SavedResult, options: DiffOptions) -> dict[str, Any]:
    """Tables count by their checksums. Where they have none, the timings tell one run from another."""

    def contents(summary: dict[str, Any]) -> Any:
        entries = summary["tables"].values()
        is_hashed = all("checksum" in each or "parts" in each for each in entries)
        return summary["tables"], is_hashed or summary["timings"]

    checksum = fingerprint({DIFF: [contents(old.summary), contents(new.summary)]})
    return {CHECKSUM: checksum, "status_change": options.status_change}


def _compared(
    old: SavedResult, new: SavedResult, output: Location | None, options: DiffOptions
) -> UnsavedResult:
    start, identity = time.perf_counter(), _identity(old, new, options)
    found = find_changes(old, new, options.status_change)
    paths = {
        age: path and str(path.absolute())
        for age, path in (("old", _folder_of(old)), ("new", _folder_of(new)))
    }
    settings = {"status_change": options.status_change}
    config = {"output": output and str(output.absolute()), "analyses": {DIFF: paths | settings}}
    config |= options.model_dump(exclude=set(settings))
    record = {
        "settings": settings,
        "fingerprint": fingerprint(identity),
        "headline": found.headline,
        "exit_code": 0,
    }
    summary = base_summary(config, "cpu") | {
        "input": {"checksum": identity[CHECKSUM]},
        "identity": identity,
        "timings": {DIFF: time.perf_counter() - start},
        "analyses": {DIFF: record | {"tables": list(found.tables)}},
        DIFF: found.summary,
    }
    return UnsavedResult(summary, found.tables)


def _warned(result: SavedResult) -> SavedResult:
    for message in result.summary[DIFF]["warnings"]:
        warn(message)
    return result
