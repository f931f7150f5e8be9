"""Walks the cycles of a certificate along the graph's edges."""

from typing import Any

import numpy as np

from ...core.arrays import filled, whole
from ...core.graph import Edges, Rows, SignedGraph
from .checks import expect, vertices_of


def walk_cycles(
    graph: SignedGraph, columns: dict[str, Any], edges: Edges | Rows, cost: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return the sum of the amounts, if no edge bears more than its cost, and each cycle's negative edges.

    Where the table has `signs`, the `edges` may be rows, and those of one pair and sign share their costs.
    """
    table = {name: whole(each.to_arrow()) for name, each in columns.items()}
    amount, lengths = filled(table["amount"]), filled(table["nodes"].value_lengths())
    expect("the amounts", (amount > 0) & (lengths > (0 if "signs" in table else 2)))
    here = vertices_of(
        graph, table["nodes"].flatten(), filled(table["parts"].flatten()) if "parts" in table else None
    )
    following, ends = np.roll(here, -1), np.cumsum(lengths)
    following[ends - 1] = here[ends - lengths]

    def keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b).astype(np.int64) << 1

    known, steps = keys(edges.source, edges.target), keys(here, following)
    if "signs" in table:
        known, steps = known | (edges.sign < 0), steps | (filled(table["signs"].flatten()) < 0)
    known, first, bundle = np.unique(known, return_index=True, return_inverse=True)
    edge = np.searchsorted(known, steps).clip(max=len(known) - 1)
    expect("the edges of the cycles", steps, known[edge])
    cycle = np.repeat(np.arange(len(lengths)), lengths)
    expect("the load on each edge", np.bincount(edge, amount[cycle], len(known)) <= np.bincount(bundle, cost))
    return float(amount.sum()), np.bincount(cycle, edges.sign[first[edge]] < 0)
