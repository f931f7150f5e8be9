"""Pairs of vertices joined by heavy positive edges, each vertex in at most one pair."""

from harary_kernels.matching import FREE, greedy_matching, rama_matching
from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.histograms import count_true

from ...algorithms.scope import Part, Scope
from ...algorithms.totals import total_weight
from ...core.analysis import Context, Findings
from ...core.columns import Columns
from ...core.graph import SignedGraph
from .spec import MatchOptions


def cpu_seconds(edges: int, options: MatchOptions) -> float:
    return 2.5e-7 * edges


def run(graph: SignedGraph, options: MatchOptions, context: Context) -> Findings:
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
    tables = {"nodes": _node_columns(scope, mate), "edges": {"matched": scope.edge_column(matched)}}
    return Findings(headline, {"pairs": pairs, "weight": weight}, tables)


def _node_columns(scope: Scope, mate: Array) -> Columns:
    graph, xp = scope.graph, scope.graph.device.xp
    vertex = xp.arange(len(mate), dtype=xp.int32)
    partner = scope.vertices[xp.where(mate == FREE, vertex, mate)]
    smaller = xp.minimum(partner, scope.vertices)
    columns = {
        "mate": Part(scope.of_vertices.rows.spread(mate != FREE)).column(
            partner[mate != FREE], ids=graph.ids
        ),
        "contracted_to": scope.node_column(smaller, ids=graph.ids),
    }
    if graph.part is not None:
        columns["contracted_to_part"] = scope.node_column(graph.part[to_host(smaller)])
    return columns
