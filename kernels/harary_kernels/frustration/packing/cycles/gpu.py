"""Launches `cycles.cu`."""

from typing import Any

import cupy as cp

from ....runtime.device import Array
from ....runtime.launch import WARP, CudaModule
from . import Cycles

_KERNELS = CudaModule(__file__, "cycles.cu")


class Turns:
    """The order in which `turns.cuh` visits some cycles."""

    def __init__(self, cycles: Cycles) -> None:
        self.cycles, self.starts, self.edges, steps = len(cycles.amounts), *cycles[:2], len(cycles.edges)
        self.before, owner = cp.empty(steps, cp.int32), cp.empty(steps, cp.int32)
        self.finished, self.passes = cp.zeros(self.cycles, cp.int32), 0
        _KERNELS.launch("name_owners", self.cycles * WARP, self.cycles, self.starts, owner)
        _KERNELS.launch("link_steps", steps, steps, cp.argsort(self.edges), self.edges, owner, self.before)

    def visit(self, kernels: CudaModule, name: str, *arguments: Any) -> None:
        self.passes += 1
        kernels.launch_resident(name, self.cycles * WARP, self, *arguments)


def copy_steps(edges: Array, firsts: Array, cycles: Cycles) -> None:
    _KERNELS.launch("copy_steps", len(firsts) * WARP, len(firsts), edges, firsts, cycles)


def add_loads(cycles: Cycles, loads: Array) -> None:
    Turns(cycles).visit(_KERNELS, "add_loads", cycles.amounts, loads)


def merge_equal(cycles: Cycles) -> None:
    count = len(cycles.amounts)
    keys = cp.zeros(count, cp.uint64)
    _KERNELS.launch("hash_cycles", count * WARP, count, cycles, keys)
    _KERNELS.launch("merge_equal", count, count, cp.argsort(keys), keys, cycles.amounts)


def shrink(cycles: Cycles, loads: Array, capacity: Array) -> None:
    _KERNELS.launch("shrink", len(cycles.amounts) * WARP, len(cycles.amounts), cycles, loads, capacity)


def fill(cycles: Cycles, residual: Array) -> None:
    Turns(cycles).visit(_KERNELS, "fill", cycles.amounts, residual)
