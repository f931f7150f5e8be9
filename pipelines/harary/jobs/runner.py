"""Runs a whole job. In a batch, an input that fails does not stop the others."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..core.devices import require_gpu
from ..core.errors import HararyError, explain
from ..core.messages import note
from ..execution.cluster import open_cluster
from ..storage.files import replacing
from ..storage.folder import open_folder
from ..storage.parquet import write_parquet
from ..storage.saved import OVERVIEW, SavedResult
from .comparison import compare_into_folder
from .job import Input, Job
from .overview import overview_table
from .partition import InputRun
from .registry import ANALYSES
from .sources import estimate_rows

# With a cluster, an input that one CPU host would finish in this time goes to one worker, whole.
SMALL_SECONDS = 10.0
SMALL_ROWS = 5_000_000
MAX_SIDE_BY_SIDE = 32

# The name under which a job's outcome lists its comparisons, which belong to no single input.
COMPARISON = "."


@dataclass(repr=False)
class JobOutcome:
    """What a job left in its output folder, by the name of each input."""

    results: dict[str, SavedResult] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # why an input has no new result
    overview: pa.Table | None = None  # of a batch: a row of headline figures for each input
    overview_file: Path | None = None

    def __repr__(self) -> str:
        if self.overview_file is None:
            return "\n".join(map(repr, self.results.values()))
        lines = [
            f"{name}: {line}" for name, saved in self.results.items() for line in saved.headline.splitlines()
        ]
        lines = [line.removeprefix(f"{COMPARISON}: ") for line in lines]
        return "\n".join([*lines, f"Figures for every input: {self.overview_file}"])


def run_job(job: Job, client: Any = None) -> JobOutcome:
    """Run `job`, on the Dask `client` if one is given."""
    if not job.graph_analyses:
        return JobOutcome({COMPARISON: compare_into_folder(job)[0]})
    if not job.batch:
        return JobOutcome({"input": InputRun(job, job.inputs[0], client).into_folder()})

    assert job.output is not None
    outcome = JobOutcome(overview_file=job.output / OVERVIEW)
    with open_folder(job.output, job.running.overwrite) as folder:
        folder.claim([OVERVIEW], replaceable=True)
        with open_cluster(job.cluster, job.running.device, client) as cluster:
            if cluster is None and job.running.device == "gpu":
                require_gpu()
            _run_inputs(job, cluster, outcome)
        if job.comparisons:
            try:
                outcome.results[COMPARISON] = compare_into_folder(job, folder)[0]
            except HararyError as error:
                outcome.failures[" and ".join(job.comparisons)] = str(error)
        outcome.overview = overview_table(job, outcome.results, outcome.failures)
        with replacing(job.output / OVERVIEW) as draft:
            write_parquet(outcome.overview, draft)
    return outcome


def _run_inputs(job: Job, client: Any, outcome: JobOutcome) -> None:
    ends = {} if client is None else _run_side_by_side(job, client)
    for entry in job.inputs:
        end = ends[entry.name] if entry.name in ends else _attempt(InputRun(job, entry, client))
        if isinstance(end, str):
            outcome.failures[str(entry.name)] = end
        else:
            outcome.results[str(entry.name)] = end


def _run_side_by_side(job: Job, client: Any) -> dict[str | None, SavedResult | str]:
    """The end of each small input, by name, if there are several to give a worker each."""
    small = [entry for entry in job.inputs if _is_small(job, entry)]
    if len(small) < 2:
        return {}
    pool = ThreadPoolExecutor(min(max(len(client.nthreads()), 1), MAX_SIDE_BY_SIDE))
    try:
        runs = [InputRun(job, entry, client, whole=True) for entry in small]
        return {entry.name: end for entry, end in zip(small, pool.map(_attempt, runs), strict=True)}
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _attempt(run: InputRun) -> SavedResult | str:
    """The input's results, or why there are none."""
    note(f"Input {run.entry.name}")
    try:
        return run.into_folder()
    except Exception as error:
        note(f"Input {run.entry.name} failed: {explain(error)}")
        return explain(error)


def _is_small(job: Job, entry: Input) -> bool:
    try:
        rows = estimate_rows(entry)
    except HararyError:
        return False
    spread = [
        (ANALYSES[name], options)
        for name, options in job.graph_analyses.items()
        if ANALYSES[name].distributed
    ]
    return (
        rows < SMALL_ROWS
        and sum(each.module.cpu_seconds(rows, options) for each, options in spread) < SMALL_SECONDS
    )
