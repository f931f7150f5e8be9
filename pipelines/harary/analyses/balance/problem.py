"""`BalanceProblem`: all that fixes the trees of a job, in a form that can be sent to workers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from harary_kernels.runtime.device import Array, Device, device_of

from ...execution.work import Engine
from .spec import BalanceOptions

# What drawing one tree at a time takes beside the graph: the edges, their arcs and one batch's counts.
LEAST_BYTES_PER_EDGE = {"gpu": 33, "cpu": 43}
LEAST_BYTES_PER_VERTEX = {"gpu": 56, "cpu": 72}


def least_bytes(device: Device, vertices: int, edges: int) -> int:
    return LEAST_BYTES_PER_EDGE[device.name] * edges + LEAST_BYTES_PER_VERTEX[device.name] * vertices


@dataclass(frozen=True, eq=False)
class BalanceProblem:
    """Connected graphs side by side, each in graphB+'s numbering, and the settings that fix their trees.

    A tally's rows go by tree, then component. Under `larger-side` it also counts each component's ties.
    """

    task = "Balancing"
    unit = "trees"
    count_type = np.int32

    starts: np.ndarray  # each component's first vertex, then the number of vertices
    source: Array
    target: Array
    negative: Array
    totals: np.ndarray  # for each component, the most trees that it takes
    options: BalanceOptions
    engine: Callable[["BalanceProblem"], Engine]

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
        totals = 8 * len(self.source) + 4 * self.vertices
        return least_bytes(self.device, self.vertices, len(self.source)) + totals

    def to(self, device: Device) -> "BalanceProblem":
        return replace(
            self, **{name: device.put(getattr(self, name)) for name in ("source", "target", "negative")}
        )

    def start(self) -> Engine:
        return self.engine(self)
