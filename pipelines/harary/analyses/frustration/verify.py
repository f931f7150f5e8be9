"""Checks both bounds from the tables alone: the camps are recounted, and the cycles are walked."""

import math
from typing import Any

import numpy as np

from ...algorithms.verification.checks import column, covered, expect
from ...algorithms.verification.cycles import walk_cycles
from ...core.analysis import Findings
from ...core.graph import SignedGraph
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
