"""From a graph and its weights to the search, and back to the graph's own vertices and units."""

import math
from typing import NamedTuple

from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_true
from harary_kernels.runtime.sums import exact_sum

from ...algorithms.packing.certificate import Certificate
from ...algorithms.packing.costs import Costs
from ...algorithms.packing.problem import TOLERANCE, Problem, place_for, places_for_search
from ...algorithms.scope import Scope
from ...core.analysis import Context
from ...core.deadline import TimeLimit
from ...core.graph import Rows
from ...core.messages import progress
from ...execution.signals import ending_early
from .multigraph import Bundles, rows_within
from .reductions import Blocks
from .search import Search
from .spec import FrustrationOptions


class Bounds(NamedTuple):
    camp: Array  # on the graph's device; in each component most vertices are in camp False
    frustrated: Array  # a flag for each edge, or with `directed` for each row
    upper: float  # what those edges cost
    lower: float  # what no state can undercut
    certificate: Certificate
    cut_short: bool
    signal: int | None  # that ended the search


def find_bounds(scope: Scope, options: FrustrationOptions, context: Context) -> Bounds:
    """Search for the best two camps of `scope`, and for a packing that bounds them."""
    device = scope.graph.device
    edges = rows_within(scope) if options.directed else scope
    place = place_for(len(edges.sign), device)
    announce_first_use(place, "frustration")
    deadline = TimeLimit(options.time_limit)
    if isinstance(edges, Rows):
        bundles = Bundles.of(len(scope.vertices), edges, options.weighted)
        costs, constant = bundles.net_costs(place), float(bundles.constant.sum())
    else:
        weight = scope.weight if options.weighted else scope.sign
        costs, constant = Costs.of(len(scope.vertices), scope.source, scope.target, weight, place), 0.0
    blocks, unit = Blocks.of(costs.problem), costs.unit
    annealer, packer = places_for_search(blocks.problem.edges, device)
    search = Search(blocks.problem.for_states(packer), annealer, packer, options.seed, deadline, context)
    with (
        ending_early(deadline, context) as signals,
        progress("Frustration", options.time_limit, "seconds") as advance,
    ):
        for _ in search.steps():
            low, high = ((each.sum() + constant) * unit for each in (search.lower, search.upper))
            advance(deadline.elapsed, f"{low:,.10g} to {high:,.10g}")
    cut_short = deadline.expired and blocks.problem.edges > 0

    signs = Problem(len(scope.vertices), edges.source, edges.target, edges.sign)
    camp = signs.minority(device.put(blocks.expand(place.put(search.camp))))
    frustrated = signs.frustrated(camp)
    upper = float(
        exact_sum(select(frustrated).take(edges.weight)) if options.weighted else count_true(frustrated)
    )
    lower = min((float(search.lower.sum()) + constant) * unit, upper)
    if not search.open.any() and math.isclose(lower, upper, rel_tol=10 * TOLERANCE):
        lower = upper
    put, cycles = place.put, search.cycles.on(place)
    if options.directed:
        certificate = bundles.certificate(cycles, gather(put(costs.edges), blocks.edges), scope.vertices)
    else:
        weight, vertices = (
            gather(put(costs.weight), blocks.edges),
            gather(put(scope.vertices), blocks.vertices),
        )
        certificate = Certificate.of(blocks.problem, cycles, unit, weight, vertices)
    signal = signals[0] if signals else None
    return Bounds(camp, frustrated, upper, lower, certificate, cut_short, signal)
