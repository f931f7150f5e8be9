"""Two polarised groups among neutral vertices (Bonchi et al., CIKM 2019)."""

from typing import Any

import numpy as np

from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_true

from ...algorithms.blas import one_blas_thread
from ...algorithms.eigenvector import degree_bound, largest_eigenvalue
from ...algorithms.matrices import adjacency
from ...algorithms.sides import side_column
from ...core.analysis import Context, Findings
from ...core.deadline import TimeLimit
from ...core.graph import SignedGraph
from .search import find_poles
from .spec import PoleOptions

# Poles are opposed if the edges between them add at least this share of the polarity.
LEAST_OPPOSITION = 0.02


def cpu_seconds(edges: int, options: PoleOptions) -> float:
    return min(options.time_limit, 4e-6 * edges)


@one_blas_thread()
def run(graph: SignedGraph, options: PoleOptions, context: Context) -> Findings:
    deadline, poles = TimeLimit(options.time_limit), graph.device.xp.zeros(graph.node_count, np.int8)
    matrix, cut_short = adjacency(graph, graph.edges.sign.astype(np.float64)), False
    if graph.edge_count:
        poles, cut_short = find_poles(graph, matrix, options.min_share, options.seed, deadline)
    try:
        upper = largest_eigenvalue(graph, matrix, deadline)
    except TimeoutError:
        upper, cut_short = degree_bound(graph), True
    column, sizes = side_column(poles)
    edges = _edge_counts(graph, poles)
    across = edges["negative_between"] - edges["positive_between"]
    total = edges["positive_inside"] - edges["negative_inside"] + across
    summary: dict[str, Any] = {
        "polarity": 2 * total / max(sum(sizes), 1),
        "upper": upper,
        "sizes": sizes,
        **edges,
        "opposed": across > 0 and across >= LEAST_OPPOSITION * total,
        "time_limit_reached": cut_short,
    }
    return Findings(headline(summary), summary, {"nodes": {"pole": column}})


def headline(summary: dict[str, Any]) -> str:
    (larger, smaller), upper = summary["sizes"], summary["upper"]
    text = f"Poles of {larger:,} and {smaller:,} vertices have a polarity of {summary['polarity']:.6g}"
    text += "." if upper is None else f"; none can pass {upper:g}."
    if not larger:
        text = "No two poles with the share that was asked for have a positive polarity."
    if not summary["opposed"]:
        between = (
            f"{summary['negative_between']:,} negative and {summary['positive_between']:,} positive edges"
        )
        text += (
            f" There is no real opposition: {between} run between them."
            if larger
            else " There is no real opposition."
        )
    return text + " The time limit cut the search short." * summary["time_limit_reached"]


def _edge_counts(graph: SignedGraph, poles: Array) -> dict[str, int]:
    together = gather(poles, graph.edges.source) * gather(poles, graph.edges.target)
    return {
        f"{name}_{place}": count_true((together == product) & (graph.edges.sign == sign))
        for place, product in (("inside", 1), ("between", -1))
        for name, sign in (("positive", 1), ("negative", -1))
    }
