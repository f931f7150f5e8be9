"""`DaskExecutor`: runs a job's tasks on a cluster. Dask places each on one of the workers that are fit."""

import asyncio
import sys
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import cached_property, partial
from itertools import count, islice
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakSet

import dask
import distributed
import pyarrow as pa

from harary_kernels.runtime.device import CPU, Device

from ..core.deadline import Deadline
from ..core.devices import worker_device
from ..core.errors import RunError
from ..core.messages import note, replaying
from ..core.options.running import ClusterOptions
from ..core.paths import Location, versions_of
from .dispatcher import LAST_CALL_SECONDS, open_dispatcher
from .executor import Call, Executor, Found, Recovery, Task, give_up
from .inspection import MEMORY_ADVICE, PAUSED, Roster, ask, in_background
from .lazy import Lazy, itself
from .shuffle import has_dask_cudf, shuffle
from .signals import HeldSignals, stop_if_asked
from .spill import Spilled, evaluate, evaluate_and_spill
from .tally import Tally
from .tasks import (
    DEATHS,
    Ended,
    LostError,
    Scattered,
    claim,
    ending_of,
    failure,
    fetch,
    news_of,
    run_recorded,
)
from .work import Problem, Sampler

POLL_SECONDS = 0.25
SAVE_SECONDS = LAST_CALL_SECONDS + 10  # that a stopping job waits for its lead
DATA_PER_WORKER = 2  # in flight: one to work on, and one that waits
LAZY_PER_WORKER = 16  # in flight. They take no memory, and each has to wait for the worker with its inputs
SMALL_BYTES = 2**27  # of the spilled rows of a task that may run beside others on its worker

_TURNS: dict[str, Lock] = {}  # on a worker, by its address: the other tasks take turns, as each may fill it


class Attempt(NamedTuple):
    """A task in flight."""

    data: Scattered | Lazy
    work: Any
    workers: list[str]  # those that may run it
    deaths: int  # of earlier attempts


class DaskExecutor(Executor):
    """The cluster as its client sees it, or as a task does on the worker at `address`."""

    def __init__(
        self,
        client: distributed.Client | None,
        device: str,
        options: ClusterOptions,
        address: str | None = None,
    ) -> None:
        super().__init__(worker_device(device) if address else CPU)
        self._client, self._requested, self._options, self._address = client, device, options, address
        self.is_client = address is None
        self._latest: Scattered | None = None
        self._held = WeakSet[Any]()  # an error's traceback may keep these alive

    @cached_property
    def roster(self) -> Roster:
        """A worker connects only once one of its tasks hands work on."""
        return Roster(
            self._client or distributed.get_client(), self._requested, self._options.cluster_timeout
        )

    @property
    def other_workers(self) -> int:
        return len(self.roster.able() - {self._address})

    def device_name(self, device: Device) -> str:
        return self.roster.device_name if self.is_client else device.name

    def close(self) -> None:
        """Leave nothing of the job on the cluster."""
        self._latest = None
        for each in list(self._held):
            each.release()
        if "roster" in vars(self):
            self.roster.close()

    def submit(self, task: Task[Any], data: Any, work: Any) -> Future[Ended]:
        """Start one task on another worker. Nobody tries it again if that worker is lost."""
        return self._start(task, self._attempt(self._scattered(data), work, elsewhere=True))

    def map(
        self,
        task: Task[Found],
        calls: Iterable[Call],
        here: Iterable[Call] = (),
        recover: Recovery[Found] = give_up,
    ) -> Iterator[Found]:
        flying: dict[Future[Ended], Attempt] = {}

        def start(data: Scattered | Lazy, work: Any, deaths: int = 0) -> None:
            attempt = self._attempt(data, work, bool(here), deaths)
            flying[self._start(task, attempt)] = attempt

        def collect(per_worker: int) -> Iterator[Found]:
            while len({each.data for each in flying.values()}) > per_worker * len(self.roster.fit):
                for attempt, ended in self._endings(flying):
                    if isinstance(ended.error, LostError) and attempt.deaths + 1 < DEATHS:
                        note("Lost a worker. Another does its work again.")
                        self.roster.update()
                        start(attempt.data, attempt.work, attempt.deaths + 1)
                    elif isinstance(ended.error, LostError):
                        yield from recover(attempt.work, LostError(_dying(DEATHS)))
                    else:
                        yield from recover(attempt.work, ended.error) if ended.error else ended.values

        try:
            for data, work in calls:
                start(self._scattered(data), work)
                yield from collect(LAZY_PER_WORKER if isinstance(data, Lazy) else DATA_PER_WORKER)
            yield from super().map(task, (), here, recover)
            yield from collect(0)
        finally:
            for future in flying:
                future.cancel()

    def evaluate(self, values: Iterable[Lazy]) -> Iterator[Any]:
        unstarted = iter(values)

        def start(lazy: Lazy) -> tuple[Lazy, Future[Any]]:
            return lazy, fetch(self._submitted(evaluate, lazy))

        def start_more() -> None:
            flying.extend(
                map(start, islice(unstarted, max(LAZY_PER_WORKER * len(self.roster.fit) - len(flying), 0)))
            )

        def in_turn() -> Iterator[Any]:
            losses = 0
            try:
                while flying:
                    lazy, future = flying[0]
                    stop_if_asked()
                    self.roster.able()
                    if not wait([future], POLL_SECONDS).done:
                        continue
                    if isinstance(error := future.exception(), LostError) and (losses := losses + 1) < DEATHS:
                        flying[0] = start(lazy)
                    elif isinstance(error, Exception):
                        raise RunError(_dying(DEATHS)) if isinstance(error, LostError) else failure(error)
                    else:
                        losses, _ = 0, flying.popleft()
                        start_more()
                        yield future.result()
            finally:
                for _, future in flying:
                    future.cancel()

        flying = deque[tuple[Lazy, Future[Any]]]()
        self.roster.able()
        start_more()
        return in_turn()

    def shuffle(self, tables: Sequence[Lazy], schema: pa.Schema, count: int) -> list[Lazy]:
        """An empty frame goes through this process and the scheduler, so cuDF needs their GPUs too."""
        client = self.roster.client
        on_gpus = (
            self.roster.device_name != CPU.name
            and self._ask_all(has_dask_cudf) == [True] * len(self.roster.live)
            and has_dask_cudf()
            and client.run_on_scheduler(has_dask_cudf)
        )
        note(
            f"Shuffling the rows into {count:,} buckets, with {'dask-cudf' if on_gpus else 'dask.dataframe'}"
        )
        calls = [(each.function, self._futures(each.inputs)) for each in tables]
        return [Lazy.of(self._hold(each)) for each in shuffle(client, calls, schema, count, on_gpus)]

    def of_partitions(self, frame: Any, function: Callable[[int, Any], Any]) -> list[Lazy]:
        spill = dask.delayed(evaluate_and_spill, "read_partition")
        calls = [spill(partial(function, number), each) for number, each in enumerate(frame.to_delayed())]
        return [Lazy.of(self._hold(each)) for each in self.roster.client.compute(calls)]

    def sees(self, files: Sequence[Location]) -> bool:
        own = versions_of(files)
        return own is not None and all(each == own for each in self._ask_all(versions_of, files))

    @property
    def memory_limit(self) -> float:
        workers = self.roster.client.scheduler_info(-1)["workers"].values()
        return min((each["memory_limit"] or float("inf") for each in workers), default=0)

    def lead(self, task: Task[Found], data: Any, work: Any, saves: bool) -> list[Found]:
        """The lead's messages are shown as they come, and a signal is passed on to it.

        It is the first of the workers that lead the fewest jobs. If it dies, another worker starts again,
        from the checkpoint if there is one. So does a job that fails once an unfit worker has joined: Dask's
        shuffle cannot leave one out, but a lead that knows of it reads alone.
        """
        unable, deaths = set[str](), 0
        while self.is_client and (able := self.roster.able() - unable):
            key, has_saved = _new_key(), Deadline(2 * self._options.checkpoint_every)
            address = next(each for most in count() for each in sorted(able) if self._claim(each, key, most))
            reads_alone = bool(self.roster.unfit)
            ended = self._follow(task, Attempt(self._scattered(data), work, [address], deaths), key)
            if isinstance(ended.error, LostError):
                deaths = 1 if has_saved.expired and saves else deaths + 1
                if deaths >= DEATHS * max(len(self.roster.live), 1):
                    raise RunError(_dying(deaths))
                note(f"Lost the worker at {address}, which led the job. Another takes over.")
                self.roster.update()
            elif ended.error:
                self.roster.wait_for_answers()
                if reads_alone or not self.roster.unfit:
                    raise ended.error
                late, fault = min(self.roster.unfit.items())
                note(f"The job starts again without the worker at {late}, which {fault}")
            elif ended.values:
                return ended.values
            else:
                unable.add(address)
        return []

    def sampler(self, problem: Problem, tally: Tally) -> AbstractContextManager[Sampler]:
        return open_dispatcher(problem, self.roster, self._address, tally)

    def _claim(self, address: str, key: str, most: int) -> bool:
        """A worker that does not answer counts as free: the attempt on it shows whether it is lost."""
        with suppress(OSError, KeyError):
            asking = in_background(self.roster.client, ask(self.roster.client, address, claim, key, most))
            return bool(asking.result(self._options.cluster_timeout))
        return True

    def _ask_all(self, *call: object) -> list[Any]:
        """What `call` gives on each worker, or None for one that is unfit or does not answer."""
        client, able = self.roster.client, self.roster.able()
        asked = [in_background(client, ask(client, each, asyncio.to_thread, *call)) for each in able]
        answered = [
            each.result() for each in wait(asked, self._options.cluster_timeout).done if not each.exception()
        ]
        return answered + [None] * (len(able | self.roster.faults.keys()) - len(answered))

    def _futures(self, inputs: Sequence[Lazy]) -> list[distributed.Future]:
        return [each.keep(partial(self._submitted, evaluate_and_spill)) for each in inputs]

    def _submitted(self, run: Callable[..., Any], lazy: Lazy) -> distributed.Future:
        key = f"{lazy.function.func.__name__.strip('_')}-{uuid.uuid4().hex}"
        inputs = self._futures(lazy.inputs)
        return self._hold(self.roster.client.submit(partial(run, lazy.function), *inputs, key=key))

    def _hold(self, data: Any) -> Any:
        self._held.add(data)
        return data

    def _scattered(self, data: Any) -> Scattered | Lazy:
        """Tasks that follow each other with the same data share one copy."""
        if isinstance(data, Lazy):
            return data
        if self._latest is None or self._latest.value is not data:
            self._latest = Scattered(self.roster.client, data)
            self._held.add(self._latest)
        return self._latest

    def _attempt(self, data: Scattered | Lazy, work: Any, elsewhere: bool, deaths: int = 0) -> Attempt:
        able = self.roster.able()
        return Attempt(data, work, sorted((elsewhere and able - {self._address}) or able), deaths)

    def _start(self, task: Task[Any], attempt: Attempt, lead_key: str | None = None) -> Future[Ended]:
        client, key = self.roster.client, lead_key or _new_key()
        data, leads = attempt.data, lead_key is not None
        make, inputs = (data.function, self._futures(data.inputs)) if isinstance(data, Lazy) else (itself, [])
        run = partial(_run_there, task, attempt.work, self._requested, self._options, leads, make)

        async def call() -> Ended:
            given = inputs if isinstance(data, Lazy) else [await data.among(attempt.workers)]
            submitted = client.submit(
                partial(run_recorded, key, run), *given, key=key, workers=attempt.workers
            )
            return await asyncio.wrap_future(fetch(submitted))

        return in_background(client, call())

    def _endings(self, flying: dict[Future[Ended], Attempt]) -> Iterator[tuple[Attempt, Ended]]:
        """Wait briefly, and take out the tasks that have ended or that no living worker may run."""
        wait(flying, POLL_SECONDS, FIRST_COMPLETED)
        stop_if_asked()
        self.roster.able()
        for future, attempt in list(flying.items()):
            if future.done():
                ended = ending_of(future)
                with replaying() as replay:
                    replay(ended.events)
                yield flying.pop(future), ended
            elif self.roster.live.isdisjoint(attempt.workers) and future.cancel():
                yield flying.pop(future), _LOST

    def _follow(self, task: Task[Any], attempt: Attempt, key: str) -> Ended:
        """Run a lead until it ends, or a signal has come and it has nothing more to save."""
        roster, (address,) = self.roster, attempt.workers
        future, shown, has_begun = self._start(task, attempt, key), 0, False

        def poll(stop: bool) -> Future[Any]:
            return in_background(roster.client, ask(roster.client, address, news_of, key, shown, stop))

        try:
            with HeldSignals() as signals, replaying() as replay:
                news, asked_to_stop, patience = poll(False), False, Deadline(SAVE_SECONDS)
                while not wait([future], POLL_SECONDS).done:
                    patience = patience if signals.pending else Deadline(SAVE_SECONDS)
                    if news.done():
                        answer = None if news.exception() else news.result()
                        events, is_saving = answer if isinstance(answer, tuple) else ([], False)
                        shown, has_begun = shown + len(events), has_begun or bool(answer)
                        replay(events)
                        if asked_to_stop and not is_saving:
                            return _LOST
                        news = poll(asked_to_stop := bool(signals.pending))
                    roster.update()
                    is_stuck = roster.faults.get(address) == PAUSED and not has_begun
                    if patience.expired or is_stuck or address not in roster.live:
                        return _LOST
                ended = ending_of(future)
                replay(ended.events[shown:])
                return ended
        finally:
            future.cancel()


_LOST = Ended([], LostError("the worker was lost"), [])


def _run_there(
    task: Task[Found],
    work: Any,
    device: str,
    options: ClusterOptions,
    leads: bool,
    make: Callable[..., Any],
    *inputs: Any,
) -> Iterator[Found]:
    if leads:
        distributed.secede()  # its worker still takes tasks, those of another job's lead too
    address = distributed.get_worker().address
    is_small = leads or (
        all(isinstance(each, Spilled) for each in inputs) and sum(map(sys.getsizeof, inputs)) < SMALL_BYTES
    )
    with (
        nullcontext() if is_small else _TURNS.setdefault(address, Lock()),
        closing(DaskExecutor(None, device, options, address)) as executor,
        worker_device(device).pooled(),  # one pool for the whole task, as dask-cuda's cuDF has none
    ):
        yield from task(evaluate(make, *inputs), work, executor)


def _new_key() -> str:
    return f"harary-{uuid.uuid4().hex}"


def _dying(deaths: int) -> str:
    return f"{deaths} workers in turn died. They may be out of memory. {MEMORY_ADVICE}"
