"""Puts each centrality into the equation that defines it, with sums over the edges and no solver."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.verification.checks import column, expect
from ...core.analysis import Findings
from ...core.graph import SignedGraph
from .spec import CentralityOptions

SLACK = 1e-7
POWER_STEPS = 30


def verify(graph: SignedGraph, findings: Findings, options: CentralityOptions) -> dict[str, Any]:
    vertices, (a, b, _, sign) = graph.node_count, map(to_host, graph.edges[:4])

    def times(values: np.ndarray, x: np.ndarray) -> np.ndarray:
        return np.bincount(a, values * x[b], vertices) + np.bincount(b, values * x[a], vertices)

    if findings.summary["converged"]:
        index = column(findings, "nodes", "pn_index")
        expect(
            "the PN index",
            abs(index - times(1.5 * sign - 0.5, index) / max(2 * vertices - 2, 1) - 1) <= SLACK,
        )
    if (value := findings.summary["eigenvalue"]) is not None:
        vector, other = (
            column(findings, "nodes", "eigenvector"),
            np.random.default_rng(0).normal(size=vertices),
        )
        expect(
            "the eigenvector",
            np.linalg.norm(times(sign, vector) - value * vector)
            <= SLACK * abs(value) * np.linalg.norm(vector),
        )
        expect("its scale", abs(vector).max(), 1.0, SLACK)
        for _ in range(POWER_STEPS):
            other = times(sign, other / (np.linalg.norm(other) or 1))
        expect("the largest eigenvalue", np.linalg.norm(other) <= abs(value) * (1 + SLACK))
    _check_rows(graph, findings)
    return {
        "method": "each centrality put into its defining equation, and the eigenvalue bounded by power steps"
    }


def _check_rows(graph: SignedGraph, findings: Findings) -> None:
    kept, vertices = to_host(graph.ratings.sign) != 0, graph.node_count
    source, target, weight, sign = (to_host(each)[kept] for each in graph.ratings)
    for way, end in (("in", target), ("out", source)):
        for name, own in (("positive", sign > 0), ("negative", sign < 0)):
            expect(
                f"{name}_{way}", column(findings, "nodes", f"{name}_{way}"), np.bincount(end, own, vertices)
            )
    given, received = (np.bincount(end, minlength=vertices) for end in (source, target))
    fairness, goodness = (
        column(findings, "nodes", "fairness", given > 0),
        column(findings, "nodes", "goodness"),
    )
    rating = weight / (abs(weight).max(initial=0) or 1)
    for name, end, counts, terms in (
        ("goodness", target, received, fairness[source] * rating - goodness[target]),
        ("fairness", source, given, 1 - abs(rating - goodness[target]) / 2 - fairness[source]),
    ):
        expect(name, abs(np.bincount(end, terms, vertices)) <= SLACK * counts)
