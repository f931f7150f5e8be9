"""The files and column names that a job will write, checked before any work against what must stay."""

from typing import Any

from ..core.errors import UsageError
from ..core.graph import GRAPH_COLUMNS
from ..core.messages import warn
from ..core.paths import is_within, location
from ..io.open import below, find_files, holds_data
from ..storage.folder import OutputFolder, Summary
from ..storage.saved import EXTRAS, SHARED
from ..storage.step_results import FIGURES
from ..storage.stored import INDEX
from .extras import file_names, orphans_in
from .job import ROW_MAP, Job
from .registry import ANALYSES
from .tracks import TRACKS, tracked


def claim_files(job: Job, folder: OutputFolder) -> set[str]:
    """Refuse a job that would replace a file which is not its own. Returns the kinds of extras to make."""
    summary = folder.summary or {}
    extras = job.writing.extras.union(summary.get("extras", ()))
    if not summary and job.running.overwrite:
        orphans = orphans_in(folder.path)
        folder.own.update(*orphans.values())
        extras |= {kind for kind in EXTRAS if orphans.get(kind)}
    tables = {table for name in job.analyses for table in ANALYSES[name].columns}
    if not job.compares:
        tables |= {*SHARED, *["bad_rows"] * (job.inputs[0].reading.bad_rows == "skip")}
        tables |= {*["rows"] * job.rows.row_map, *[FIGURES, INDEX] * job.is_split}
        tables |= {TRACKS} if job.split.window and tracked(job.analyses) else set()
    if job.compares or job.is_split:
        extras.discard("graphml")
    if job.compares and job.writing.export == "both":
        warn("A comparison has no GraphML form, so it is exported as CSV alone.")
    _check_no_overlap(job, folder)
    folder.check_parts()
    folder.claim(f"{table}.parquet" for table in sorted(tables))
    every = sorted(tables.union(summary.get("tables", ())))
    folder.claim(name for kind in sorted(extras) for name in file_names(kind, every))
    return extras


def check_names(new: list[str], staying: Summary) -> None:
    """Refuse analyses that would give a table, or a column of a shared table, the same name."""
    given: dict[str, dict[str, Any]] = {"the graph": GRAPH_COLUMNS}
    given |= {step: each.get("columns", {}) | dict.fromkeys(each["tables"]) for step, each in staying.items()}
    given.pop(ROW_MAP, None)  # its table is among the graph's
    given |= {name: dict(ANALYSES[name].columns) for name in new}
    owners: dict[str, str] = {}
    for step, tables in given.items():
        for table, columns in tables.items():
            for what in (
                [f"column {name!r} of {table}" for name in columns]
                if table in SHARED
                else [f"table {table!r}"]
            ):
                if owners.setdefault(what, step) != step:
                    raise UsageError(
                        f"{owners[what]} and {step} both give the {what}, so one folder cannot hold both"
                    )


def _check_no_overlap(job: Job, folder: OutputFolder) -> None:
    """Refuse a job whose results would replace its input, or be read as part of it the next time."""
    output, files = folder.path.resolve(), job.named_files()
    for entry in (entry for entry in job.inputs if entry.is_path):
        files += find_files(entry.source)
        source = location(entry.source).resolve()
        if is_within(output, source) and holds_data(below(output, source)):
            raise UsageError(
                f"results in {folder.path} would become part of the input {entry.source}. "
                "Choose an output folder outside it."
            )
    results = {output / name for name in folder.own}
    for file in (file for file in files if {file.resolve(), file.resolve().parent} & results):
        raise UsageError(
            f"{file} is an input, and also a result that this job would replace. "
            "Choose another output folder."
        )
