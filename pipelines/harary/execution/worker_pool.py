"""Follows the workers of one job as they join and leave, and gives each the graph once."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import distributed
from distributed import Client

from ..core.deadline import Deadline
from ..core.errors import HararyError, RunError, UsageError
from ..core.messages import note, warn
from . import worker_state
from .inspection import START_SECONDS, live_workers, worker_faults
from .tasks import ROLL_CALL_SECONDS, LostError, all_lost, fetch
from .work import Problem

# The job gives up when each worker has died this often, on average, with no samples handed in between.
DEATHS_PER_WORKER = 3


class WorkerPool:
    """`ready` holds the addresses of the workers that have a `WorkerState` for this job."""

    def __init__(self, client: Client, problem: Problem, device: str, timeout: float) -> None:
        self.job = uuid.uuid4().hex
        self.ready: set[str] = set()
        self.starting: dict[str, Future[None]] = {}
        self.most = 0  # workers at once
        self.deaths = 0  # since samples were last handed in
        self._client, self._problem, self._device, self._timeout = client, problem, device, timeout
        self._states: dict[str, distributed.Future] = {}  # a state lives as long as its future
        self._unfit: set[str] = set()
        self._next_roll_call, self._patience = Deadline(0), Deadline(timeout)

    def submit(self, task: Callable[..., Any], *arguments: Any, **placement: Any) -> Future[Any]:
        return fetch(self._client.submit(task, *arguments, pure=False, **placement))

    def update(self) -> None:
        """Take note of workers that became ready, joined or left. Raise if none is left to wait for."""
        if self._next_roll_call.expired or self._client.status != "running":
            live = live_workers(self._client, self._timeout)
            restarted = {address for address in self.ready if self._states[address].status != "finished"}
            self._drop_lost(self._states.keys() - live | restarted)
            self._admit(live - self._states.keys() - self._unfit)
            self._next_roll_call = Deadline(ROLL_CALL_SECONDS)
        for address in [address for address, start in self.starting.items() if start.done()]:
            self._finish_start(address)
        if self._states:
            self._patience = Deadline(self._timeout)
        elif self._patience.expired:
            raise all_lost(self._timeout)

    def dismiss(self) -> None:
        """Free the graph on every worker."""
        for address in list(self._states):
            self._forget(address)

    def _admit(self, joined: set[str]) -> None:
        """Send the graph to one of the workers that `joined`. Dask copies it from there to the others."""
        if not joined:
            return
        faults = worker_faults(self._client, joined, self._device, self._timeout)
        for address, fault in faults.items():
            self._leave_out(address, f"it {fault}")
        fit = sorted(joined - faults.keys())
        if fit and (problem := self._send_problem(fit)):
            for address in fit:
                built = self._client.submit(
                    worker_state.WorkerState,
                    self.job,
                    problem,
                    self._device,
                    actor=True,
                    pure=False,
                    workers=address,
                )
                self._states[address] = built
                self.starting[address] = self.submit(worker_state.confirm, built, workers=address)
        self.most = max(self.most, len(self._states))

    def _send_problem(self, takers: list[str]) -> distributed.Future | None:
        client, limit = self._client, max(self._timeout, START_SECONDS)
        try:
            return client.sync(
                client.scatter,
                self._problem,
                workers=takers,
                hash=False,
                timeout=1,
                callback_timeout=limit,
            )
        except (OSError, KeyError):  # it has just left; the next roll call tries the others
            return None

    def _finish_start(self, address: str) -> None:
        try:
            self.starting.pop(address).result()
            self.ready.add(address)
        except LostError:
            self._drop_lost({address})
        except Exception as error:
            self._forget(address)
            if not self._states or isinstance(error, UsageError):
                raise failure(error) from error
            self._leave_out(address, str(error))

    def _drop_lost(self, lost: set[str]) -> None:
        for address in lost:
            note(f"Lost the worker at {address}. Its {self._problem.unit} are drawn again.")
            self._forget(address)
        self.deaths += len(lost)
        if lost and self.deaths >= DEATHS_PER_WORKER * self.most:
            raise RunError(
                f"workers died {self.deaths} times without handing in any {self._problem.unit}. "
                "They may be out of memory."
            )

    def _leave_out(self, address: str, cause: str) -> None:
        self._unfit.add(address)
        warn(f"The worker at {address} takes no part: {cause}")

    def _forget(self, address: str) -> None:
        self.ready.discard(address)
        self._states.pop(address).release()
        if start := self.starting.pop(address, None):
            start.cancel()


def failure(error: Exception) -> HararyError:
    """The error to report for a task that raised `error`. A user's mistake is the same on any worker."""
    if isinstance(error, UsageError):
        return UsageError(str(error))
    cause = str(error) if isinstance(error, HararyError) else f"{type(error).__name__}: {error}"
    return RunError(f"a worker failed: {cause}")
