"""Turns the missing results of a job into calls of `analyse`, and has an executor run them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from harary_kernels.runtime.device import CPU, Device, device_of

from ..core.columns import is_deferred
from ..core.errors import HararyError, explain
from ..core.messages import note, progress
from ..core.paths import Location
from ..core.slices import in_threads
from ..execution.executor import Call, Executor, Task
from ..graphs.batches import Batch
from ..graphs.regrouping import Partitions
from ..storage.step_results import SavedSteps, StepResult
from .job import ROW_MAP
from .planning import Fingerprints, Missing, Results, Wanted
from .registry import ANALYSES, is_distributed
from .shuffling import Buckets
from .steps import Work, analyse

BATCH_ROWS = {"cpu": 2**18, "gpu": 2**20}
LEAST_ROWS = 200  # that a partition counts for, since it may have as many rows of results as a larger one
BATCH_SECONDS = 2.0  # about the longest that a batch of the CPU's size should take there as one graph
BATCHES_PER_WORKER = 4
MOST_ALONE_ON_A_WORKER = 32  # partitions in a batch, if they are analysed one by one
GATHERERS, SAVERS = 2, 3  # threads


def compute(wanted: Wanted, missing: Sequence[Missing], executor: Executor, results: Results) -> None:
    """Add the `missing` results to `results`, until all are there or a signal has cut a search short."""
    if partitions := wanted.read.partitions:
        found = _share_batches(wanted, partitions, missing, executor)
    else:
        found = _share_steps(wanted, missing, executor, results)
    for result in found:
        results.add(result)
        if results.stopped_by:
            break


def _share_steps(
    wanted: Wanted, missing: Sequence[Missing], executor: Executor, results: Results
) -> Iterator[StepResult]:
    """Other workers take whole analyses of the one batch. A lead keeps one, and all that spread samples.

    Those save checkpoints and go last, so that no later failure can cost their work.
    """
    job, read, plan, works = wanted.job, wanted.read, wanted.plan, dict[str, Work]()
    for settings, _, fingerprints, unmerged in missing:
        for step, (own,) in fingerprints.items():
            stored = results.places[own][0].findings if step in plan.unchecked else None
            checkpoint = wanted.rerun.checkpoint(step, plan.identity)
            works[step] = Work(
                {step: [own]},
                settings,
                unmerged,
                job.running,
                read.device,
                checkpoint=checkpoint,
                stored=stored,
            )
    spread = [step for step in works if is_distributed(step, job.analyses.get(step))]
    whole = [step for step in works if step in ANALYSES and step not in (*spread, *plan.unchecked)]
    sent = whole if executor.is_client or spread else whole[:-1]
    sent = sent if sent and executor.other_workers else []
    here = sorted(
        (step for step in works if step not in sent), key=lambda step: (step in ANALYSES, step in spread)
    )
    calls = {step: (read.graphs, work) for step, work in works.items()}
    return executor.map(analyse, [calls[step] for step in sent], [calls[step] for step in here])


def _share_batches(
    wanted: Wanted, partitions: Partitions | Buckets, missing: Sequence[Missing], executor: Executor
) -> Iterator[StepResult]:
    """Workers take batches of partitions. If they outnumber those, they take samples instead, if any."""
    count, device = sum(len(each.partitions) for each in missing), wanted.read.device
    note(f"Partitions to compute: {count:,}")
    workers = executor.other_workers + (not executor.is_client)
    spreads = count < workers and all(
        is_distributed(step, each.settings.analyses[step])
        for each in missing
        for step in each.fingerprints.keys() & ANALYSES
    )
    here = spreads or not executor.other_workers
    share = 0 if here else workers * BATCHES_PER_WORKER / max(count, 1)
    works = (
        Work(
            _of_some(each.fingerprints, run),
            each.settings,
            each.unmerged,
            wanted.job.running,
            device,
            run,
            spreads,
        )
        for each in missing
        for run in partitions.runs(each.partitions, _weights(partitions, each, device, share))
    )
    task = (
        analyse if here or not wanted.saved else partial(_analyse_and_save, wanted.saved, wanted.rerun.probe)
    )

    def save(result: StepResult) -> StepResult:
        is_due = wanted.saved and not result.error and not any(map(is_deferred, result.tables.values()))
        return wanted.saved.save(result) if wanted.saved and is_due else result.to(CPU)

    total, done = sum(len(each.partitions) * len(each.fingerprints) for each in missing), 0
    with progress("Analysing partitions", total, "results") as advance:
        for result in in_threads(device.bound(save), _map(executor, task, partitions, here, works), SAVERS):
            done += len(result.fingerprints) - result.fingerprints.count("")
            advance(min(done, total))
            yield result


def _analyse_and_save(
    saved: SavedSteps, probe: Location, batch: Batch, work: Work, executor: Executor
) -> Iterator[StepResult]:
    """A worker that sees the job's folder saves its results there, and sends only where they are."""
    sees = probe.exists()
    return (saved.save(each) if sees and not each.error else each for each in analyse(batch, work, executor))


def _map(
    executor: Executor,
    task: Task[StepResult],
    partitions: Partitions | Buckets,
    here: bool,
    works: Iterable[Work],
) -> Iterator[StepResult]:
    """The results of some batches. The next ones are gathered meanwhile, unless they may be large."""

    def recover(work: Work, error: HararyError) -> Iterable[StepResult]:
        """Halve a batch that fails, until the partition at fault is alone."""
        assert work.partitions is not None
        if len(chosen := work.partitions) > 1:
            halves = [
                replace(work, partitions=chosen[half], fingerprints=_of_some(work.fingerprints, half))
                for half in np.array_split(np.arange(len(chosen)), 2)
            ]
            return _map(executor, task, partitions, here, halves)
        return [StepResult(own, {}, {}, error=explain(error)) for own in work.fingerprints.values()]

    def gather(work: Work) -> Call:
        assert work.partitions is not None
        chosen = work.partitions, work.settings.reading, ROW_MAP in work.fingerprints
        if isinstance(partitions, Buckets):
            return partitions.batch(*chosen), work
        with device.pooled():
            batch = Batch.of(partitions, *chosen)
        return batch if here else batch.to(CPU), work

    device = device_of(partitions.log.source)
    calls = in_threads(
        device.bound(gather), works, GATHERERS * (partitions.sizes.max() <= 2 * BATCH_ROWS["gpu"])
    )
    return executor.map(task, () if here else calls, calls if here else (), recover)


def _weights(partitions: Partitions | Buckets, missing: Missing, device: Device, share: float) -> np.ndarray:
    """The share of a batch that each missing partition takes, which on a cluster is at least `share`."""
    analyses = {step: ANALYSES[step] for step in missing.fingerprints if step in ANALYSES}
    seconds = sum(
        each.cpu_seconds(BATCH_ROWS["cpu"], missing.settings.analyses[step])
        for step, each in analyses.items()
        if each.run_many
    )
    rows = BATCH_ROWS[device.name] / max(seconds / BATCH_SECONDS, 1)
    if share and not all(each.run_many for each in analyses.values()):
        share = max(share, 1 / MOST_ALONE_ON_A_WORKER)
    return np.maximum(np.maximum(partitions.sizes[missing.partitions], LEAST_ROWS) / rows, share)


def _of_some(fingerprints: Fingerprints, chosen: np.ndarray) -> Fingerprints:
    return {step: [each[index] for index in chosen.tolist()] for step, each in fingerprints.items()}
