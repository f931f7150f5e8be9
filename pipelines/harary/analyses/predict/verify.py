"""Makes the features of some pairs again from sets of neighbours, and the AUC from ranks."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse, stats

from harary_kernels.runtime.device import to_host

from ...algorithms.verification.checks import column, expect, vertices_of
from ...core.analysis import Findings
from ...core.arrays import whole
from ...core.cells import as_text
from ...core.graph import SignedGraph
from .features import known_arcs
from .periods import arcs_among
from .spec import EARLIER, FEATURES, PredictOptions

SAMPLED = 200


def verify(graph: SignedGraph, findings: Findings, options: PredictOptions) -> dict[str, Any]:
    table, probability = findings.tables["predictions"], column(findings, "predictions", "probability")
    expect("the probabilities", (probability >= 0) & (probability <= 1))
    named, size = replace(graph, ids=as_text(graph.ids)), graph.node_count + 1
    ends = [
        vertices_of(named, as_text(whole(table[end].to_arrow())), np.full(len(probability), part)) % size
        for part, end in enumerate(("source", "target"))
    ]
    if options.holdout_after:
        source, target, sign = _check_past(graph, findings, ends)
    else:
        source, target, sign = map(to_host, known_arcs(graph)[:3])
    if options.holdout:
        hidden = np.isin(source.astype(np.int64) * size + target, ends[0] * size + ends[1])
        expect("the hidden signs", column(findings, "predictions", "sign"), sign[hidden])
        reverses = np.isin(target.astype(np.int64) * size + source, ends[0] * size + ends[1])
        expect("the hiding of whole pairs", hidden[reverses])
        source, target, sign = source[~hidden], target[~hidden], sign[~hidden]
    ties = [
        sparse.csr_array(
            (np.ones((sign == each).sum(), bool), (a[sign == each], b[sign == each])), (size, size)
        )
        for a, b in ((source, target), (target, source))
        for each in (1, -1)
    ]
    reported = np.stack([column(findings, "predictions", name) for name in FEATURES], axis=1)
    for row in range(0, len(probability), -(-len(probability) // SAMPLED)):
        expect("the features", reported[row], _features(ties, ends[0][row], ends[1][row]))
    for key, name in (("auc", "probability"), ("baseline_auc", "baseline")):
        if findings.summary.get(key) is None:
            continue
        true = table["sign"].to_arrow().fill_null(0).to_numpy()
        ranks, positive = (
            stats.rankdata(column(findings, "predictions", name)[true != 0]),
            true[true != 0] > 0,
        )
        found = (ranks[positive].mean() - (positive.sum() + 1) / 2) / (~positive).sum()
        expect("the AUC", abs(findings.summary[key] - found) < 1e-9)
    return {"method": "the features of some pairs made again from sets of neighbours, and the AUC from ranks"}


def _check_past(graph: SignedGraph, findings: Findings, ends: list[np.ndarray]) -> list[np.ndarray]:
    """The arcs of the past, once the table is found to hold just those of the future."""
    assert graph.time is not None
    moment = np.datetime64(findings.summary["holdout_after"].removesuffix("Z"))
    is_later = graph.time.astype("datetime64[us]") > moment
    past, future = (list(map(to_host, arcs_among(graph, flags)[:3])) for flags in (~is_later, is_later))
    reported = [*ends, column(findings, "predictions", "sign")]
    for found, expected in zip(reported, future, strict=True):
        expect("the later ties", found, expected)
    signs = sparse.csr_array((past[2], (past[0], past[1])), (graph.node_count,) * 2)
    expect("the earlier signs", column(findings, "predictions", EARLIER), signs[ends[0], ends[1]])
    return past


def _features(ties: list[Any], u: int, v: int) -> np.ndarray:
    of_u, of_v = (
        [set(each.indices[each.indptr[end] : each.indptr[end + 1]].tolist()) for each in ties]
        for end in (u, v)
    )
    if v in of_u[0] | of_u[1]:  # a known tie is hidden in both directions
        of_u, of_v = [each - {v} for each in of_u], [each - {u} for each in of_v]
    reverse = (v in of_u[2]) - (v in of_u[3])
    return np.array([*map(len, of_u + of_v), reverse, *(len(a & b) for a in of_u for b in of_v)])
