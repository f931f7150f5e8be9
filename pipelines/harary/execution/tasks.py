"""Waits for Dask tasks without hanging. `Future.result` would wait for ever for one that nobody can run."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, InvalidStateError, as_completed
from contextlib import suppress
from typing import Any

import distributed

from ..core.deadline import Deadline
from ..core.errors import HararyError, RunError, UsageError
from .inspection import MEMORY_ADVICE, PAUSED, in_background, roll_call

ROLL_CALL_SECONDS = 0.5
DEATHS = 3  # of the workers that had one piece of work, after which it fails


class LostError(RunError):
    """A task ended because its worker, its input or the connection was lost, not by a fault of its own."""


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


def completed(tasks: Sequence[distributed.Future], timeout: float) -> Iterator[tuple[int, Future[Any]]]:
    """Each task's index and outcome as it ends, unless no worker runs for `timeout` seconds."""
    pending, patience = {fetch(task): index for index, task in enumerate(tasks)}, Deadline(timeout)
    try:
        while pending:
            try:
                for outcome in as_completed(list(pending), ROLL_CALL_SECONDS):
                    yield pending.pop(outcome), outcome
            except TimeoutError:
                paused = roll_call(tasks[0].client, timeout)
                if not all(paused.values()):
                    patience = Deadline(timeout)
                elif patience.expired:
                    raise all_lost(timeout, dict.fromkeys(paused, PAUSED)) from None
    finally:
        for outcome in pending:
            outcome.cancel()


def result_of(task: distributed.Future, timeout: float) -> Any:
    return next(completed([task], timeout))[1].result()


def call_on_worker(
    client: distributed.Client, function: Callable[[Any], Any], argument: Any, timeout: float
) -> Any:
    """`function` of a large `argument`. Scattered data dies with its last holder, and is then sent again."""
    for _ in range(DEATHS):
        try:
            (sent,) = client.scatter([argument], hash=False, timeout=timeout)
        except (OSError, KeyError):
            if not roll_call(client, timeout):
                raise all_lost(timeout, {}) from None
            continue
        with suppress(LostError):
            return result_of(client.submit(function, sent, pure=False), timeout)
    raise LostError(f"{DEATHS} workers in turn died. They may be out of memory. {MEMORY_ADVICE}")


def all_lost(timeout: float, faults: dict[str, str]) -> RunError:
    for address, fault in faults.items():
        return RunError(f"no worker is left that can work: the one at {address} {fault}")
    return RunError(f"all workers are lost, and none joined in {timeout:g} s")


def failure(error: Exception) -> HararyError:
    """The error to report for a task that raised `error`. A user's mistake is the same on any worker."""
    if isinstance(error, UsageError):
        return error
    cause = str(error) if isinstance(error, HararyError) else f"{type(error).__name__}: {error}"
    return RunError(f"a worker failed: {cause}")


def _is_loss(task: distributed.Future, error: Exception) -> bool:
    in_transit = isinstance(error, OSError) and task.status != "error"
    return in_transit or isinstance(error, CancelledError | distributed.KilledWorker)
