"""Weights as costs that suit the search."""

import math
from typing import NamedTuple

import numpy as np

from harary_kernels.runtime.arrays import select
from harary_kernels.runtime.device import Array, Device, to_host

from .problem import Problem

MAX_DECIMALS = 9
MAX_WHOLE_TOTAL = 2**50
NEGLIGIBLE = 1e-100  # of the largest weight; lighter edges are left out, so that dividing by a cost is safe


class Costs(NamedTuple):
    """The edges of a graph that cost something."""

    problem: Problem
    edges: Array  # their numbers in the graph
    weight: Array  # their costs, in the user's units
    unit: float

    @classmethod
    def of(cls, vertices: int, source: Array, target: Array, weight: Array, device: Device) -> "Costs":
        """Each edge costs the magnitude of its `weight`, and wants its ends apart if that is negative."""
        weight = device.put(weight, np.float64)
        cost, unit = in_units(to_host(abs(weight)))
        costly = select(device.put(cost) > 0)
        source, target, cost, weight = (
            costly.take(device.put(each)) for each in (source, target, cost, weight)
        )
        problem = Problem(vertices, source, target, device.xp.copysign(cost, weight))
        return cls(problem, costly.indices(), abs(weight), unit)


def in_units(weight: np.ndarray) -> tuple[np.ndarray, float]:
    """Costs and their unit. Weights such as 0.25 and 1.5 become integers, so bounds can be rounded up."""
    total = float(weight.sum())
    if total == 0:
        return weight, 1.0
    for scale in (10**decimals for decimals in range(MAX_DECIMALS + 1)):
        if total * scale > MAX_WHOLE_TOTAL:
            break
        whole = np.rint(weight * scale)
        if np.allclose(whole, weight * scale, rtol=1e-14, atol=0):
            divisor = int(np.gcd.reduce(whole.astype(np.int64)))
            return whole / divisor, divisor / scale
    unit = math.ldexp(0.5, math.frexp(weight.max())[1])
    return np.where(weight / unit < NEGLIGIBLE, 0, weight / unit), unit
