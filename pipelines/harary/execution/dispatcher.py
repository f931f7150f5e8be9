"""Spreads a job's samples over Dask workers, and counts each sample exactly once.

A task is offered a range, draws from its start for a fixed time into its worker's running total, and
reports how far it got. The rest is offered again, so ranges fit any worker's speed without an estimate of
it. Dask chooses the worker, and retries elsewhere if that one dies. Totals travel only when collected.

The dispatcher runs on the worker that leads the job, which also draws, on a thread of its own and from the
graph that its device already holds. If no worker can read the job's files, it runs in the client.

The invariant: the tally here is the only record of what is counted. A total names its own samples, and is
dropped whole if the tally has any of them. Every other sample is claimed by a task, held by a live worker,
or free to be offered. So a death or a retry can cost time, but never change a count.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from ..core.deadline import Deadline
from . import worker_state
from .inspection import Roster, reaching_scheduler
from .ranges import WORD, gaps, merged, shares, size
from .tally import Tally
from .tasks import LostError, failure
from .work import Problem
from .worker_pool import WorkerPool

SLICE_SECONDS = 0.25  # a task's time: long beside Dask's cost for a task, short enough to stop promptly
TASKS_PER_WORKER = 2  # one runs and one waits, so that no worker waits for the dispatcher
TOTALS_AT_ONCE = 4  # bounds the memory here, however many workers there are
HELD_SAMPLES = 2**19  # a worker that has more hands them in, so that the end need not wait for a long table
CHEAP_TO_SEND_BYTES = 2**29  # a larger problem travels only if it outlasts the lead's first task
RETRIES = 2
WAIT_SECONDS = 0.1

# A run that is stopping waits this long for totals. Slurm kills a job 30 s after its SIGTERM.
LAST_CALL_SECONDS = 15.0


class Claim(NamedTuple):
    """The samples that a task in flight accounts for, and the workers that may run it."""

    samples: list[range]
    workers: frozenset[str]


class Dispatcher:
    """Its tally is on the problem's device."""

    def __init__(self, problem: Problem, roster: Roster, lead: str | None, tally: Tally) -> None:
        self.tally = tally.to(problem.device, problem.count_type)
        self._problem, self._pool, self._thread = (
            problem,
            WorkerPool(problem, roster, lead),
            ThreadPoolExecutor(1),
        )
        self._own = worker_state.RunningTotal(problem, problem.device, lead) if lead else None
        self._here = frozenset([lead] if lead else [])
        self._admits = not lead or problem.least_bytes < CHEAP_TO_SEND_BYTES
        self._goal = range(0)
        self._held: dict[str, list[range]] = {}  # by worker: samples drawn into its total, and not asked for
        self._wanted: set[str] = set()  # workers whose totals are to be asked for
        self._draws: dict[Future[Any], Claim] = {}
        self._totals: dict[Future[Any], Claim] = {}

    @property
    def workers(self) -> int:
        return self._pool.most

    def draw(self, samples: int) -> Iterator[int]:
        """Complete the tally of the first `samples` samples. Yield often, with the number drawn so far."""
        self._goal = range(samples)
        while self.tally.missing(samples):
            self._step(offer=True)
            yield size(merged(self._drawn()))

    def collect(self, last: bool) -> None:
        """Fetch the workers' totals. They go on drawing meanwhile, unless this is the `last` time."""
        if last:
            _cancel(self._draws)
        self._wanted = self._pool.ready | self._here
        deadline = Deadline(LAST_CALL_SECONDS)
        while (self._wanted or self._totals) and not deadline.expired:
            self._step(offer=not last)

    def wait_for_a_worker(self) -> None:
        self._pool.update(self._admits)
        while not self._pool.ready and not self._own:
            self._step(offer=False)

    def close(self) -> None:
        _cancel(self._draws)
        _cancel(self._totals)
        self._pool.dismiss()
        self._thread.shutdown()

    def _step(self, offer: bool) -> None:
        """Submit what can be submitted, wait briefly for any task to end, and see who is still there."""
        with reaching_scheduler():
            if offer:
                self._offer_ranges()
            self._ask_for_totals()
        # The last future never ends, so this also waits when no task is in flight.
        tasks = [*self._draws, *self._totals, *self._pool.starting.values(), Future()]
        for task in wait(tasks, WAIT_SECONDS, FIRST_COMPLETED).done:
            try:
                self._receive(task)
            except LostError:
                continue
            except Exception as error:
                raise failure(error) from error
        self._pool.update((self._admits and offer) or not self._own)
        self._release_claims_of_the_lost()

    def _drawn(self) -> list[range]:
        on_the_way = (claim.samples for claim in self._totals.values())
        return list(chain(self.tally.spans, *self._held.values(), *on_the_way))

    def _release_claims_of_the_lost(self) -> None:
        ready = self._pool.ready | self._here
        self._held = {address: samples for address, samples in self._held.items() if address in ready}
        self._wanted &= ready
        for tasks in (self._draws, self._totals):
            for task in [task for task, claim in tasks.items() if claim.workers.isdisjoint(ready)]:
                task.cancel()
                del tasks[task]

    def _offer_ranges(self) -> None:
        pool = self._pool
        free = gaps(self._goal, chain(self._drawn(), *(claim.samples for claim in self._draws.values())))
        own = sum(claim.workers == self._here for claim in self._draws.values())
        room_here = TASKS_PER_WORKER * len(self._here) - own
        room = max(TASKS_PER_WORKER * len(pool.ready) - (len(self._draws) - own), 0)
        unit = self._own.batches.size if self._own else WORD
        for index, samples in enumerate(shares(free, room_here + room, unit)):
            if self._own and index < room_here:
                self._draws[self._run_here(self._own.draw, samples, SLICE_SECONDS)] = Claim(
                    [samples], self._here
                )
                continue
            task = pool.submit(
                worker_state.draw, pool.job, samples, SLICE_SECONDS, workers=list(pool.ready), retries=RETRIES
            )
            self._draws[task] = Claim([samples], frozenset(pool.ready))
        if not self._draws:
            self._wanted |= self._held.keys()

    def _run_here(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._thread.submit(self._problem.device.bound(work), *arguments)

    def _ask_for_totals(self) -> None:
        while self._wanted and len(self._totals) < TOTALS_AT_ONCE:
            address = self._wanted.pop()
            if self._own and address in self._here:
                task = self._run_here(self._own.take)
            else:
                task = self._pool.submit(
                    worker_state.take_counts, self._pool.job, workers=address, priority=1
                )
            self._totals[task] = Claim(self._held.pop(address, []), frozenset([address]))

    def _receive(self, task: Future[Any]) -> None:
        if self._draws.pop(task, None):
            address, samples = task.result()
            self._held[address] = merged([*self._held.get(address, []), samples])
            self._admits |= size(self._drawn()) < len(self._goal)
            if size(self._held[address]) > HELD_SAMPLES and address not in self._here:
                self._wanted.add(address)
        elif self._totals.pop(task, None):
            total = task.result()
            if total.samples and not self.tally.overlaps(total):
                self.tally.add(total.to(self._problem.device, self._problem.count_type))
                self._pool.deaths = 0


def _cancel(tasks: dict[Future[Any], Claim]) -> None:
    while tasks:
        tasks.popitem()[0].cancel()


@contextmanager
def open_dispatcher(problem: Problem, roster: Roster, lead: str | None, tally: Tally) -> Iterator[Dispatcher]:
    """A dispatcher with at least one worker ready. Afterwards nothing of the job is left on the cluster."""
    dispatcher = Dispatcher(problem, roster, lead, tally)
    try:
        dispatcher.wait_for_a_worker()
        yield dispatcher
    finally:
        dispatcher.close()
