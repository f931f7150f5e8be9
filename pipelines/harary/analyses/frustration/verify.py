"""Checks both bounds from the tables alone: the camps are recounted, and the cycles are walked."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from harary_kernels.runtime.device import to_host

from ...algorithms.verification.checks import column, covered, expect
from ...algorithms.verification.cycles import walk_cycles
from ...core.analysis import Findings
from ...core.graph import Edges, Rows, SignedGraph
from .spec import FrustrationOptions

ROUNDING = 1e-9


def verify(graph: SignedGraph, findings: Findings, options: FrustrationOptions) -> dict[str, Any]:
    vertices, inside, edges = covered(graph, options.components)
    summary, camp = findings.summary, column(findings, "nodes", "camp", vertices)
    expect("the number of camps", camp <= 1)
    reported = column(findings, "edges", "frustrated", inside)[inside]
    expect("the frustrated edges", reported, _frustrated(edges, camp))
    rows, counted = Rows._make(map(to_host, graph.rows)), Rows._make(edges[:4])
    expect("the contradictions", summary["contradictions"], _contradictions(rows, graph.node_count))
    if options.directed:
        kept = vertices[rows.source] & vertices[rows.target] & (rows.sign != 0)
        counted = Rows._make(each[kept] for each in rows)
        expect("the number of rows", summary["rows"], kept.sum())
    frustrated = _frustrated(counted, camp)
    cost = np.abs(counted.weight) if options.weighted else np.ones(len(frustrated))
    expect("their number", summary["frustrated_edges"], frustrated.sum())
    expect("the upper bound", summary["upper"], cost[frustrated].sum(), ROUNDING)

    amount, negatives = walk_cycles(graph, findings.tables["cycles"], counted, cost)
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


def _frustrated(edges: Edges | Rows, camp: np.ndarray) -> np.ndarray:
    return (camp[edges.source] == camp[edges.target]) == (edges.sign < 0)


def _contradictions(rows: Rows, vertices: int) -> int:
    """Count the contradictions as the cells that the matrices of the positive and negative rows share."""
    low, high = np.minimum(rows.source, rows.target), np.maximum(rows.source, rows.target)
    positive, negative = (
        csr_array((np.ones(own.sum()), (low[own], high[own])), (vertices, vertices))
        for own in ((rows.sign > 0) & (low < high), rows.sign < 0)
    )
    return int(positive.multiply(negative).count_nonzero() + negative.trace())
