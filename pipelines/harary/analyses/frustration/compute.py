"""The frustration index: the best two camps found, and a packing of negative cycles that bounds it below."""

import math
from typing import Any

import numpy as np

from harary_kernels.runtime.histograms import count_true

from ...algorithms.nulls import in_words
from ...algorithms.packing.problem import Problem
from ...algorithms.scope import Scope
from ...algorithms.totals import has_weights, total_weight
from ...core.analysis import Context, Findings
from ...core.errors import InputError
from ...core.graph import SignedGraph
from .bounds import Bounds, find_bounds
from .multigraph import count_contradictions
from .spec import FrustrationOptions

MAX_VERTICES = 2**29  # blocks double the vertex numbers, the double cover does so again, and they are int32


def cpu_seconds(edges: int, options: FrustrationOptions) -> float:
    return min(options.time_limit, 1e-5 * edges) + 1e-8 * edges * options.null


def run(graph: SignedGraph, options: FrustrationOptions, context: Context) -> Findings:
    if graph.node_count > MAX_VERTICES:
        raise InputError(graph.origin.name, f"frustration takes at most {MAX_VERTICES:,} vertices")
    scope = Scope.of(graph, options.components)
    if options.weighted:
        total_weight(
            graph, (graph.rows if options.directed else scope).weight
        )  # refuses a sum that overflows
    bounds = find_bounds(scope, options, context)
    summary = _summary(bounds, count_true(bounds.frustrated), options.weighted)
    summary["contradictions"] = count_contradictions(graph)
    frustrated = bounds.frustrated
    if options.directed:
        summary["rows"] = len(frustrated)
        frustrated = Problem(len(scope.vertices), scope.source, scope.target, scope.sign).frustrated(
            bounds.camp
        )
    tables: dict[str, dict[str, Any]] = {
        "nodes": {"camp": scope.node_column(bounds.camp.view(np.int8))},
        "edges": {"frustrated": scope.edge_column(frustrated)},
        "cycles": bounds.certificate.table(graph),
    }
    headline = _headline(summary, scope.edge_count)
    if not options.weighted and has_weights((graph.rows if options.directed else scope).weight):
        headline += " The index is a count, and ignores the weights; --weighted adds them up."
    if bounds.signal:
        return Findings(headline, summary, tables, stopped_by=bounds.signal)
    if options.null:
        from .null import by_chance

        summary["null"], tables["frustration_null"] = by_chance(scope, options, context)
        headline += f" {against_chance(summary['null'])}"
    return Findings(headline, summary, tables)


def against_chance(null: dict[str, Any]) -> str:
    return (
        f"Equal anneals, which give upper bounds, find {null['observed']:,.12g} here and "
        f"{in_words(null, lambda value: f'{value:,.1f}' if value >= 1 else f'{value:.2g}')}."
    )


def contradictions_in_words(summary: dict[str, Any]) -> str:
    """Return a sentence on the contradictions, after a space, or nothing if there are none."""
    if not (count := summary.get("contradictions")):
        return ""
    return (
        f" The input has {count:,} contradiction{'s' * (count != 1)} (pairs with rows of both signs, or "
        "negative loops), so no two camps agree with all its rows"
        + ("." if "rows" in summary else "; --directed counts every row.")
    )


def _summary(bounds: Bounds, frustrated_edges: int, weighted: bool) -> dict[str, Any]:
    amount = float(bounds.certificate.amounts.sum())
    upper, proved, certified = (
        (bounds.upper, bounds.lower, amount)
        if weighted
        else (frustrated_edges, int(bounds.lower), math.ceil(amount))
    )
    lower = max(proved, certified)
    return {
        "upper": upper,
        "lower": lower,
        "exact_gain": lower - certified,
        "optimal": lower == upper,
        "weighted": weighted,
        "time_limit_reached": bounds.cut_short and not bounds.signal,
        **({"interrupted": True} if bounds.signal else {}),
        "frustrated_edges": frustrated_edges,
        "cycles": len(bounds.certificate.amounts),
        "cycle_amount": amount,
    }


def _headline(summary: dict[str, Any], edges: int) -> str:
    lower, upper = (f"{summary[bound]:,.12g}" for bound in ("lower", "upper"))
    among = f"{summary['rows']:,} rows" if "rows" in summary else f"{edges:,} edges"
    subject = (
        " of the rows" if "rows" in summary else " of the cleaned edges" * bool(summary["contradictions"])
    )
    return (
        f"The {'weighted ' * summary['weighted']}frustration index{subject} is "
        + (f"{upper}, proved optimal. " if summary["optimal"] else f"at least {lower} and at most {upper}. ")
        + f"The camps frustrate {summary['frustrated_edges']:,} of {among}."
        + contradictions_in_words(summary)
        + (" The time limit cut the search short." if summary["time_limit_reached"] else "")
        + (" An interrupt cut the search short." if "interrupted" in summary else "")
    )
