"""Recounts the polarity with a sparse matrix, and checks the share and the bound."""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

from harary_kernels.runtime.device import to_host

from ...algorithms.verification.checks import column, expect
from ...core.analysis import Findings
from ...core.graph import SignedGraph
from .spec import PoleOptions

POWER_STEPS = 30


def verify(graph: SignedGraph, findings: Findings, options: PoleOptions) -> dict[str, Any]:
    summary, pole, (a, b, _, sign) = (
        findings.summary,
        column(findings, "nodes", "pole"),
        map(to_host, graph.edges[:4]),
    )
    x, sizes = 1.0 * (pole == 0) - (pole == 1), [int((pole == each).sum()) for each in (0, 1)]
    matrix = sparse.coo_array((1.0 * np.r_[sign, sign], (np.r_[a, b], np.r_[b, a])), (len(x), len(x))).tocsr()
    expect("the poles' sizes", summary["sizes"] == sizes and sizes[0] >= sizes[1])
    expect("the smaller pole's share", sizes[1] >= Fraction(str(options.min_share)) * sum(sizes))
    expect("the polarity", summary["polarity"], x @ (matrix @ x) / max(sum(sizes), 1), 1e-12)
    for _ in range(POWER_STEPS if summary["upper"] is not None and x.any() else 0):
        product = matrix @ x
        expect("the upper bound", x @ product <= summary["upper"] * (x @ x) * (1 + 1e-9))
        x = (product + summary["upper"] * x) / np.linalg.norm(x)
    return {"method": "the polarity recounted with a sparse matrix, and the bound tried against power steps"}
