"""Checks a matching against its rule with whole-array operations, and no handshake kernel."""

from fractions import Fraction
from typing import Any

import numpy as np

from harary_kernels.matching import RAMA_GROWTH_DIVISOR, RAMA_ROUNDS
from harary_kernels.runtime.sums import exact_sum

from ...algorithms.verification.checks import column, covered, expect, vertices_of
from ...core.analysis import Findings
from ...core.arrays import NO_VALUE
from ...core.graph import Edges, SignedGraph
from .spec import MatchOptions

ROUNDING = 1e-9


def verify(graph: SignedGraph, findings: Findings, options: MatchOptions) -> dict[str, Any]:
    vertices, inside, edges = covered(graph, options.components)
    matched, vertex = column(findings, "edges", "matched", inside)[inside] == 1, np.arange(graph.node_count)
    a, b, weight = edges.source[matched], edges.target[matched], edges.weight[matched]
    expect("the edges at a vertex", np.bincount(np.r_[a, b]) <= 1)
    expect("the number of pairs", findings.summary["pairs"], len(a))
    expect("their weight", findings.summary["weight"], weight.sum(), ROUNDING)

    mate, nodes = np.full(graph.node_count, NO_VALUE), findings.tables["nodes"]
    mate[a], mate[b] = b, a
    other_part = None if graph.part is None else 1 - graph.part
    expect("the mates", vertices_of(graph, nodes["mate"].to_arrow(), other_part), mate)
    part = None if graph.part is None else column(findings, "nodes", "contracted_to_part")
    smaller = np.where(vertices, np.where(mate == NO_VALUE, vertex, np.minimum(mate, vertex)), NO_VALUE)
    expect("contracted_to", vertices_of(graph, nodes["contracted_to"].to_arrow(), part), smaller)

    if options.rule == "rama":
        expect("RAMA's pairs", mate, _rama_by_sorting(graph.node_count, edges, options.mean_factor))
        return {"method": "RAMA's rounds played again by sorting"}
    held = np.zeros(graph.node_count)
    held[a] = held[b] = weight
    expect("the weights of the pairs", weight > 0)
    expect("the order of the edges", edges.weight <= np.maximum(held[edges.source], held[edges.target]))
    return {"method": "every edge left out meets a pair that is at least as heavy"}


def _rama_by_sorting(vertices: int, edges: Edges, mean_factor: float) -> np.ndarray:
    counted, mate = edges.weight[edges.weight >= 0], np.full(vertices, NO_VALUE)
    mean = exact_sum(counted) / max(len(counted), 1)
    heavy = edges.weight > float(min(Fraction(mean_factor) * mean, Fraction(counted.max(initial=0))))
    a, b = edges.source[heavy], edges.target[heavy]
    arcs = np.array([np.r_[a, b], np.r_[b, a]])
    arcs = arcs[:, np.lexsort((arcs[1], -np.tile(edges.weight[heavy], 2), arcs[0]))]
    for _ in range(RAMA_ROUNDS):
        arcs, earlier = arcs[:, (mate[arcs] == NO_VALUE).all(axis=0)], np.count_nonzero(mate != NO_VALUE)
        choosing, first = np.unique(arcs[0], return_index=True)
        choice = np.full(vertices, NO_VALUE)
        choice[choosing] = arcs[1, first]
        mutual = choosing[choice[choice[choosing]] == choosing]
        mate[mutual] = choice[mutual]
        if len(mutual) * RAMA_GROWTH_DIVISOR <= earlier:
            break
    return mate
