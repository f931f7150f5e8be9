"""Pairs of vertices joined by heavy positive edges, each vertex in at most one pair."""

import pyarrow as pa

from harary_kernels.matching import FREE, greedy_matching, rama_matching
from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.histograms import count_true

from ...core.graph import SignedGraph
from ...core.result import Context, Result
from ...core.tables import described
from ..scope import Scope, spread
from ..totals import total_weight
from .spec import MatchOptions


def cpu_seconds(edges: int, options: MatchOptions) -> float:
    return 2.5e-7 * edges


def run(graph: SignedGraph, options: MatchOptions, context: Context) -> Result:
    scope = Scope.of(graph, options.components)
    edges = len(scope.vertices), scope.source, scope.target, scope.weight
    if options.rule == "rama":
        mate = rama_matching(*edges, options.mean_factor)
    else:
        mate = greedy_matching(*edges, options.seed)

    matched = mate[scope.source] == scope.target
    pairs, weight = count_true(matched), total_weight(graph, scope.weight[matched])
    headline = (
        f"The {options.rule} rule matches {2 * pairs:,} of {len(scope.vertices):,} vertices, "
        f"in pairs of total weight {weight:,.10g}."
    )
    edge_columns = described(matched=(scope.edge_column(matched), "Whether the edge joins a pair"))
    return Result(
        graph, headline, {"pairs": pairs, "weight": weight}, _node_columns(scope, mate), edge_columns
    )


def _node_columns(scope: Scope, mate: Array) -> pa.Table:
    graph, xp = scope.graph, scope.graph.device.xp
    vertex = xp.arange(len(mate), dtype=xp.int32)
    partner = scope.vertices[xp.where(mate == FREE, vertex, mate)]
    smaller = xp.minimum(partner, scope.vertices)
    columns = {
        "mate": (
            graph.ids.take(spread(partner[mate != FREE], scope.vertices[mate != FREE], graph.node_count)),
            "The partner's id, or null; in a bipartite graph it is of the other part",
        ),
        "contracted_to": (
            graph.ids.take(scope.node_column(smaller)),
            "The smaller vertex of the pair, or the vertex itself if it has no partner",
        ),
    }
    if graph.part is not None:
        part = scope.node_column(graph.part[to_host(smaller)])
        columns["contracted_to_part"] = part, "The part of the vertex in contracted_to"
    return described(**columns)
