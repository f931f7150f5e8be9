"""Checks the clusters with sparse matrix products: their counts, and that no single step improves them."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu

from harary_kernels.clustering import WEIGHT_BITS

from ...algorithms.verification.checks import column, covered, expect, smallest_member
from ...algorithms.verification.cycles import walk_cycles
from ...algorithms.verification.libraries import SciPy
from ...core.analysis import Findings
from ...core.graph import SignedGraph
from .given import read_given
from .spec import ClusteringOptions
from .weights import costs

ROUNDING = 1e-9


def verify(graph: SignedGraph, findings: Findings, options: ClusteringOptions) -> dict[str, Any]:
    vertices, inside, edges = covered(graph, options.components)
    summary, weight = findings.summary, edges.weight if options.weighted else edges.sign.astype(float)
    weighted = bool((np.abs(weight) != 1).any())
    cluster = column(findings, "nodes", "cluster", vertices)
    ends = cluster[edges.source], cluster[edges.target]
    together, positive = ends[0] == ends[1], edges.sign > 0
    disagrees = together != positive
    expect("the disagreeing edges", column(findings, "edges", "disagrees", inside)[inside], disagrees)
    expect("their number", summary["disagreeing_edges"], disagrees.sum())
    expect("their weight", summary["disagreements"], np.abs(weight[disagrees]).sum(), ROUNDING)

    sizes = np.bincount(cluster[vertices])
    expect("the number of clusters", summary["clusters"], len(sizes))
    expect("their sizes", column(findings, "clusters", "size"), sizes)
    for sign, signed in (("positive", positive), ("negative", ~positive)):
        within = np.bincount(ends[0][signed & together], minlength=len(sizes))
        between = np.bincount(np.concatenate([end[signed & ~together] for end in ends]), minlength=len(sizes))
        expect(f"{sign}_inside", column(findings, "clusters", f"{sign}_inside"), within)
        expect(f"{sign}_outside", column(findings, "clusters", f"{sign}_outside"), between)
    if "criterion" in summary:
        cost = np.abs(weight) * np.where(positive, 1 - options.alpha, options.alpha)
        expect("the criterion", summary["criterion"], cost[disagrees].sum(), ROUNDING)
    if options.lower_bound:
        cost = np.abs(weight if options.alpha == 0.5 else costs(weight, options))
        amount, negatives = walk_cycles(graph, findings.tables["cluster_cycles"], edges, cost)
        expect("the signs of the cycles", negatives, 1)
        counts = not weighted and options.alpha == 0.5
        expect("the lower bound", summary["lower"], math.ceil(amount) if counts else amount)
    if options.clusters:
        expect("the number of blocks", np.count_nonzero(sizes), options.clusters)
        return {"method": "the blocks, the disagreements and the table of clusters recounted"}
    covers = np.flatnonzero(vertices)
    init, *links = read_given(graph, options, covers)
    must, cannot = (np.zeros((2, 0), np.int32) if each is None else covers[np.array(each)] for each in links)
    expect("the must-link pairs", cluster[must[0]], cluster[must[1]])
    expect("the cannot-link pairs", cluster[cannot[0]] != cluster[cannot[1]])
    bonds = np.hstack([must, np.array(edges[:2])[:, together & positive]])
    friends = SciPy().components(graph.node_count, *bonds.astype(np.int32))
    expect(
        "the clusters' connectedness", smallest_member(cluster[vertices]), smallest_member(friends[vertices])
    )

    cost = weight if options.alpha == 0.5 else costs(weight, options)
    if init is not None:
        start = np.zeros(graph.node_count, np.int32)
        start[covers] = init
        if (start[must[0]] == start[must[1]]).all() and (start[cannot[0]] != start[cannot[1]]).all():
            change = np.r_[cost[~together], -cost[start[edges.source] != start[edges.target]]]
            expect("the gain over the start", math.fsum(change) <= 0)
    if summary["time_limit_reached"] or options.effort == "fast":
        return {"method": "the disagreements and the table of clusters recounted"}
    if len(weight):
        unit = SciPy().components(graph.node_count, *must.astype(np.int32))
        label = np.full(graph.node_count, len(sizes))
        label[unit[vertices]] = cluster[vertices]
        is_rounded = weighted or options.alpha != 0.5
        _check_local_optimum(label, unit[np.array(edges[:2])], cost, unit[cannot], is_rounded)
    return {"method": "the disagreements recounted, and no move of a vertex or merger of two clusters gains"}


def _check_local_optimum(
    cluster: np.ndarray, ends: np.ndarray, weight: np.ndarray, apart: np.ndarray, is_rounded: bool
) -> None:
    """The search rounds each weight, by at most `slack`. No step may join a pair that is to be `apart`."""
    vertex, total, between = np.arange(len(cluster)), np.abs(weight).sum(), ends[0] != ends[1]
    slack = is_rounded * total * 2.0 ** (3 - WEIGHT_BITS) * (1 + 2 * apart.shape[1])
    ends, weight = (
        np.hstack([ends[:, between], apart]),
        np.r_[weight[between], np.full(apart.shape[1], -total)],
    )
    tails, heads = np.hstack([ends, ends[::-1]])
    member = csr_array((np.ones(len(cluster)), (vertex, cluster)))
    pull = csr_array((np.tile(weight - slack, 2), (tails, heads)), (len(vertex), len(vertex))) @ member
    gain = pull.max(axis=1).toarray().clip(0) - pull.multiply(member).sum(axis=1)
    expect("the gain of moving one vertex", gain <= 2 * slack * np.bincount(tails, minlength=len(vertex)))
    expect("the gain of merging two clusters", triu(member.T @ pull, 1).data <= 0)
