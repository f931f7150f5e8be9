"""`BalanceProblem`: all that fixes the trees of a job, in a form that can be sent to workers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harary_kernels.runtime.device import Array, Device, device_of

from .engine import Balancer
from .pieces import PiecewiseBalancer
from .spec import BalanceOptions

# The peak memory of drawing one tree at a time: the edges, their CSR, the totals and one batch's counts.
LEAST_BYTES_PER_EDGE = 90
LEAST_BYTES_PER_VERTEX = 96


@dataclass(frozen=True, eq=False)
class BalanceProblem:
    """Connected graphs side by side, each in graphB+'s numbering, and the settings that fix their trees.

    A tally's rows go by tree, then component. Under `larger-side` it also counts each component's ties.
    """

    task = "Balancing"
    unit = "trees"

    starts: np.ndarray  # each component's first vertex, then the number of vertices
    source: Array
    target: Array
    negative: Array
    totals: np.ndarray  # for each component, the most trees that it takes
    options: BalanceOptions

    @property
    def vertices(self) -> int:
        return int(self.starts[-1])

    @property
    def components(self) -> int:
        return len(self.starts) - 1

    @property
    def device(self) -> Device:
        return device_of(self.source)

    @property
    def least_bytes(self) -> int:
        return LEAST_BYTES_PER_EDGE * len(self.source) + LEAST_BYTES_PER_VERTEX * self.vertices

    def to(self, device: Device) -> "BalanceProblem":
        return replace(
            self, **{name: device.put(getattr(self, name)) for name in ("source", "target", "negative")}
        )

    def start(self) -> Any:
        """The engine: a `Balancer` for one component, and a `PiecewiseBalancer` for more."""
        return Balancer(self) if self.components == 1 else PiecewiseBalancer(self)
