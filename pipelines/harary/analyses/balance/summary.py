"""What `balance` says of a whole cloud: its section of `summary.json`, and its answer in words."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...core.columns import Columns
from ..scope import Scope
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


def _trees_in_words(totals: np.ndarray, options: BalanceOptions) -> str:
    trees = "one tree" if totals.max() == 1 else f"{totals.max():,} trees"
    if options.sampler == "exhaustive" and totals.max() > 1:
        trees = f"all {trees}" if len(totals) == 1 else "all trees"
    return trees if len(totals) == 1 else f"{trees} of each of {len(totals):,} components"
