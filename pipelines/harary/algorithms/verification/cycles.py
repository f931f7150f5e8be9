"""Walks the cycles of a certificate along the graph's edges."""

from typing import Any

import numpy as np

from ...core.arrays import filled, whole
from ...core.graph import Edges, SignedGraph
from .checks import expect, vertices_of


def walk_cycles(
    graph: SignedGraph, columns: dict[str, Any], edges: Edges, cost: np.ndarray
) -> tuple[float, np.ndarray]:
    """The sum of the amounts, if no edge bears more than its cost, and each cycle's negative edges."""
    table = {name: whole(each.to_arrow()) for name, each in columns.items()}
    amount, lengths = filled(table["amount"]), filled(table["nodes"].value_lengths())
    expect("the amounts", (amount > 0) & (lengths > 2))
    here = vertices_of(
        graph, table["nodes"].flatten(), filled(table["parts"].flatten()) if "parts" in table else None
    )
    following, ends = np.roll(here, -1), np.cumsum(lengths)
    following[ends - 1] = here[ends - lengths]

    def pairs(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)

    known, steps = pairs(edges.source, edges.target), pairs(here, following)
    order = np.argsort(known)
    edge = order[np.searchsorted(known, steps, sorter=order).clip(max=len(known) - 1)]
    expect("the edges of the cycles", steps, known[edge])
    cycle = np.repeat(np.arange(len(lengths)), lengths)
    expect("the load on each edge", np.bincount(edge, amount[cycle], len(cost)) <= cost)
    return float(amount.sum()), np.bincount(cycle, edges.sign[edge] < 0)
