"""Checks both bounds from the tables alone: the camps are recounted, and the cycles are walked."""

import math
from typing import Any

import numpy as np

from ...core.analysis import Findings
from ...core.arrays import filled, whole
from ...core.graph import Edges, SignedGraph
from ..checks import column, covered, expect, vertices_of
from .spec import FrustrationOptions

ROUNDING = 1e-9


def verify(graph: SignedGraph, findings: Findings, options: FrustrationOptions) -> dict[str, Any]:
    vertices, inside, edges = covered(graph, options.components)
    summary, cost = findings.summary, np.abs(edges.weight) if options.weighted else np.ones(len(edges.sign))
    camp = column(findings, "nodes", "camp", vertices)
    expect("the number of camps", camp <= 1)
    frustrated = (camp[edges.source] == camp[edges.target]) == (edges.sign < 0)
    expect("the frustrated edges", column(findings, "edges", "frustrated", inside)[inside], frustrated)
    expect("their number", summary["frustrated_edges"], frustrated.sum())
    expect("the upper bound", summary["upper"], cost[frustrated].sum(), ROUNDING)

    amount, negatives = walk_cycles(graph, findings.tables["cycles"], edges, cost)
    expect("the signs of the cycles", negatives % 2, 1)
    expect("the sum of the amounts", summary["cycle_amount"], amount)
    certified = amount if options.weighted else math.ceil(amount)
    expect("the lower bound", summary["lower"], certified + summary["exact_gain"], ROUNDING)
    expect("the order of the bounds", summary["lower"] <= summary["upper"])
    expect("whether it is optimal", summary["optimal"], summary["lower"] == summary["upper"])
    if options.null and "interrupted" not in summary:
        null, values = summary["null"], column(findings, "frustration_null", "upper")
        expect("the bound that the observed signs get", null["observed"] >= summary["lower"] * (1 - 1e-6))
        expect("the samples' frustration", (values >= 0) & (values <= cost.sum() * (1 + ROUNDING)))
        expect("p", null["p"], (1 + (values <= null["observed"]).sum()) / (1 + options.null))
    return {"method": "the camps recounted, and every cycle of the certificate walked", "lower": certified}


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
