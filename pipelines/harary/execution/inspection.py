"""Asks a cluster, in bounded time, which workers it has and whether they can run this release of Harary."""

import asyncio
import importlib
import pkgutil
import time
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

from distributed import Client

from harary_kernels import __version__
from harary_kernels.runtime.device import CPU, Device
from harary_kernels.runtime.threads import thread_count

from ..core.deadline import Deadline
from ..core.devices import worker_device
from ..core.errors import RunError, UsageError
from ..core.messages import note
from .connection import POLL_SECONDS

# A function of the standard library fetches this, so a process without Harary can answer too.
VERSION = "harary_kernels:__version__"

# A worker's first answer waits for its imports and its CUDA context, which a network file system slows.
START_SECONDS = 120.0
STRAGGLER_SECONDS = 3.0  # that a job waits for other workers' answers, once one is fit
ROLL_CALL_SECONDS = 0.5
PAUSE_SECONDS = 3.0  # after which a pause is a fault

MEMORY_ADVICE = "Start workers with --memory-limit 0, since Harary fits its batches to the free memory."
PAUSED = f"is paused, because it holds over 80% of Dask's memory limit. {MEMORY_ADVICE}"


class Roster:
    """The cluster's workers, each checked in the background as it joins."""

    def __init__(self, client: Client, device: str, timeout: float) -> None:
        self.client, self.device, self.timeout = client, device, timeout
        self.device_name = CPU.name  # on which the fit workers compute
        self._next_roll_call: Deadline | None = None  # once a worker has been fit
        self._checks: dict[str, Future[str | None]] = {}
        self._pauses: dict[str, Deadline] = {}

    @property
    def live(self) -> set[str]:
        return set(self._checks)

    @property
    def unfit(self) -> dict[str, str]:
        """For each worker that has failed its check, the end of a sentence that says why."""
        return {address: fault for address, fault in self._answers().items() if fault}

    @property
    def faults(self) -> dict[str, str]:
        """Those that are `unfit`, and those that Dask has paused."""
        return {address: PAUSED for address, pause in self._pauses.items() if pause.expired} | self.unfit

    @property
    def fit(self) -> set[str]:
        return self._answers().keys() - self.faults.keys()

    def update(self) -> None:
        paused = roll_call(self.client, self.timeout)
        for address, check in list(self._checks.items()):
            if address not in paused or (check.done() and check.exception()):
                self._checks.pop(address).cancel()
        for address in paused.keys() - self._checks.keys():
            self._checks[address] = in_background(self.client, self._fault_of(address))
        self._pauses = {
            each: self._pauses.get(each, Deadline(PAUSE_SECONDS)) for each in paused if paused[each]
        }

    def able(self) -> set[str]:
        """The workers that are fit, by a recent roll call. If there is none, it waits for one."""
        if self._next_roll_call and self._next_roll_call.expired:
            self.update()
            self._next_roll_call = Deadline(ROLL_CALL_SECONDS)
        if not (self._next_roll_call and self.fit):
            self.wait_for_answers()
        if not self.fit:
            raise all_lost(self.timeout, self.faults)
        return self.fit

    def wait_for_answers(self) -> None:
        """Until a worker is fit or all are unfit, and briefly for the rest."""
        nobody, no_answer = Deadline(self.timeout), Deadline(max(self.timeout, START_SECONDS))
        stragglers = Deadline(STRAGGLER_SECONDS)
        self.update()
        if not self.live:
            note("Waiting for a worker to join the cluster")
        while not self.live or (self._is_undecided and not (self.fit and stragglers.expired)):
            nobody = Deadline(self.timeout) if self.live else nobody
            stragglers = stragglers if self.fit else Deadline(STRAGGLER_SECONDS)
            if nobody.expired and self._next_roll_call:
                raise all_lost(self.timeout, {})
            if nobody.expired:
                raise RunError(
                    f"no worker joined the cluster in {self.timeout:g} s. --cluster-timeout waits longer."
                )
            if no_answer.expired and not self.fit:
                raise RunError(f"no worker answered within {no_answer.seconds:g} s")
            unanswered = [check for check in self._checks.values() if not check.done()]
            wait(unanswered, POLL_SECONDS) if unanswered else time.sleep(POLL_SECONDS)
            self.update()
        self._next_roll_call = Deadline(ROLL_CALL_SECONDS)

    def close(self) -> None:
        while self._checks:
            self._checks.popitem()[1].cancel()

    @property
    def _is_undecided(self) -> bool:
        return bool(self.live - self.faults.keys() - (self.fit - self._pauses.keys()))

    def _answers(self) -> dict[str, str | None]:
        ended = {address: each for address, each in self._checks.items() if each.done()}
        return {address: each.result() for address, each in ended.items() if not each.exception()}

    async def _fault_of(self, address: str) -> str | None:
        if fault := _version_fault(await ask(self.client, address, pkgutil.resolve_name, VERSION)):
            return fault
        answer = await ask(self.client, address, _warm_up, self.device)
        if not isinstance(answer, Device):
            return f"is not ready: {answer}"
        self.device_name = answer.name
        return None


def check_cluster(roster: Roster) -> None:
    """Wait for a first worker, then refuse the cluster if any part of it is unfit."""
    client = roster.client
    if not isinstance(client, Client) or client.asynchronous or client.status != "running":
        raise UsageError("client must be an open, synchronous dask.distributed.Client")
    roster.wait_for_answers()
    faults = {each: fault for each, fault in roster.faults.items() if fault != PAUSED or not roster.fit}
    causes = [f"the worker at {address} {fault}" for address, fault in faults.items()]
    if fault := _scheduler_fault(client, roster.timeout):
        causes.insert(0, f"the scheduler {fault}")
    if causes:
        more = f" (and {len(causes) - 1} more)" if len(causes) > 1 else ""
        raise UsageError(f"the cluster cannot run this job{more}: {causes[0]}")


def all_lost(timeout: float, faults: dict[str, str]) -> RunError:
    """The error for a job that has no worker left, given the `faults` of those that are still there."""
    for address, fault in faults.items():
        return RunError(f"no worker is left that can work: the one at {address} {fault}")
    return RunError(f"all workers are lost, and none joined in {timeout:g} s")


def roll_call(client: Client, timeout: float) -> dict[str, bool]:
    """The address of each worker, and whether Dask has paused it."""
    with reaching_scheduler():
        if client.status != "running":
            raise ConnectionError
        workers = client.sync(client.scheduler.identity, n_workers=-1, callback_timeout=timeout)["workers"]
    return {address: each["status"] == "paused" for address, each in workers.items()}


def in_background(client: Client, work: Coroutine[Any, Any, Any]) -> Future[Any]:
    """Run `work` on the client's own loop, where the client's methods are to be awaited."""
    return asyncio.run_coroutine_threadsafe(work, client.loop.asyncio_loop)


async def ask(client: Client, address: str, *call: object) -> Any:
    """What `call` returns or raises on one worker. A lost connection is raised here."""
    answer = (await client.run(*call, workers=[address], on_error="return"))[address]
    if isinstance(answer, OSError):
        raise answer
    return answer


@contextmanager
def reaching_scheduler() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a closed client fails in many ways, some with a plain Exception
        cause = "it does not answer" if isinstance(error, TimeoutError) else "the connection is closed"
        raise RunError(f"lost the Dask scheduler: {cause}") from error


def _scheduler_fault(client: Client, timeout: float) -> str | None:
    """The scheduler unpickles every task, so it needs Harary as well."""
    with reaching_scheduler():
        try:
            answer = client.sync(
                client.run_on_scheduler, pkgutil.resolve_name, VERSION, callback_timeout=timeout
            )
        except ImportError as error:
            answer = error
    return _version_fault(answer)


def _version_fault(answer: object) -> str | None:
    if answer == __version__:
        return None
    found = "does not have Harary" if isinstance(answer, Exception) else f"has Harary {answer}"
    return f"{found}. Install Harary {__version__} there."


async def _warm_up(requested: str) -> Device | str:
    """Runs on a worker, beside its loop. It gives the worker's device, or says what is missing there."""

    def load() -> Device:
        device = worker_device(requested)
        if device == CPU:
            importlib.import_module("numba")
        # A nanny sets OMP_NUM_THREADS=1, with which Arrow would parse on one core.
        importlib.import_module("pyarrow").set_cpu_count(thread_count())
        return device

    try:
        return await asyncio.to_thread(load)
    except Exception as error:
        return str(error)
