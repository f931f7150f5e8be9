"""Cycles with amounts, and how to make them fit into the capacities of their edges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.hashing import mix64
from ...runtime.jit import serial


class Cycles(NamedTuple):
    """Cycle `c` runs along `edges[starts[c]:starts[c + 1]]`, in order, and puts `amounts[c]` on each."""

    starts: np.ndarray  # int64
    edges: np.ndarray  # int32
    amounts: np.ndarray  # float64

    @classmethod
    def empty(cls) -> "Cycles":
        return cls(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0))

    @classmethod
    def joined(cls, parts: Sequence["Cycles"]) -> "Cycles":
        return cls(
            _starts(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.edges for part in parts]),
            np.concatenate([part.amounts for part in parts]),
        )

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def first_edges(self) -> np.ndarray:
        return self.edges[self.starts[:-1]]

    def where(self, kept: np.ndarray) -> "Cycles":
        """The cycles in the mask `kept`."""
        lengths = self.lengths
        return Cycles(_starts(lengths[kept]), self.edges[np.repeat(kept, lengths)], self.amounts[kept])

    def loads(self, edges: int) -> np.ndarray:
        """The total amount on each of the graph's `edges`."""
        return _loads(self, edges)

    def merged(self) -> "Cycles":
        """Without the cycles of amount 0, and with the amounts of equal cycles moved to the first of them."""
        amounts = _merge_equal(self, 1 << (2 * len(self.amounts)).bit_length())
        return self._replace(amounts=amounts).where(amounts > 0)

    def fitted(self, capacity: np.ndarray) -> "Cycles":
        """With amounts that overload no edge, up to rounding, and of which none could grow."""
        return self._replace(amounts=_fill(self, _shrink(self, capacity), capacity))

    def shrunk(self, capacity: np.ndarray) -> "Cycles":
        """With each amount divided by the worst overload on its cycle."""
        return self._replace(amounts=_shrink(self, capacity))


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.r_[0, np.cumsum(lengths, dtype=np.int64)]


@serial
def _loads(cycles: Cycles, edges: int) -> np.ndarray:
    loads = np.zeros(edges)
    for cycle in range(len(cycles.amounts)):
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            loads[cycles.edges[step]] += cycles.amounts[cycle]
    return loads


@serial
def _merge_equal(cycles: Cycles, slots: int) -> np.ndarray:
    """Cycles are told apart by a hash of their edges. A collision could waste an amount, but not fake one."""
    amounts = cycles.amounts.copy()
    keys, owners = np.zeros(slots, np.uint64), np.zeros(slots, np.int64)
    for cycle in range(len(amounts)):
        key = np.uint64(0)
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            key += mix64(np.int64(cycles.edges[step]))
        slot = np.int64(key) & (slots - 1)
        while keys[slot] != 0 and keys[slot] != key:
            slot = (slot + 1) & (slots - 1)
        if keys[slot] == 0:
            keys[slot], owners[slot] = key, cycle
        else:
            amounts[owners[slot]] += amounts[cycle]
            amounts[cycle] = 0
    return amounts


@serial
def _shrink(cycles: Cycles, capacity: np.ndarray) -> np.ndarray:
    loads, amounts = _loads(cycles, len(capacity)), cycles.amounts.copy()
    for cycle in range(len(amounts)):
        share = 1.0
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            edge = cycles.edges[step]
            if loads[edge] > capacity[edge]:
                share = min(share, capacity[edge] / loads[edge])
        amounts[cycle] *= share
    return amounts


@serial
def _fill(cycles: Cycles, amounts: np.ndarray, capacity: np.ndarray) -> np.ndarray:
    loads = _loads(Cycles(cycles.starts, cycles.edges, amounts), len(capacity))
    for cycle in range(len(amounts)):
        room = np.inf
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            room = min(room, capacity[cycles.edges[step]] - loads[cycles.edges[step]])
        if room > 0:
            amounts[cycle] += room
            for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
                loads[cycles.edges[step]] += room
    return amounts
