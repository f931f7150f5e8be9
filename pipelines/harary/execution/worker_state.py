"""The part of a job that lives on a Dask worker: the graph and a running total, both on its device."""

import threading
from weakref import WeakValueDictionary

from distributed import get_worker

from ..core.deadline import Deadline
from .batches import LocalSampler
from .cluster import worker_device
from .ranges import gaps
from .tally import Tally
from .tasks import LostError
from .work import Problem

# Dask owns each state as an actor: it never spills or copies one, and frees it when its client is gone.
_STATES: WeakValueDictionary[tuple[str, str], "WorkerState"] = WeakValueDictionary()

# One engine fills the device, so the tasks of a worker with several threads take turns.
_TURN = threading.Lock()


class WorkerState:
    """Registers itself, so that a task finds it on whichever worker Dask chooses."""

    def __init__(self, job: str, problem: Problem, device: str) -> None:
        with _TURN:
            self.batches = LocalSampler(problem, worker_device(device), Tally())
        _STATES[job, get_worker().address] = self


def confirm(state: object) -> None:
    """A task that ends once the state on which it depends is built."""


def draw(job: str, offered: range, seconds: float) -> tuple[str, range]:
    """Add samples from the start of `offered` to this worker's total, for about `seconds`.

    Returns the worker's address and the samples reached. If Dask runs it again here, it skips those it has.
    """
    address = get_worker().address
    with _TURN:
        batches, deadline = _batches_of(job), Deadline(seconds)
        for gap in gaps(offered, batches.tally.spans):
            for _ in batches.fill(gap):
                if deadline.expired and (left := gaps(offered, batches.tally.spans)):
                    return address, range(offered.start, left[0].start)
    return address, offered


def take_counts(job: str) -> Tally:
    """This worker's total, packed. It then starts again from nothing."""
    with _TURN:
        batches = _batches_of(job)
        total, batches.tally = batches.tally, Tally()
        return total.packed()


def _batches_of(job: str) -> LocalSampler:
    if state := _STATES.get((job, get_worker().address)):
        return state.batches
    raise LostError("this worker has taken the address of one that was lost")
