"""Launches `ascent.cu`."""

from ....runtime.launch import CudaModule
from ..cycles import Cycles
from ..cycles.gpu import Turns
from . import OVERSHOOT, Springs

_KERNELS = CudaModule(__file__, "ascent.cu")


def ascend(cycles: Cycles, springs: Springs, sweeps: int) -> None:
    turns = Turns(cycles)
    for _ in range(sweeps):
        turns.visit(_KERNELS, "sweep", cycles.amounts, *springs, OVERSHOOT)
