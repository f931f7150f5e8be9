"""Computes the results that a split job lacks, here or on a cluster's workers, and saves each as it comes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from harary_kernels.runtime.device import Device

from ...core.analysis import Context
from ...core.errors import HararyError, explain
from ...core.messages import progress, warn
from ...core.options.running import RunOptions
from ...execution.cluster import worker_device
from ...execution.signals import STOP_REQUEST
from ...graphs.building import explaining_cleaning
from ...storage.parts import PartStore
from ..registry import ANALYSES, is_distributed
from .analysing import Done, analyse
from .groups import Group
from .layout import Layout, in_runs
from .planning import Results, Task

GROUP_ROWS = {"cpu": 2**18, "gpu": 2**20}
LEAST_ROWS = 200  # that a partition counts for, since it may have as many rows of results as a larger one
GROUP_SECONDS = 2.0  # about the longest that a group of the CPU's size should take there in bulk
GROUPS_PER_WORKER = 4
MOST_ALONE_ON_A_WORKER = 32  # partitions in a group, if they are analysed one by one
GATHERERS, SAVERS = 2, 3  # threads
MOST_WARNINGS = 10


@dataclass
class Computer:
    layout: Layout
    device: Device
    context: Context
    store: PartStore | None
    results: Results

    def compute(self, tasks: Sequence[Task]) -> None:
        workers = self._workers(tasks)
        total = sum(len(task.partitions) * len(task.fingerprints) for task in tasks)
        threads, waiting, finished = 2 * workers or SAVERS, deque[Future[list[Done]]](), 0
        pool = ThreadPoolExecutor(threads)

        def collect(most: int) -> None:
            nonlocal finished
            while waiting and (len(waiting) > most or waiting[0].done()):
                for done in waiting.popleft().result():
                    finished += self._take(done)
                advance(finished)

        try:
            with progress("Analysing partitions", total, "results") as advance:
                for work in self._work(tasks, workers):
                    waiting.append(pool.submit(self.device.bound(work)))
                    collect(2 * threads if workers else threads)
                    if request := STOP_REQUEST.get():
                        request.deliver()
                collect(0)
        finally:
            pool.shutdown(wait=not workers, cancel_futures=bool(workers))
        for message in list(self.results.warnings)[:MOST_WARNINGS]:
            warn(message)

    def _workers(self, tasks: Sequence[Task]) -> int:
        """How many share the partitions, or 0. With more workers than partitions, they share the samples."""
        context = self.context
        if context.client is None:
            return 0
        from ...execution.inspection import roll_call

        workers = max(len(roll_call(context.client, context.cluster.cluster_timeout)), 1)
        spreads = all(
            is_distributed(step, task.settings.analyses[step])
            for task in tasks
            for step in task.fingerprints
            if step in ANALYSES
        )
        return 0 if spreads and sum(len(task.partitions) for task in tasks) < workers else workers

    def _work(self, tasks: Sequence[Task], workers: int) -> Iterator[Callable[[], list[Done]]]:
        """Calls for other threads: each saves what has been computed here, or has a worker compute first."""
        share = workers * GROUPS_PER_WORKER / max(sum(len(task.partitions) for task in tasks), 1)
        planned = [
            (task, each) for task in tasks for each in in_runs(task.partitions, self._weights(task, share))
        ]
        for group in self._groups(planned):
            if workers:
                yield partial(self._on_a_worker, group)
            else:
                yield from (
                    partial(self._saved, [done]) for done in analyse(group, self.device, self.context)
                )

    def _groups(self, planned: Sequence[tuple[Task, np.ndarray]]) -> Iterator[Group]:
        """The next few are gathered while one is analysed."""

        def gather(task: Task, partitions: np.ndarray) -> Group:
            own = {step: [each[at] for at in partitions.tolist()] for step, each in task.fingerprints.items()}
            return Group.of(self.layout, partitions, task.settings, own)

        with ThreadPoolExecutor(GATHERERS) as pool:
            ahead = deque[Future[Group]]()
            for task, partitions in planned:
                ahead.append(pool.submit(gather, task, partitions))
                is_large = self.layout.sizes[partitions].sum() > GATHERERS * GROUP_ROWS["gpu"]
                while len(ahead) > (0 if is_large else GATHERERS):
                    yield ahead.popleft().result()
            yield from (each.result() for each in ahead)

    def _weights(self, task: Task, share: float) -> np.ndarray:
        """The share of a group that each partition takes, which on a cluster is at least `share`."""
        analyses = {step: ANALYSES[step] for step in task.fingerprints if step in ANALYSES}
        seconds = sum(
            each.cpu_seconds(GROUP_ROWS["cpu"], task.settings.analyses[step])
            for step, each in analyses.items()
            if each.run_many
        )
        rows = GROUP_ROWS[self.device.name] / max(seconds / GROUP_SECONDS, 1)
        if share and not all(each.run_many for each in analyses.values()):
            share = max(share, 1 / MOST_ALONE_ON_A_WORKER)
        return np.maximum(np.maximum(self.layout.sizes[task.partitions], LEAST_ROWS) / rows, share)

    def _on_a_worker(self, group: Group) -> list[Done]:
        from ...execution.tasks import LostError, call_on_worker

        client, timeout = self.context.client, self.context.cluster.cluster_timeout
        try:
            return self._saved(
                call_on_worker(client, partial(_analyse_there, self.context.running), group, timeout)
            )
        except LostError as error:
            if len(group) > 1:
                return [done for half in group.halves() for done in self._on_a_worker(half)]
            return [Done.failing(group, str(error))]

    def _saved(self, found: list[Done]) -> list[Done]:
        for done in found:
            parts = [part.in_arrow() for part in done.parts]
            done.parts = self.store.save(parts) if self.store and parts else parts
        return found

    def _take(self, done: Done) -> int:
        results, log = self.results, self.layout.log
        for part in done.parts:
            results.add(part)
        for fingerprint, cause in done.failures.items():
            try:
                with explaining_cleaning(log.origin.name, log.place_of):
                    raise HararyError(cause) if isinstance(cause, str) else cause
            except HararyError as error:
                results.failures[fingerprint] = explain(error)
        results.seconds.update(done.seconds)
        results.warnings |= dict.fromkeys(done.warnings)
        return done.finished


def _analyse_there(running: RunOptions, group: Group) -> list[Done]:
    found = analyse(group, worker_device(running.device), Context(running))
    return [replace(done, parts=[part.in_arrow() for part in done.parts]) for done in found]
