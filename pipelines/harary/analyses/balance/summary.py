"""What `balance` says of a whole cloud: its section of `summary.json`, and its answer in words."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.scope import Scope
from ...core.columns import Columns
from ...core.many import ManyGraphs, starts_of, sums_within
from .spec import RANDOM_SAMPLERS, BalanceOptions


def summarise(
    scope: Scope, nodes: Columns, frustration: tuple[int, float], totals: np.ndarray, options: BalanceOptions
) -> tuple[str, dict[str, Any]]:
    """`frustration` is the least and the mean, and `totals` has each component's number of trees."""
    status = to_host(scope.of_vertices.rows.take(nodes["status"].values))
    summary = {
        "trees": int(totals.max()),
        "components": len(totals),
        "nodes": len(status),
        "edges": scope.edge_count,
        "mean_status": float(status.mean()),
        "least_frustration": frustration[0],
        "mean_frustration": frustration[1],
    }
    headline = (
        f"Over {_trees_in_words(totals, options)}, {np.count_nonzero(status > 0.5):,} of {len(status):,} "
        "vertices stand with the majority more often than not. The best "
        f"{'tree flips' if len(totals) == 1 else 'trees flip'} {frustration[0]:,} of "
        f"{summary['edges']:,} signs."
    )
    if options.sampler in RANDOM_SAMPLERS and summary["trees"] > 1:
        summary["max_status_error"] = float(to_host(nodes["status_error"].values).max())
        headline += f" The largest standard error of a status is {summary['max_status_error']:.2g}."
    return headline, summary


def figures_of_many(
    graphs: ManyGraphs,
    scope: Scope,
    nodes: Columns,
    frustration: np.ndarray,
    components: np.ndarray,
    options: BalanceOptions,
) -> dict[str, np.ndarray]:
    """The same numbers for each graph. `components` has where its balanced components start."""
    inside, flips = to_host(scope.of_vertices.flags), frustration.reshape(options.trees, -1)
    vertices = starts_of(inside)[graphs.vertex_starts]

    def of_each(reduce: Callable[[np.ndarray], Any], values: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """Floats are added as in a run alone, so that they round alike."""
        return np.array([reduce(values[a:b]) if a < b else 0.0 for a, b in pairwise(starts.tolist())])

    status_sums = of_each(np.add.reduce, to_host(nodes["status"].values)[inside], vertices)
    figures = {
        "trees": np.full(len(graphs), options.trees),
        "components": np.diff(components),
        "nodes": np.diff(vertices),
        "edges": sums_within(to_host(scope.of_edges.flags), graphs.edge_starts),
        "mean_status": status_sums / np.maximum(np.diff(vertices), 1),
        "least_frustration": sums_within(flips.min(axis=0), components),
        "mean_frustration": of_each(
            np.add.reduce, flips.sum(axis=0, dtype=np.int64) / options.trees, components
        ),
    }
    if options.sampler in RANDOM_SAMPLERS and options.trees > 1:
        figures["max_status_error"] = of_each(np.max, to_host(nodes["status_error"].values)[inside], vertices)
    return figures


def _trees_in_words(totals: np.ndarray, options: BalanceOptions) -> str:
    trees = "one tree" if totals.max() == 1 else f"{totals.max():,} trees"
    if options.sampler == "exhaustive" and totals.max() > 1:
        trees = f"all {trees}" if len(totals) == 1 else "all trees"
    return trees if len(totals) == 1 else f"{trees} of each of {len(totals):,} components"
