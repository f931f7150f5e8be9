"""Checks every edge of the subgraph against the camps, and with SciPy that it is connected."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.verification.checks import column, expect
from ...algorithms.verification.libraries import SciPy
from ...core.analysis import Findings
from ...core.arrays import NO_VALUE
from ...core.graph import SignedGraph
from .spec import SubgraphOptions


def verify(graph: SignedGraph, findings: Findings, options: SubgraphOptions) -> dict[str, Any]:
    camp, (a, b, _, sign) = column(findings, "nodes", "balanced_camp"), map(to_host, graph.edges[:4])
    kept, summary = camp != NO_VALUE, findings.summary
    inside = kept[a] & kept[b]
    expect("the signs of the subgraph's edges", (camp[a] == camp[b])[inside], sign[inside] > 0)
    expect("its size", [summary["nodes"], summary["edges"]] == [kept.sum(), inside.sum()])
    expect("its camps", summary["sizes"] == np.bincount(camp[kept], minlength=2).tolist())
    expect("its components", len(np.unique(SciPy().components(graph.node_count, a, b, inside)[kept])), 1)
    return {
        "method": "every edge of the subgraph checked against the camps, and its connection found with SciPy"
    }
