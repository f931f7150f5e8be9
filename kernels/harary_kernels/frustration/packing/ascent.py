"""Moves the amounts of cycles towards the largest total that the edges can carry.

This is the method of multipliers (Hestenes, JOTA 4, 1969), with coordinate ascent as inner solver. An edge
has the pressure `multiplier + stiffness * (load - capacity)`, and its price is the positive part of that.
A cycle earns 1 for each unit of amount, so it grows while its edges' prices add up to less, and else shrinks.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import serial
from .cycles import Cycles

OVERSHOOT = 1.5  # over-relaxation: any factor between 0 and 2 still ascends


class Springs(NamedTuple):
    pressure: np.ndarray  # float64 per edge
    stiffness: np.ndarray  # float64 per edge


@serial
def ascend(cycles: Cycles, springs: Springs) -> None:
    """One step for each cycle in turn, in place.

    A step may take all edges as priced, or only those that are, if it ends before another gets a price.
    """
    pressure, stiffness = springs
    for cycle in range(len(cycles.amounts)):
        # Unsigned indices spare Numba's test for negative ones.
        steps = range(np.uint64(cycles.starts[cycle]), np.uint64(cycles.starts[cycle + 1]))
        profit, of_all, of_priced, room = 1.0, 0.0, 1e-300, np.inf
        for step in steps:
            edge = np.uint32(cycles.edges[step])
            of_all += stiffness[edge]
            if pressure[edge] > 0:
                profit -= pressure[edge]
                of_priced += stiffness[edge]
            else:
                room = min(room, -pressure[edge] / stiffness[edge])
        profit *= OVERSHOOT
        change = max(profit / of_all if profit > 0 else -cycles.amounts[cycle], min(profit / of_priced, room))
        if change != 0:
            cycles.amounts[cycle] += change
            for step in steps:
                edge = np.uint32(cycles.edges[step])
                pressure[edge] += change * stiffness[edge]
