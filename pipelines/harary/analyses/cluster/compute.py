"""Factions that minimise the negative edges inside them plus the positive edges between them.

This is correlation clustering, or multicut (Bansal, Blum and Chawla, Machine Learning 2004).
"""

from harary_kernels.clustering import Level
from harary_kernels.runtime.histograms import count_true

from ...core.analysis import Context, Findings
from ...core.deadline import Deadline
from ...core.graph import SignedGraph
from ..scope import Scope
from ..totals import total_weight
from .factions import by_size, cluster_table
from .search import compile_kernels, find_clusters
from .spec import ClusteringOptions
from .weights import fixed_point


def cpu_seconds(edges: int, options: ClusteringOptions) -> float:
    return 2e-5 * edges


def run(graph: SignedGraph, options: ClusteringOptions, context: Context) -> Findings:
    compile_kernels(graph.device)
    deadline = Deadline(options.time_limit)
    scope = Scope.of(graph, options.components)
    weight = fixed_point(scope.weight if options.weighted else scope.sign.astype(float))
    level = Level.of(scope.csr, scope.source, scope.target, weight)
    found = find_clusters(level, options.seed, deadline)

    cluster, size = by_size(found.labels)
    disagrees = (cluster[scope.source] == cluster[scope.target]) != (scope.sign > 0)
    count = count_true(disagrees)
    summary = {
        "clusters": len(size),
        "disagreements": total_weight(graph, scope.weight[disagrees]) if options.weighted else count,
        "disagreeing_edges": count,
        "cycles": found.cycles,
        "time_limit_reached": found.cut_short,
    }
    headline = (
        f"Clusters: {len(size):,}. They disagree with {count:,} of {scope.edge_count:,} edges "
        f"({count / max(scope.edge_count, 1):.2%})"
        + (f", of total weight {summary['disagreements']:,.10g}." if options.weighted else ".")
        + (" The time limit cut the search short." if found.cut_short else "")
    )
    tables = {
        "nodes": {"cluster": scope.node_column(cluster)},
        "edges": {"disagrees": scope.edge_column(disagrees)},
        "clusters": cluster_table(scope, cluster, size),
    }
    return Findings(headline, summary, tables)
