"""Weights as costs that suit the search."""

import math
from typing import NamedTuple

import numpy as np

from harary_kernels.runtime.arrays import extremes, select
from harary_kernels.runtime.device import Array, Device, device_of, to_host
from harary_kernels.runtime.histograms import count_true

from .problem import Problem

MAX_DECIMALS = 9
MAX_WHOLE_TOTAL = 2**50
NEGLIGIBLE = 1e-100  # of the largest weight; lighter edges are left out, so that dividing by a cost is safe
SAMPLE = 1024  # weights that are tried first, so that a wrong scale or divisor costs no pass over all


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
        magnitude = abs(weight)
        cost, unit = in_units(magnitude)
        costly = select(cost > 0)
        columns = device.put(source), device.put(target), device.xp.copysign(cost, weight)
        return cls(
            Problem(vertices, *map(costly.take, columns)), costly.indices(), costly.take(magnitude), unit
        )


def in_units(weight: Array) -> tuple[Array, float]:
    """Costs and their unit. Weights such as 0.25 and 1.5 become integers, so bounds can be rounded up."""
    bits = extremes(weight.view(np.int64)) if len(weight) else (0, 0)  # magnitudes sort as their bits do
    least, most = np.array(bits, np.int64).view(np.float64).tolist()
    if most == 0 or least == most == 1:
        return weight, 1.0
    xp, sample = device_of(weight).xp, to_host(weight[:SAMPLE])
    for scale in (10.0**decimals for decimals in range(MAX_DECIMALS + 1)):
        if most * scale <= MAX_WHOLE_TOTAL and _are_whole(sample * scale) and _are_whole(weight * scale):
            whole = xp.rint(weight * scale)
            if float(whole.sum()) > MAX_WHOLE_TOTAL:
                break
            divisor = _common_divisor(whole.astype(np.int64))
            return whole / divisor, divisor / scale
    unit = math.ldexp(0.5, math.frexp(most)[1])
    cost = weight / unit
    return xp.where(cost < NEGLIGIBLE, 0.0, cost), unit


def _are_whole(values: Array) -> bool:
    return not count_true(abs(device_of(values).xp.rint(values) - values) > 1e-14 * values)


def _common_divisor(values: Array) -> int:
    """Return the greatest common divisor of some int64 values, which are not all zero."""
    divisor, left = 0, select(values != 0).take(values)
    while len(left) and (divisor := math.gcd(divisor, *to_host(left[:SAMPLE]).tolist())) > 1:
        left = select(left % divisor != 0).take(left)
    return divisor
