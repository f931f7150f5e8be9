"""Runs a whole job. In a batch, an input that fails does not stop the others."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa

from ..core.devices import require_gpu
from ..core.errors import HararyError, UsageError, explain
from ..core.log import messages_as_asked
from ..core.messages import note
from ..core.paths import Location
from ..execution.cluster import open_cluster
from ..storage.files import replacing
from ..storage.folder import check_folder, open_folder
from ..storage.parquet import write_parquet
from ..storage.saved import OVERVIEW, SavedResult
from .job import COMPARISON, Job, Partition
from .leftovers import clear_leftovers
from .overview import overview_table
from .partition import run_partition
from .registry import is_distributed
from .sources import cpu_seconds, estimate_rows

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
    opened = open_cluster(job.cluster, job.running.device, client) if job.batch else nullcontext(client)
    with messages_as_asked(job.messages), opened as cluster:
        if not (job.batch and job.graph_analyses):
            outcome.results = {each.name: run_partition(job, each, cluster) for each in job.partitions()}
            for name, saved in outcome.results.items():
                outcome.failures |= {name: saved.failure} if saved.failure else {}
                outcome.overview = saved.overview if job.is_split else None
            return outcome
        if cluster is None and job.running.device == "gpu":
            require_gpu()
        _run_inputs(job, cluster, outcome)
        for partition in job.comparisons():
            try:
                outcome.results[partition.name] = run_partition(job, partition, cluster)
            except HararyError as error:
                outcome.failures[
                    " and ".join(each for each in job.analyses if each not in job.graph_analyses)
                ] = str(error)
    return outcome


def _run_inputs(job: Job, client: Any, outcome: JobOutcome) -> None:
    assert job.output is not None
    partitions, ends = job.graph_partitions(), {}
    with open_folder(job.output, job.running.overwrite) as folder:
        if OVERVIEW in folder.own:
            raise UsageError(f"{job.output} holds the partitions of one input. Choose another output folder.")
        folder.claim([OVERVIEW], replaceable=True)
        small = [each for each in partitions if client is not None and not job.is_split and _is_small(each)]
        if len(small) > 1:
            from .offload import run_side_by_side

            ends = {
                each.name: _attempt(each, end) for each, end in run_side_by_side(client, job, small, folder)
            }
        for each in partitions:
            end = ends.get(each.name) or _attempt(each, partial(run_partition, job, each, client))
            if isinstance(end, str):
                outcome.failures[each.name] = end
            elif end is not None:
                outcome.results[each.name] = end
                outcome.failures |= {each.name: end.failure} if end.failure else {}
        stale = clear_leftovers(job, outcome.failures.keys() - outcome.results.keys())
        outcome.overview = overview_table(job, outcome.results, outcome.failures, stale)
        outcome.overview_file = job.output / OVERVIEW
        with replacing(outcome.overview_file) as draft:
            write_parquet(outcome.overview, draft)


def _attempt(partition: Partition, run: Callable[[], SavedResult | None]) -> SavedResult | str | None:
    """The input's results, or why there are none."""
    note(f"Input {partition.name}")
    try:
        return run()
    except Exception as error:
        note(f"Input {partition.name} failed: {explain(error)}")
        return explain(error)


def _is_small(partition: Partition) -> bool:
    try:
        rows = estimate_rows(partition.inputs[0])
    except HararyError:
        return False
    spread = {name: options for name, options in partition.analyses.items() if is_distributed(name, options)}
    return rows < SMALL_ROWS and cpu_seconds(rows, spread) < SMALL_SECONDS
