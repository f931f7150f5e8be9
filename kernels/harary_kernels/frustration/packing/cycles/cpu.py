"""The twin of `cycles.cu`."""

import numpy as np

from ....runtime.hashing import mix64
from ....runtime.jit import serial
from . import Cycles


@serial
def copy_steps(edges: np.ndarray, firsts: np.ndarray, cycles: Cycles) -> None:
    for cycle, first in enumerate(firsts):
        for step in range(cycles.starts[cycle + 1] - cycles.starts[cycle]):
            cycles.edges[cycles.starts[cycle] + step] = edges[first + step]


@serial
def add_loads(cycles: Cycles, loads: np.ndarray) -> None:
    for cycle in range(len(cycles.amounts)):
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            loads[cycles.edges[step]] += cycles.amounts[cycle]


def merge_equal(cycles: Cycles) -> None:
    slots = 1 << (2 * len(cycles.amounts)).bit_length()
    _merge_equal(cycles, np.zeros(slots, np.uint64), np.empty(slots, np.int64))


@serial
def _merge_equal(cycles: Cycles, keys: np.ndarray, owners: np.ndarray) -> None:
    amounts, slots = cycles.amounts, len(keys)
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


@serial
def shrink(cycles: Cycles, loads: np.ndarray, capacity: np.ndarray) -> None:
    for cycle in range(len(cycles.amounts)):
        share = 1.0
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            edge = cycles.edges[step]
            if loads[edge] > capacity[edge]:
                share = min(share, capacity[edge] / loads[edge])
        cycles.amounts[cycle] *= share


@serial
def fill(cycles: Cycles, residual: np.ndarray) -> None:
    for cycle in range(len(cycles.amounts)):
        least = np.inf
        for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
            least = min(least, residual[cycles.edges[step]])
        if least > 0:
            cycles.amounts[cycle] += least
            for step in range(cycles.starts[cycle], cycles.starts[cycle + 1]):
                residual[cycles.edges[step]] -= least
