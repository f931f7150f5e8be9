"""Runs the analyses that take all of a job's inputs at once: `isomorphic` and `classes`."""

import time
from typing import Any

from harary_kernels.runtime.device import CPU

from .. import io
from ..core.messages import note
from ..core.options.generate import GenerateOptions
from ..storage.fingerprint import CHECKSUM, NAMES, Identity, fingerprint
from ..storage.folder import OutputFolder, open_folder
from ..storage.results import publish_tables
from ..storage.saved import SavedResult
from ..storage.summary import base_summary
from .extras import add_extras
from .job import Input, Job
from .registry import ANALYSES
from .rerun import check_no_overlap, outstanding, step_record, step_settings
from .sources import checksum_of, read_input


def compare(job: Job, name: str) -> Any:
    """The result of one comparison. An input with reading options of its own is read as one graph."""
    reading = job.inputs[0].reading
    sources = [
        entry.source
        if entry.reading == reading and not isinstance(entry.source, GenerateOptions)
        else read_input(entry, CPU)
        for entry in job.inputs
    ]
    return getattr(ANALYSES[name].module, name)(sources, reading, job.analyses[name], job.running.device)


def compare_into_folder(job: Job, folder: OutputFolder | None = None) -> tuple[SavedResult, dict[str, Any]]:
    """Bring the job's output folder up to date. Returns its contents, and the results that were computed."""
    if folder is None:
        assert job.output is not None
        with open_folder(job.output, job.running.overwrite) as opened:
            return compare_into_folder(job, opened)

    check_no_overlap(folder, job.inputs)
    identity = _identity(job)
    steps = {name: step_settings(options) for name, options in job.comparisons.items()}
    extras = job.writing.extras.union((folder.summary or {}).get("extras", ())) - {"graphml"}
    todo, kept = outstanding(folder, identity, steps, job.running)
    results = {name: compare(job, name) for name in todo}
    if results:
        _write(job, folder, results, identity, steps, kept)
    else:
        note(f"{folder.path} is complete and up to date, so nothing is computed.")
    add_extras(folder, extras)
    return folder.saved, results


def _identity(job: Job) -> Identity:
    """Names count here as well as contents, because the table of classes lists them."""
    identity = {CHECKSUM: fingerprint({"inputs": [_checksum(entry) for entry in job.inputs]})}
    identity |= job.inputs[0].reading.settings()
    each = [[str(entry.source) if entry.is_path else None, entry.reading.settings()] for entry in job.inputs]
    return identity | {NAMES: fingerprint({"inputs": each})[:12]}


def _checksum(entry: Input) -> str:
    return io.checksum(entry.source) if entry.is_path else checksum_of(read_input(entry, CPU))


def _write(
    job: Job,
    folder: OutputFolder,
    results: dict[str, Any],
    identity: Identity,
    steps: dict[str, Identity],
    kept: dict[str, Any],
) -> None:
    start = time.perf_counter()
    tables: dict[str, Any] = {}
    summary = base_summary(job.resolved(), next(iter(results.values())).device.name)
    summary |= {
        "input": {"checksum": identity[CHECKSUM]},
        "identity": identity,
        "timings": {},
        "analyses": {},
    }
    for name, result in results.items():
        tables |= result.tables
        summary[name] = result.summary
        summary["timings"] |= result.timings
        facts = {"headline": result.headline, "exit_code": result.exit_code, "tables": list(result.tables)}
        summary["analyses"][name] = step_record(identity, steps[name]) | facts
    publish_tables(folder, tables, summary, kept, start)
