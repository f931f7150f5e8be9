"""Gives whole pieces of work to a cluster: one partition, many small ones, or one analysis."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import distributed

from harary_kernels.runtime.device import CPU

from ..core.analysis import Context, Findings
from ..core.arrays import arrow
from ..core.columns import Column
from ..core.errors import RunError
from ..core.messages import note
from ..execution.cluster import worker_device
from ..execution.inspection import MEMORY_ADVICE, other_workers, reaching_scheduler
from ..execution.leading import recorded, run_on_lead
from ..execution.tasks import DEATHS, LostError, completed, result_of
from ..storage.folder import OutputFolder
from ..storage.saved import SavedResult
from .job import Job, Partition
from .partition import Change, new_run, run_partition
from .registry import ANALYSES, is_distributed
from .visibility import View, new_probe


def workers_device_name(client: Any, job: Job) -> str:
    """The device on which the cluster's workers compute."""
    task = client.submit(worker_device, job.running.device, pure=False)
    return str(result_of(task, job.cluster.cluster_timeout).name)


def prepare_on_lead(client: Any, job: Job, partition: Partition, folder: OutputFolder) -> Change | None:
    """Have a worker read, compute and stage in `folder`. None if no worker sees the files."""

    def new_work() -> Any:
        view = View.of(partition, new_probe(folder))
        return partial(_prepare, replace(job, inputs=()), partition, view, folder.draft)

    saves = job.is_split or any(is_distributed(*each) for each in partition.analyses.items())
    change = run_on_lead(Context(job.running, client, saves, job.cluster), new_work)
    if change is None:
        note(
            "The workers do not see the input and the output as this process does. So it reads and writes "
            "them itself, on its CPU, and sends the graph, which is slower."
        )
    return change  # type: ignore[no-any-return]


def run_side_by_side(
    client: Any, job: Job, partitions: Sequence[Partition], folder: OutputFolder
) -> Iterator[tuple[Partition, Callable[[], SavedResult | None]]]:
    """Each partition as a worker ends it, with a call that gives its results or raises its failure.

    The call gives None if that worker did not see the partition's files.
    """
    probe, work = new_probe(folder), partial(recorded, _run, replace(job, inputs=()))
    with reaching_scheduler():
        tasks = client.map(work, partitions, [View.of(each, probe) for each in partitions], pure=False)
    for index, outcome in completed(tasks, job.cluster.cluster_timeout):
        yield partitions[index], partial(lambda ended: ended.result().result(), outcome)


class Offloaded:
    """Analyses that run on other workers meanwhile. The graphs travel there once, and the findings back."""

    def __init__(self, client: Any, job: Job, subject: Any, names: Sequence[str], lead: str | None) -> None:
        self._client, self._job, self._subject, self._lead = client, replace(job, inputs=()), subject, lead
        self._sent: Any = None
        self.tasks = {name: self._submit(name) for name in names}

    def result(self, name: str) -> Findings:
        for _ in range(DEATHS):
            try:
                if task := self.tasks.pop(name, None) or self._submit(name):
                    return result_of(task, self._job.cluster.cluster_timeout).result()  # type: ignore[no-any-return]
            except LostError:
                note(f"Lost the worker that ran {name}. Another runs it again.")
        raise RunError(f"{DEATHS} workers in turn died in {name}. They may be out of memory. {MEMORY_ADVICE}")

    def _submit(self, name: str) -> Any:
        """Scattered data dies with its last holder, and is then sent again."""
        client, timeout = self._client, self._job.cluster.cluster_timeout
        others = other_workers(client, timeout, self._lead)
        if self._sent is None or self._sent.status != "finished":
            try:
                (self._sent,) = client.scatter(
                    [_moved(self._subject, CPU)], others or None, hash=False, timeout=timeout
                )
            except (OSError, KeyError):
                return None
        place = {"workers": others, "allow_other_workers": True} if others else {}
        return client.submit(partial(recorded, _analyse, self._job, name), self._sent, pure=False, **place)


def _prepare(job: Job, partition: Partition, view: View, draft: str, client: Any, lead: str) -> Change | None:
    if (here := view.shared(partition)) is None:
        return None
    assert here.output is not None
    folder = OutputFolder(here.output, job.running.overwrite)
    folder.draft = draft
    run = new_run(job, here, client, lead)
    return run.prepare(folder, run.rerun_in(folder), hold=False)


def _run(job: Job, partition: Partition, view: View) -> SavedResult | None:
    if (here := view.shared(partition)) is None:
        return None
    running = job.running.model_copy(update={"device": worker_device(job.running.device).name})
    return run_partition(replace(job, running=running), here)


def _moved(subject: Any, device: Any) -> Any:
    return [graph.to(device) for graph in subject] if isinstance(subject, list) else subject.to(device)


def _analyse(job: Job, name: str, subject: Any) -> Findings:
    device, start = worker_device(job.running.device), time.perf_counter()
    context = Context(
        job.running, distributed.get_client(), None, job.cluster, distributed.get_worker().address
    )
    with device.pooled():
        findings = ANALYSES[name].run(_moved(subject, device), job.analyses[name], context)
    tables = {
        table: {
            key: each.to_arrow() if isinstance(each, Column) else arrow(each) for key, each in columns.items()
        }
        for table, columns in findings.tables.items()
    }
    return replace(findings, tables=tables, timings=findings.timings | {name: time.perf_counter() - start})
