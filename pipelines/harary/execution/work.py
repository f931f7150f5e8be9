"""What execution needs to know of a job's samples, such as spanning trees, and nothing more."""

from collections.abc import Iterator
from typing import Protocol

from harary_kernels.runtime.device import Device

from .tally import Tally


class Engine(Protocol):
    """A problem made ready on one device."""

    @property
    def batch(self) -> int:
        """The most samples that one call of `run` should take."""

    def run(self, samples: range) -> Tally:
        """The tally of `samples`, on the engine's device. A call that fails changes nothing."""


class Problem(Protocol):
    """A graph and the settings that fix each of its samples. On the CPU it can be pickled."""

    @property
    def task(self) -> str:
        """For messages: what is being done, as in "Balancing"."""

    @property
    def unit(self) -> str:
        """For messages: what its samples are, as in "trees"."""

    @property
    def count_type(self) -> type:
        """A signed integer type that holds the counts of all its samples together."""

    @property
    def device(self) -> Device: ...

    @property
    def least_bytes(self) -> int:
        """About how much device memory its engine needs to draw one sample at a time."""

    def to(self, device: Device) -> "Problem": ...

    def start(self) -> Engine: ...


class Sampler(Protocol):
    """Where samples are drawn: `LocalSampler` in this process, or `Dispatcher` on a cluster."""

    tally: Tally

    @property
    def workers(self) -> int: ...

    def draw(self, samples: int) -> Iterator[int]:
        """Complete the tally of the first `samples` samples. Yield often, with the number drawn so far."""

    def collect(self, last: bool) -> None:
        """Bring the samples drawn so far into the tally. `last` says that the run is about to stop."""
