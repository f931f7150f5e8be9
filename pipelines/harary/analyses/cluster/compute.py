"""Factions that minimise the negative edges inside them plus the positive edges between them.

This is correlation clustering, or multicut (Bansal, Blum and Chawla, Machine Learning 2004).
"""

from typing import Any

from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.histograms import count_true

from ...algorithms.multicut import solver
from ...algorithms.multicut.problem import ContradictionError, Problem, exponent_for, fixed_point
from ...algorithms.scope import Scope
from ...algorithms.totals import has_weights, total_weight
from ...core.analysis import Context, Findings
from ...core.deadline import Deadline, TimeLimit
from ...core.errors import InputError
from ...core.graph import SignedGraph
from .factions import by_size, cluster_table
from .spec import ClusteringOptions
from .weights import costs


def cpu_seconds(edges: int, options: ClusteringOptions) -> float:
    return solver.cpu_seconds(edges, options.effort)


def in_words(clusters: int, alone: int, are_blocks: bool) -> str:
    """Unless their number was set, a cluster of one vertex is not counted as a faction."""
    if are_blocks:
        return f"{clusters:,} block{'s' * (clusters != 1)}."
    lone = f", and {alone:,} {'vertex' if alone == 1 else 'vertices'} in no group" * bool(alone)
    return f"{clusters - alone:,} faction{'s' * (clusters - alone != 1)}{lone}."


def bound_in_words(summary: dict[str, Any], alpha: float) -> str:
    lower, what = summary["lower"], "disagreements" if alpha == 0.5 else "criterion"
    if lower >= summary[what] * (1 - 1e-11):
        return "That is proved optimal."
    cut = ", a bound that the time limit cut short" * summary["lower_cut_short"]
    return f"No grouping brings the {what} below {lower:,.10g}{cut}."


def run(graph: SignedGraph, options: ClusteringOptions, context: Context) -> Findings:
    whole_time, deadline = (
        TimeLimit(options.time_limit),
        TimeLimit(options.time_limit / (1 + options.lower_bound)),
    )
    scope = Scope.of(graph, options.components)
    weighted = options.weighted and has_weights(scope.weight)
    given = scope.weight if weighted else scope.sign.astype(float)
    cost = given if options.alpha == 0.5 else costs(given, options)
    if (options.clusters or 0) > len(scope.vertices):
        raise InputError(
            graph.origin.name,
            f"has {len(scope.vertices):,} vertices to group, too few for {options.clusters:,} blocks",
        )
    found = _solve(scope, cost, options, TimeLimit(deadline.remaining / 2) if options.clusters else deadline)
    if options.clusters:
        from .blocks import find_blocks

        weight = fixed_point(cost, exponent_for(cost))
        labels = find_blocks(scope, weight, found.labels, options.clusters, options.seed, deadline)
        found = found._replace(labels=labels, cut_short=found.cut_short or deadline.expired)

    cluster, size = by_size(found.labels)
    disagrees = (cluster[scope.source] == cluster[scope.target]) != (scope.sign > 0)
    count = count_true(disagrees)
    summary = {
        "clusters": len(size),
        "disagreements": total_weight(graph, given[disagrees]) if options.weighted else count,
        "disagreeing_edges": count,
        "cycles": found.cycles,
        "time_limit_reached": found.cut_short,
    }
    if options.clusters or options.alpha != 0.5:
        summary["criterion"] = total_weight(graph, costs(given[disagrees], options))
    headline = (
        in_words(len(size), count_true(size == 1), bool(options.clusters))
        + f" They disagree with {count:,} of {scope.edge_count:,} edges "
        f"({count / max(scope.edge_count, 1):.2%})"
        + (f", of total weight {summary['disagreements']:,.10g}." if weighted else ".")
        + (" The time limit cut the search short." if found.cut_short else "")
    )
    tables: dict[str, dict[str, Any]] = {
        "nodes": {"cluster": scope.node_column(cluster)},
        "edges": {"disagrees": scope.edge_column(disagrees)},
        "clusters": cluster_table(scope, cluster, size),
    }
    if options.lower_bound:
        from .lower import find_lower_bound

        total_weight(graph, cost)  # refuses weights whose sum overflows
        counts, left = not weighted and options.alpha == 0.5, TimeLimit(whole_time.remaining)
        figures, tables["cluster_cycles"] = find_lower_bound(
            scope, None if counts else cost, cluster, options.seed, left
        )
        summary |= figures | {"time_limit_reached": found.cut_short or figures["lower_cut_short"]}
        if options.weighted:  # the type of a figure depends on the options alone
            summary["lower"] = float(summary["lower"])
        headline += " " + bound_in_words(summary, options.alpha)
    return Findings(headline, summary, tables)


def _solve(scope: Scope, cost: Array, options: ClusteringOptions, deadline: Deadline) -> solver.Solution:
    graph = scope.graph
    problem = Problem(len(scope.vertices), scope.source, scope.target, cost, csr=scope.csr)
    if options.files():
        from .given import read_given

        given = read_given(graph, options, to_host(scope.vertices))
        problem = problem._replace(**given._asdict()).to(graph.device)
    try:
        return solver.solve(problem, options.effort, options.seed, deadline)
    except ContradictionError as error:
        ids = graph.ids_of(to_host(scope.vertices)[list(error.args)]).to_pylist()
        raise InputError(options.cannot_link, str(ContradictionError(*ids))) from None
