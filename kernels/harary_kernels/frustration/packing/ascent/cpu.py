"""The twin of `ascent.cu`."""

import numpy as np

from ....runtime.jit import serial
from ..cycles import Cycles
from . import OVERSHOOT, Springs


@serial
def ascend(cycles: Cycles, springs: Springs, sweeps: int) -> None:
    for _ in range(sweeps):
        _sweep(cycles, springs)


@serial
def _sweep(cycles: Cycles, springs: Springs) -> None:
    pressure, stiffness = springs
    for cycle in range(len(cycles.amounts)):
        # Unsigned indices spare Numba's test for negative ones.
        steps = range(np.uint64(cycles.starts[cycle]), np.uint64(cycles.starts[cycle + 1]))
        profit, of_all, of_priced, residual = 1.0, 0.0, 1e-300, np.inf
        for step in steps:
            edge = np.uint32(cycles.edges[step])
            of_all += stiffness[edge]
            if pressure[edge] > 0:
                profit -= pressure[edge]
                of_priced += stiffness[edge]
            else:
                residual = min(residual, -pressure[edge] / stiffness[edge])
        profit *= OVERSHOOT
        change = max(
            profit / of_all if profit > 0 else -cycles.amounts[cycle], min(profit / of_priced, residual)
        )
        if change != 0:
            cycles.amounts[cycle] += change
            for step in steps:
                edge = np.uint32(cycles.edges[step])
                pressure[edge] += change * stiffness[edge]
