"""Cycles with amounts, and how to make them fit into the capacities of their edges."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import gather, select
from ....runtime.device import Array, Device, device_of


class Cycles(NamedTuple):
    """Cycle `c` runs along `edges[starts[c]:starts[c + 1]]`, in order, and puts `amounts[c]` on each."""

    starts: Array  # int64
    edges: Array  # int32
    amounts: Array  # float64

    @classmethod
    def empty(cls, device: Device) -> "Cycles":
        return cls(device.xp.zeros(1, np.int64), device.xp.zeros(0, np.int32), device.xp.zeros(0))

    @classmethod
    def in_rows(cls, rows: Array, sizes: np.ndarray) -> "Cycles":
        """The start of each row that has a positive size, with the amount 0. `sizes` is on the host."""
        device, used = device_of(rows), (sizes > 0).nonzero()[0]
        starts = np.zeros(len(used) + 1, np.int64)
        np.add.accumulate(sizes[used], out=starts[1:], dtype=np.int64)
        cycles = cls(device.put(starts), device.xp.empty(starts[-1], np.int32), device.xp.zeros(len(used)))
        device.twin(__name__).copy_steps(rows.ravel(), device.put(used * rows.shape[1]), cycles)
        return cycles

    @classmethod
    def joined(cls, parts: Sequence["Cycles"]) -> "Cycles":
        xp, before = parts[0].device.xp, accumulate((len(part.edges) for part in parts), initial=0)
        ends = [part.starts[1:] + steps for part, steps in zip(parts, before, strict=False)]
        return cls(
            xp.concatenate([parts[0].starts[:1], *ends]),
            xp.concatenate([part.edges for part in parts]),
            xp.concatenate([part.amounts for part in parts]),
        )

    @property
    def device(self) -> Device:
        return device_of(self.starts)

    @property
    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    @property
    def first_edges(self) -> Array:
        return self.edges[self.starts[:-1]]

    def on(self, device: Device) -> "Cycles":
        return Cycles(*map(device.put, self))

    def where(self, mask: Array) -> "Cycles":
        xp, kept = self.device.xp, select(mask).indices()
        if len(kept) == len(mask):
            return self
        starts = xp.zeros(len(kept) + 1, np.int64)
        starts[1:] = gather(self.lengths, kept).cumsum()
        cycles = Cycles(starts, xp.empty(int(starts[-1]), np.int32), gather(self.amounts, kept))
        self.device.twin(__name__).copy_steps(self.edges, gather(self.starts, kept), cycles)
        return cycles

    def loads(self, edges: int) -> Array:
        """The total amount on each of the graph's `edges`."""
        loads = self.device.xp.zeros(edges)
        self.device.twin(__name__).add_loads(self, loads)
        return loads

    def merged(self) -> "Cycles":
        """Without the cycles of amount 0, and with the amounts of equal cycles moved to the first of them.

        Cycles are told apart by a hash of their edges. A collision could waste an amount, but not fake one.
        """
        cycles = self._replace(amounts=self.amounts.copy())
        self.device.twin(__name__).merge_equal(cycles)
        return cycles.where(cycles.amounts > 0)

    def shrunk(self, capacity: Array) -> "Cycles":
        """With each amount divided by the worst overload on its cycle."""
        cycles = self._replace(amounts=self.amounts.copy())
        self.device.twin(__name__).shrink(cycles, self.loads(len(capacity)), capacity)
        return cycles

    def fitted(self, capacity: Array) -> "Cycles":
        """With amounts that overload no edge, up to rounding, and of which none could grow."""
        cycles = self.shrunk(capacity)
        cycles.fill(capacity - cycles.loads(len(capacity)))
        return cycles

    def fill(self, residual: Array) -> None:
        """Move to each cycle in turn all the `residual` that is left along it."""
        self.device.twin(__name__).fill(self, residual)
