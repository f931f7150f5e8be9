"""The part of a job that lives on a Dask worker: the graph and a running total, both on its device."""

import threading
from weakref import WeakValueDictionary

from distributed import get_worker

from harary_kernels.runtime.device import Device

from ..core.deadline import Deadline
from ..core.devices import worker_device
from .local_sampler import LocalSampler
from .ranges import gaps
from .tally import Tally
from .tasks import LostError
from .work import Problem

# Dask owns each state as an actor: it never spills or copies one, and frees it when its client is gone.
_STATES: WeakValueDictionary[tuple[str, str], "WorkerState"] = WeakValueDictionary()

# One engine fills the device, so the tasks of a worker with several threads take turns.
_TURN = threading.Lock()


class RunningTotal:
    def __init__(self, problem: Problem, device: Device, address: str) -> None:
        self.address, self._device = address, device
        with _TURN, device.pooled():
            self.batches = LocalSampler(problem, device, Tally())

    def draw(self, offered: range, seconds: float) -> tuple[str, range]:
        """Add samples from the start of `offered`, for about `seconds`.

        Returns the address and the samples reached. If Dask runs it again here, it skips those it has.
        """
        with _TURN, self._device.pooled():
            deadline = Deadline(seconds)
            for gap in gaps(offered, self.batches.tally.spans):
                for _ in self.batches.fill(gap):
                    if deadline.expired and (left := gaps(offered, self.batches.tally.spans)):
                        return self.address, range(offered.start, left[0].start)
        return self.address, offered

    def take(self) -> Tally:
        """The total, which then starts again from nothing."""
        with _TURN:
            total, self.batches.tally = self.batches.tally, Tally()
        return total


class WorkerState(RunningTotal):
    """Registers itself, so that a task finds it on whichever worker Dask chooses."""

    def __init__(self, job: str, problem: Problem, device: str) -> None:
        super().__init__(problem, worker_device(device), get_worker().address)
        _STATES[job, self.address] = self


def confirm(state: object) -> None:
    """A task that ends once the state on which it depends is built."""


def draw(job: str, offered: range, seconds: float) -> tuple[str, range]:
    return _state_of(job).draw(offered, seconds)


def take_counts(job: str) -> Tally:
    return _state_of(job).take().packed()


def _state_of(job: str) -> WorkerState:
    if state := _STATES.get((job, get_worker().address)):
        return state
    raise LostError("this worker has taken the address of one that was lost")
