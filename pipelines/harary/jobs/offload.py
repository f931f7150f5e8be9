"""Gives whole pieces of work to single workers of a cluster: one analysis, or one small partition."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ..core.analysis import Context, Findings
from ..core.arrays import arrow
from ..core.columns import Column
from ..core.messages import note, warn
from ..execution.cluster import worker_device
from ..execution.inspection import reaching_scheduler
from ..execution.tasks import completed, result_of
from ..storage.saved import SavedResult
from .job import Input, Job, Partition
from .partition import run_partition
from .registry import ANALYSES


def workers_device_name(client: Any, job: Job) -> str:
    """The device on which the cluster's workers compute."""
    task = client.submit(worker_device, job.running.device, pure=False)
    return str(result_of(task, job.cluster.cluster_timeout).name)


def run_on_worker(client: Any, job: Job, name: str, subject: Any) -> Findings:
    """The graphs travel to the worker, and the findings back."""
    sent = client.scatter([subject], hash=False)[0]
    task = client.submit(_recorded, partial(_analyse, replace(job, inputs=()), name), sent, pure=False)
    return _relayed(*result_of(task, job.cluster.cluster_timeout))


def run_side_by_side(
    client: Any, job: Job, partitions: Sequence[Partition]
) -> Iterator[tuple[Partition, Callable[[], SavedResult]]]:
    """Each partition as a worker ends it, with a call that gives its results or raises its failure.

    It yields none if the workers cannot read and write the job's files themselves.
    """
    assert job.output is not None
    files = [path for each in partitions for path in _paths(each.inputs[0]).values() if path.exists()]
    with (
        NamedTemporaryFile(dir=job.output, prefix=".probe.", suffix=f".{os.getpid()}.draft") as probe,
        reaching_scheduler(),
    ):
        sizes = {path: path.stat().st_size for path in map(Path.absolute, [Path(probe.name), *files])}
        answers = client.run(_sees, sizes, callback_timeout=job.cluster.cluster_timeout)
    if not all(answers.values()):
        note(
            "The workers do not see the job's files as this process does, so the inputs go to them one by one"
        )
        return
    tasks = client.map(
        partial(_recorded, partial(_run, replace(job, inputs=()), Path.cwd())), partitions, pure=False
    )
    for index, outcome in completed(tasks, job.cluster.cluster_timeout):
        yield partitions[index], partial(lambda ended: _relayed(*ended.result()), outcome)


def _paths(entry: Input) -> dict[str, Path]:
    given = {"source": entry.source if entry.is_path else None, "attributes": entry.attributes.attributes}
    return {name: Path(path) for name, path in given.items() if path is not None}


def _sees(sizes: dict[Path, int]) -> bool:
    return all(path.exists() and path.stat().st_size == size for path, size in sizes.items())


def _run(job: Job, origin: Path, partition: Partition) -> SavedResult:
    """Relative paths start from `origin`, the client's working directory."""
    if origin != Path.cwd():
        (entry,) = partition.inputs
        paths = {name: origin / path for name, path in _paths(entry).items()}
        joined = entry.attributes.model_copy(update={"attributes": paths.pop("attributes", None)})
        entry = replace(entry, source=paths.get("source", entry.source), attributes=joined)
        partition = replace(partition, inputs=(entry,), output=origin / str(partition.output))
    running = job.running.model_copy(update={"device": worker_device(job.running.device).name})
    return run_partition(replace(job, running=running), partition)


def _analyse(job: Job, name: str, subject: Any) -> Findings:
    device = worker_device(job.running.device)
    subject = [graph.to(device) for graph in subject] if isinstance(subject, list) else subject.to(device)
    with device.pooled():
        findings = ANALYSES[name].run(subject, job.analyses[name], Context(job.running))
    tables = {
        table: {
            key: each.to_arrow() if isinstance(each, Column) else arrow(each) for key, each in columns.items()
        }
        for table, columns in findings.tables.items()
    }
    return replace(findings, tables=tables)


def _recorded(function: Callable[[Any], Any], argument: Any) -> tuple[Any, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        return function(argument), [str(warning.message) for warning in caught]


def _relayed(result: Any, messages: list[str]) -> Any:
    for message in messages:
        warn(message)
    return result
