"""From a graph and its weights to the search, and back to the graph's own vertices and units."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.runtime.device import Device
from harary_kernels.runtime.sums import exact_sum

from ...core.deadline import Deadline
from ...core.messages import progress
from .certificate import cycle_vertices, without_rounding
from .problem import TOLERANCE, Problem
from .reductions import Blocks
from .search import Search

MAX_DECIMALS = 9
MAX_WHOLE_TOTAL = 2**50
NEGLIGIBLE = 1e-100  # of the largest weight; lighter edges are left out, so that dividing by a cost is safe


class Bounds(NamedTuple):
    camp: np.ndarray
    upper: float  # what `camp` costs
    lower: float  # what no state can undercut
    cycles: Cycles
    cycle_vertices: np.ndarray  # the vertex at each step of the cycles
    cut_short: bool


def find_bounds(signs: Problem, weight: np.ndarray, device: Device, seed: int, time_limit: float) -> Bounds:
    """The bounds for the couplings `signs`, which are +1 and -1, times `weight`, which is not negative."""
    _compile_kernels(device)
    deadline = Deadline(time_limit)
    cost, unit = _in_units(weight)
    costly = np.flatnonzero(cost)
    coupling = (signs.coupling * cost)[costly]
    blocks = Blocks.of(Problem(signs.vertices, signs.source[costly], signs.target[costly], coupling))
    search = Search(blocks.problem, device, seed, deadline)
    with progress("Frustration", time_limit, "seconds") as advance:
        for _ in search.steps():
            advance(deadline.elapsed)
    cut_short = deadline.expired and blocks.problem.edges > 0

    camp = blocks.expand(search.camp)
    upper = float(exact_sum(weight[signs.frustrated(camp)]))
    lower = min(float(search.lower.sum()) * unit, upper)
    if not search.open.any() and math.isclose(lower, upper, rel_tol=10 * TOLERANCE):
        lower = upper
    in_weights = search.cycles._replace(amounts=search.cycles.amounts * unit)
    cycles = without_rounding(in_weights, weight[costly[blocks.edges]])
    return Bounds(
        camp, upper, lower, cycles, blocks.vertices[cycle_vertices(blocks.problem, cycles)], cut_short
    )


def _in_units(weight: np.ndarray) -> tuple[np.ndarray, float]:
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


@functools.cache
def _compile_kernels(device: Device) -> None:
    """Start on a small clique of enemies, so that compiling does not use up the first run's time limit."""
    source, target = np.array(np.triu_indices(5, 1), np.int32)
    clique = Blocks.of(Problem(5, source, target, -np.ones(len(source)))).problem
    list(itertools.islice(Search(clique, device, 0, Deadline(None)).steps(), 2))
