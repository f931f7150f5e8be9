"""`Executor`: where a job's work runs. This one uses this process, and `dask_executor.py` a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import pyarrow as pa

from harary_kernels.runtime.device import Device

from ..core.errors import HararyError
from ..core.paths import Location
from .lazy import Lazy
from .local_sampler import LocalSampler
from .tally import Tally
from .work import Problem, Sampler

Found = TypeVar("Found")

Call: TypeAlias = tuple[Any, Any]
"""The arguments of one task: its data, which may be large or `Lazy`, and a short description of its work."""

Task: TypeAlias = Callable[[Any, Any, "Executor"], Iterable[Found]]
"""A function of a `Call` and of the executor of the process that it runs in."""

Recovery: TypeAlias = Callable[[Any, HararyError], Iterable[Found]]
"""What stands in for the results of a task that failed, given the description of its work and the error."""


def give_up(work: Any, error: HararyError) -> Iterable[Any]:
    """The `Recovery` that ends the job."""
    raise error


class Executor:
    """Runs every task in this process, one after another."""

    is_client = False  # whether this process only hands work to a cluster

    def __init__(self, device: Device | None = None) -> None:
        self.device = device  # on which this process keeps graphs; None leaves that to the job's size

    @property
    def other_workers(self) -> int:
        """How many processes beside this one can take a task now."""
        return 0

    def device_name(self, device: Device) -> str:
        """The device that does the work, if this process keeps its graphs on `device`."""
        return device.name

    def alone(self) -> "Executor":
        """An executor that keeps all work in this process."""
        return Executor(self.device)

    def map(
        self,
        task: Task[Found],
        calls: Iterable[Call],
        here: Iterable[Call] = (),
        recover: Recovery[Found] = give_up,
    ) -> Iterator[Found]:
        """All that `task` yields for each call, in any order. The calls `here` never leave this process."""
        for data, work in chain(calls, here):
            try:
                yield from task(next(self.evaluate([data])) if isinstance(data, Lazy) else data, work, self)
            except HararyError as error:
                yield from recover(work, error)

    def evaluate(self, values: Iterable[Lazy]) -> Iterator[Any]:
        """Each of the `values` in turn, in this process. A cluster starts on the first ones at once."""

        def make(lazy: Lazy) -> Any:
            return lazy.function(*(each.keep(make) for each in lazy.inputs))

        return map(make, values)

    def shuffle(self, tables: Sequence[Lazy], schema: pa.Schema, count: int) -> list[Lazy]:
        """For each of `count` buckets, the rows of all `tables` that name it, by cell and position."""
        raise NotImplementedError("only a cluster shuffles")

    def of_partitions(self, frame: Any, function: Callable[[int, Any], Any]) -> list[Lazy]:
        """`function` of the number and the rows of each partition of a Dask frame."""
        raise NotImplementedError("only a cluster has partitions of a frame")

    def sees(self, files: Sequence[Location]) -> bool:
        """Whether every worker is fit, and finds the same `files` under these absolute paths."""
        return True

    @property
    def memory_limit(self) -> float:
        """The least memory that Dask allows any worker."""
        return float("inf")

    def lead(self, task: Task[Found], data: Any, work: Any, saves: bool) -> list[Found]:
        """The results of one long task that a worker leads. With none, the caller is to do the work.

        A task yields nothing on a worker that cannot do it. One that `saves` its progress may lose any number
        of workers in time.
        """
        return []

    def sampler(self, problem: Problem, tally: Tally) -> AbstractContextManager[Sampler]:
        """A sampler that adds the samples of `problem` to `tally`."""
        return nullcontext(LocalSampler(problem, problem.device, tally))
