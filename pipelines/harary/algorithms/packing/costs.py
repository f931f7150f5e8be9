"""Weights as costs that suit the search."""

import math
from typing import NamedTuple

import numpy as np

from harary_kernels.runtime.arrays import select
from harary_kernels.runtime.device import Array, Device, to_host

from ..scope import Scope
from .problem import Problem

MAX_DECIMALS = 9
MAX_WHOLE_TOTAL = 2**50
NEGLIGIBLE = 1e-100  # of the largest weight; lighter edges are left out, so that dividing by a cost is safe


class Costs(NamedTuple):
    """The edges of a scope that cost something."""

    problem: Problem
    edges: Array  # their numbers in the scope
    weight: Array  # their costs, in the user's units
    unit: float

    @classmethod
    def of(cls, scope: Scope, weight: Array | None, device: Device) -> "Costs":
        """Each edge costs the magnitude of its `weight`, or without one 1."""
        if weight is None:
            cost = weight = device.xp.ones(scope.edge_count)
            unit = 1.0
        else:
            weight = abs(weight)
            cost, unit = in_units(to_host(weight))
        costly = select(device.put(cost) > 0)
        columns = scope.source, scope.target, scope.sign, cost, weight
        source, target, sign, cost, weight = (costly.take(device.put(each)) for each in columns)
        return cls(Problem(len(scope.vertices), source, target, sign * cost), costly.indices(), weight, unit)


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
