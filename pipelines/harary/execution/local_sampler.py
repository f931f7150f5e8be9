"""Draws samples in this process, a batch at a time, and halves the batch when memory runs out."""

from collections.abc import Iterator

from harary_kernels.runtime.device import Device

from ..core.memory import explaining_memory, lack_of_memory, out_of_memory
from ..core.messages import note
from .tally import Tally
from .work import Problem


class LocalSampler:
    """A problem's engine on `device`, and the tally of what it has drawn."""

    workers = 0

    def __init__(self, problem: Problem, device: Device, tally: Tally) -> None:
        self._device, self._problem = device, problem
        with explaining_memory(device, problem.task.lower(), problem.least_bytes):
            self.tally = tally.to(device, problem.count_type)
            if problem.device != device:
                self._problem = problem.to(device)
            self._engine = self._problem.start()
        self.size = self._engine.batch  # of a batch

    def draw(self, samples: int) -> Iterator[int]:
        """Complete the tally of the first `samples` samples. After each batch, yield how many it has."""
        for gap in self.tally.missing(samples):
            for _ in self.fill(gap):
                yield self.tally.samples

    def fill(self, samples: range) -> Iterator[None]:
        """Add `samples` to the tally, and yield after each batch."""
        while samples:
            batch = samples[: self.size]
            if self._try_to_add(batch):
                samples = samples[len(batch) :]
                yield
            elif len(batch) > 1:
                self.size = len(batch) // 2
                note(f"Out of memory: going on with batches of {self.size:,} {self._problem.unit}")
            else:
                work = f"drawing {self._problem.unit}, even in batches of one"
                raise lack_of_memory(self._device, work, self._problem.least_bytes)

    def collect(self, last: bool) -> None:
        """Nothing is ever drawn that is not in the tally."""

    def _try_to_add(self, batch: range) -> bool:
        try:
            drawn = self._engine.run(batch)
        except Exception as error:
            if not out_of_memory(error):
                raise
            return False
        self.tally.add(drawn)
        return True
