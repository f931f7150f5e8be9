"""One Dask task: how its data gets there, how it runs on the worker, and how its outcome comes back."""

import asyncio
import errno
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from typing import Any, NamedTuple

import distributed
from distributed.core import Status

from harary_kernels.runtime.device import CPU

from ..core.deadline import Deadline
from ..core.errors import HararyError, RunError, UsageError
from ..core.messages import Event, recording
from .inspection import in_background
from .signals import STOP_REQUEST, StopRequest
from .spill import spill_error

DEATHS = 3  # of the workers that had one task, after which it fails
CLAIM_SECONDS = 30.0  # within which a lead starts on the worker that it has reserved

_LEADS: dict[tuple[str, str], Deadline] = {}  # on a worker, by its address and the key of the task
_RUNNING: dict[str, tuple[list[Event], StopRequest]] = {}  # on a worker, by the key of the task


class LostError(RunError):
    """A task ended because its worker, its input or the connection was lost, not by a fault of its own."""


class Ended(NamedTuple):
    """What a task on a worker yielded or raised, and the messages that it gave meanwhile."""

    values: list[Any]
    error: HararyError | None
    events: list[Event]


class Scattered:
    """Data that goes to one worker, from which Dask copies it to others. If all lose it, it goes again."""

    def __init__(self, client: distributed.Client, value: Any) -> None:
        self.value, self._client, self._sending = value, client, asyncio.Lock()
        self._future: distributed.Future | None = None
        self._is_released = False

    async def among(self, workers: list[str]) -> distributed.Future:
        """If sending were cancelled halfway, the cluster would keep data that nobody can release."""
        return await asyncio.shield(self._send(workers))

    def release(self) -> None:
        self._is_released = True
        if self._future:
            self._future.release()

    async def _send(self, workers: list[str]) -> distributed.Future:
        async with self._sending:
            if not self._is_released and (self._future is None or self._future.status != "finished"):
                value = await asyncio.to_thread(on_host, self.value)
                try:
                    (self._future,) = await self._client.scatter([value], workers, hash=False, timeout=1)
                except (OSError, KeyError) as error:
                    raise LostError("the worker has just left") from error
                if self._is_released:
                    self.release()
        return self._future


def on_host(value: Any) -> Any:
    """`value` ready to travel: the other end may have no GPU."""
    return value.to(CPU) if hasattr(value, "to") else value


def fetch(task: distributed.Future) -> Future[Any]:
    """Fetch the result of `task` in the background. Cancelling what is returned releases the task."""
    outcome: Future[Any] = Future()

    async def deliver() -> None:
        with suppress(InvalidStateError):  # it was cancelled meanwhile
            try:
                outcome.set_result(await task)
            except Exception as error:
                lost = _is_loss(task, error)
                outcome.set_exception(LostError("the worker that had this work was lost") if lost else error)

    # Cancelling the coroutine instead would also cancel the other fetches that Dask has batched with it.
    outcome.add_done_callback(lambda _: task.release())
    in_background(task.client, deliver())
    return outcome


def run_recorded(key: str, run: Callable[..., Iterable[Any]], *data: Any) -> Ended:
    """Runs on a worker as the task `key`. It stops soon after the client has given it up."""
    worker, events = distributed.get_worker(), list[Event]()

    def is_abandoned() -> bool:
        state = getattr(worker.state.tasks.get(key), "state", "cancelled")
        return state == "cancelled" or worker.status not in (Status.running, Status.paused)

    _RUNNING[key] = events, StopRequest(is_abandoned)
    token = STOP_REQUEST.set(_RUNNING[key][1])
    try:
        with recording(events):
            return Ended([on_host(each) for each in run(*data)], None, events)
    except HararyError as error:
        return Ended([], error.with_traceback(None), events)
    except CancelledError:
        return Ended([], LostError("the task was stopped"), events)
    finally:
        STOP_REQUEST.reset(token)
        _RUNNING.pop(key, None)
        _LEADS.pop((worker.address, key), None)


def claim(key: str, most: int, dask_worker: distributed.Worker) -> bool:
    """Runs on a worker: reserve it to lead the task `key`, unless it leads more than `most` others."""
    leads = [
        other
        for (address, other), start in list(_LEADS.items())
        if address == dask_worker.address and (other in _RUNNING or not start.expired)
    ]
    if len(leads) <= most:
        _LEADS[dask_worker.address, key] = Deadline(CLAIM_SECONDS)
    return len(leads) <= most


def news_of(key: str, shown: int, stop: bool) -> tuple[list[Event], bool] | None:
    """Runs on a worker: the new messages of the task `key`, and whether it has progress to save."""
    if (running := _RUNNING.get(key)) is None:
        return None
    events, request = running
    request.is_made |= stop
    return events[shown:], request.is_held


def ending_of(task: Future[Ended]) -> Ended:
    """How a finished task ended, with any fault as an error that can be reported."""
    try:
        return task.result()
    except Exception as error:
        return Ended([], error if isinstance(error, LostError) else failure(error), [])


def failure(error: Exception) -> HararyError:
    """The error to report for a task that raised `error`. A user's mistake is the same on any worker."""
    if isinstance(error, UsageError):
        return error
    if isinstance(error, OSError) and (error.errno == errno.ENOSPC or "OutOfDisk" in type(error).__name__):
        error = spill_error(error)
    cause = str(error) if isinstance(error, HararyError) else f"{type(error).__name__}: {error}"
    return RunError(f"a worker failed: {cause}")


def _is_loss(task: distributed.Future, error: Exception) -> bool:
    in_transit = isinstance(error, OSError) and task.status != "error"
    return in_transit or isinstance(error, CancelledError | distributed.KilledWorker)
