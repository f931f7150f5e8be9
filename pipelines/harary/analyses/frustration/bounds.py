"""From a graph and its weights to the search, and back to the graph's own vertices and units."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.runtime.device import Device
from harary_kernels.runtime.sums import exact_sum

from ...core.analysis import Context
from ...core.deadline import Deadline
from ...core.messages import progress
from ...execution.signals import ending_early
from .certificate import cycle_vertices, without_rounding
from .problem import TOLERANCE, Problem
from .reductions import Blocks
from .search import Search
from .spec import FrustrationOptions
from .units import in_units


class Bounds(NamedTuple):
    camp: np.ndarray
    upper: float  # what `camp` costs
    lower: float  # what no state can undercut
    cycles: Cycles
    cycle_vertices: np.ndarray  # the vertex at each step of the cycles
    cut_short: bool
    signal: int | None  # that ended the search


def find_bounds(
    signs: Problem, weight: np.ndarray, device: Device, options: FrustrationOptions, context: Context
) -> Bounds:
    """The bounds for the couplings `signs`, which are +1 and -1, times `weight`, which is not negative."""
    _compile_kernels(device)
    deadline = Deadline(options.time_limit)
    cost, unit = in_units(weight)
    costly = np.flatnonzero(cost)
    coupling = (signs.coupling * cost)[costly]
    blocks = Blocks.of(Problem(signs.vertices, signs.source[costly], signs.target[costly], coupling))
    search = Search(blocks.problem, device, options.seed, deadline, context)
    with (
        ending_early(deadline, context) as signals,
        progress("Frustration", options.time_limit, "seconds") as advance,
    ):
        for _ in search.steps():
            advance(
                deadline.elapsed, f"{search.lower.sum() * unit:,.10g} to {search.upper.sum() * unit:,.10g}"
            )
    cut_short = deadline.expired and blocks.problem.edges > 0

    camp = blocks.expand(search.camp)
    upper = float(exact_sum(weight[signs.frustrated(camp)]))
    lower = min(float(search.lower.sum()) * unit, upper)
    if not search.open.any() and math.isclose(lower, upper, rel_tol=10 * TOLERANCE):
        lower = upper
    in_weights = search.cycles._replace(amounts=search.cycles.amounts * unit)
    cycles = without_rounding(in_weights, weight[costly[blocks.edges]])
    vertices = blocks.vertices[cycle_vertices(blocks.problem, cycles)]
    return Bounds(camp, upper, lower, cycles, vertices, cut_short, signals[0] if signals else None)


@functools.cache
def _compile_kernels(device: Device) -> None:
    """Start on a small clique of enemies, so that compiling does not use up the first run's time limit."""
    source, target = np.array(np.triu_indices(5, 1), np.int32)
    clique = Blocks.of(Problem(5, source, target, -np.ones(len(source)))).problem
    list(itertools.islice(Search(clique, device, 0, Deadline(None), Context()).steps(), 4))
