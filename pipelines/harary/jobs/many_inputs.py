"""Runs a config's job. Of many inputs, one that fails does not stop the others."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from ..core.devices import require_gpu
from ..core.errors import HararyError, UsageError, explain
from ..core.log import messages_as_asked
from ..core.messages import note
from ..core.paths import Location
from ..execution.cluster import open_executor
from ..execution.executor import Executor
from ..storage.files import replacing
from ..storage.folder import check_folder, open_folder
from ..storage.parquet import write_parquet
from ..storage.saved import OVERVIEW, SavedResult
from .devices import cpu_seconds, estimate_rows
from .job import COMPARISON, ONLY_INPUT, Job
from .leftovers import clear_leftovers
from .overview import overview_table
from .registry import is_distributed
from .runner import run_input
from .visibility import View

# With a cluster, an input that one CPU host would finish in this time goes to one worker, whole.
SMALL_SECONDS = 10.0
SMALL_ROWS = 5_000_000


@dataclass(repr=False)
class JobOutcome:
    """What a job left in its output folder, by the name of each input."""

    results: dict[str, SavedResult] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # why an input, or some partitions of it, failed
    overview: pa.Table | None = None  # a row of figures for each input of a batch, or each partition
    overview_file: Location | None = None

    def _add(self, name: str, end: SavedResult | str) -> None:
        """Take note of an input's results, or of why it has none."""
        if isinstance(end, SavedResult):
            self.results[name] = end
        if failure := end if isinstance(end, str) else end.failure:
            self.failures[name] = failure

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
    outcome = JobOutcome()
    assert job.output is not None
    check_folder(job.output)
    opened = open_executor(job.cluster, job.running.device, client) if job.batch else nullcontext(client)
    with messages_as_asked(job.messages), opened as executor:
        if job.batch and job.graph_analyses:
            _run_inputs(job, executor, outcome)
        elif job.graph_analyses:
            outcome._add(ONLY_INPUT, saved := run_input(job, executor).saved)
            outcome.overview = saved.overview if job.is_split else None
        for each in job.comparisons():
            try:
                outcome._add(COMPARISON, run_input(each, executor).saved)
            except HararyError as error:
                if not job.graph_analyses:
                    raise
                outcome.failures |= dict.fromkeys(each.analyses, str(error))
    return outcome


def _run_inputs(job: Job, executor: Executor, outcome: JobOutcome) -> None:
    """Small inputs go to the workers side by side. The others, and those that no worker sees, go in turn."""
    assert job.output is not None
    if not executor.is_client and job.running.device == "gpu":
        require_gpu()
    jobs, ends = job.by_input(), dict[str, SavedResult | str]()
    with open_folder(job.output, job.running.overwrite) as folder:
        if OVERVIEW in folder.own:
            raise UsageError(f"{job.output} holds the partitions of one input. Choose another output folder.")
        folder.claim([OVERVIEW], replaceable=True)
        if executor.is_client and len(small := [name for name in jobs if _is_small(jobs[name])]) > 1:
            probe = folder.new_probe()
            calls = ((jobs[name], (name, View.of(jobs[name], probe))) for name in small)
            ends |= executor.map(_run_there, calls, recover=lambda work, error: [(work[0], explain(error))])
        for name, each in jobs.items():
            outcome._add(name, ends.get(name) or _attempt(name, each, executor))
        stale = clear_leftovers(job, outcome.failures.keys() - outcome.results.keys())
        outcome.overview = overview_table(job, outcome.results, outcome.failures, stale)
        outcome.overview_file = job.output / OVERVIEW
        with replacing(outcome.overview_file) as draft:
            write_parquet(outcome.overview, draft)


def _run_there(
    job: Job, work: tuple[str, View], executor: Executor
) -> Iterator[tuple[str, SavedResult | str]]:
    name, view = work
    if here := view.shared(job):
        yield name, _attempt(name, here, executor.alone())


def _attempt(name: str, job: Job, executor: Executor) -> SavedResult | str:
    """The results of one input, or why there are none."""
    note(f"Input {name}")
    try:
        return run_input(job, executor).saved
    except Exception as error:
        note(f"Input {name} failed: {explain(error)}")
        return explain(error)


def _is_small(job: Job) -> bool:
    try:
        rows = estimate_rows(job.inputs[0])
    except HararyError:
        return False
    spread = {name: options for name, options in job.analyses.items() if is_distributed(name, options)}
    return not job.is_split and rows < SMALL_ROWS and cpu_seconds(rows, spread) < SMALL_SECONDS
