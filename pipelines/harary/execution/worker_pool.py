"""Follows the workers of one job as they join and leave, and gives each the graph once, in the background."""

import asyncio
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import distributed

from ..core.deadline import Deadline
from ..core.errors import RunError, UsageError
from ..core.messages import note, warn
from . import worker_state
from .inspection import MEMORY_ADVICE, ROLL_CALL_SECONDS, Roster, all_lost, in_background
from .tasks import DEATHS, LostError, Scattered, failure, fetch
from .work import Problem


class WorkerPool:
    """`ready` holds the addresses of the workers that have a `WorkerState` for this job.

    The worker that leads the job, if there is one, draws by itself and is not among them.
    """

    def __init__(self, problem: Problem, roster: Roster, lead: str | None) -> None:
        self.job = uuid.uuid4().hex
        self.ready: set[str] = set()
        self.starting: dict[str, Future[None]] = {}
        self.most = 1  # workers at once
        self.deaths = 0  # since samples were last handed in
        self._roster, self._client, self._lead, self._unit = roster, roster.client, lead, problem.unit
        self._states: dict[str, distributed.Future] = {}  # a state lives as long as its future
        self._left_out: dict[str, str] = {}
        self._too_small: set[str] = set()
        self._roster.update()
        self._first = self._roster.live  # the job has checked these already
        self._problem = Scattered(roster.client, problem)
        self._next_roll_call, self._patience = Deadline(0), Deadline(roster.timeout)

    def submit(self, task: Callable[..., Any], *arguments: Any, **placement: Any) -> Future[Any]:
        return fetch(self._client.submit(task, *arguments, pure=False, **placement))

    def update(self, admit: bool = True) -> None:
        """Take note of workers that became ready, joined or left. Raise if none is left to wait for."""
        roster = self._roster
        if self._next_roll_call.expired or self._client.status != "running":
            roster.update()
            for address, fault in roster.faults.items():
                self._leave_out(address, f"it {fault}")
            restarted = {address for address in self.ready if self._states[address].status != "finished"}
            self._drop_lost((self.ready | self.starting.keys()) - roster.fit | restarted)
            self._next_roll_call = Deadline(ROLL_CALL_SECONDS)
        usable = roster.live - roster.faults.keys() - self._too_small
        self.most = max(self.most, len(usable & (roster.fit | self._first)))
        for address in (
            (roster.fit & usable) - self.ready - self.starting.keys() - {self._lead} if admit else ()
        ):
            self.starting[address] = in_background(self._client, self._admit(address))
        for address in [address for address, start in self.starting.items() if start.done()]:
            self._finish_start(address)
        if usable or self._lead:
            self._patience = Deadline(roster.timeout)
        elif self._patience.expired:
            raise all_lost(roster.timeout, roster.faults)

    def dismiss(self) -> None:
        """Free the graph on every worker."""
        for address in self.ready | self.starting.keys():
            self._forget(address)
        self._problem.release()
        del self._problem

    async def _admit(self, address: str) -> None:
        client = self._client
        arguments = self.job, await self._problem.among([address]), self._roster.device
        state = client.submit(worker_state.WorkerState, *arguments, actor=True, pure=False, workers=address)
        await asyncio.wrap_future(self.submit(worker_state.confirm, state, workers=address))
        self._states[address] = state

    def _finish_start(self, address: str) -> None:
        try:
            self.starting.pop(address).result()
            self.ready.add(address)
        except LostError:
            return  # the next roll call tells whether it was this worker that died
        except Exception as error:
            self._too_small.add(address)
            if isinstance(error, UsageError) or not (self._lead or self._roster.live - self._too_small):
                raise failure(error) from error
            self._leave_out(address, str(error))

    def _drop_lost(self, lost: set[str]) -> None:
        for address in lost:
            note(f"Lost the worker at {address}. Its {self._unit} are drawn again.")
            self._forget(address)
        self.deaths += len(lost)
        if lost and not self._lead and self.deaths >= DEATHS * self.most:
            raise RunError(
                f"workers died {self.deaths} times without handing in any {self._unit}. "
                f"They may be out of memory. {MEMORY_ADVICE}"
            )

    def _leave_out(self, address: str, cause: str) -> None:
        if self._left_out.get(address) != cause and address != self._lead:
            self._left_out[address] = cause
            warn(f"The worker at {address} takes no part: {cause}")

    def _forget(self, address: str) -> None:
        self.ready.discard(address)
        if state := self._states.pop(address, None):
            state.release()
        if start := self.starting.pop(address, None):
            start.cancel()
