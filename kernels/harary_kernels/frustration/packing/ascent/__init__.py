"""Moves the amounts of cycles towards the largest total that the edges can carry.

This is the method of multipliers (Hestenes, JOTA 4, 1969), with coordinate ascent as inner solver. An edge
has the pressure `multiplier + stiffness * (load - capacity)`, and its price is the positive part of that.
A cycle earns 1 for each unit of amount, so it grows while its edges' prices add up to less, and else shrinks.
"""

from typing import NamedTuple

from ....runtime.device import Array
from ..cycles import Cycles

OVERSHOOT = 1.5  # over-relaxation: any factor between 0 and 2 still ascends


class Springs(NamedTuple):
    pressure: Array  # float64 per edge
    stiffness: Array  # float64 per edge


def ascend(cycles: Cycles, springs: Springs, sweeps: int) -> None:
    """In each sweep, one step for each cycle in turn, in place.

    A step may take all edges as priced, or only those that are, if it ends before another gets a price.
    """
    cycles.device.twin(__name__).ascend(cycles, springs, sweeps)
