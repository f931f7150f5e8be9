"""Checks the census with products of sparse matrices, and some edges by their ends' neighbours."""

import math
from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from harary_kernels.runtime.device import to_host
from harary_kernels.runtime.histograms import count_negative

from ...algorithms.arcs import ties_of
from ...algorithms.verification.checks import column, expect
from ...core.analysis import Findings
from ...core.graph import SignedGraph
from .compute import null_problem
from .spec import TriangleOptions
from .triads import TIES, class_of

SAMPLED_EDGES = 200
PATHS_AT_ONCE = 2**24
MOST_FOR_ALL_TRIADS = 60


def verify(graph: SignedGraph, findings: Findings, options: TriangleOptions) -> dict[str, Any]:
    source, target, sign = (
        to_host(each) for each in (graph.edges.source, graph.edges.target, graph.edges.sign)
    )
    found, vertices = _by_negatives(graph.node_count, source, target, sign < 0), graph.node_count
    expect("the triangles by their negative edges", np.array(findings.summary["by_negatives"]), found)
    expect("their total", findings.summary["total"], found.sum())
    signs = sparse.csr_array(
        (np.r_[sign, sign], (np.r_[source, target], np.r_[target, source])), (vertices, vertices)
    )
    sampled = np.unique(np.linspace(0, len(sign) - 1, min(SAMPLED_EDGES, len(sign)), dtype=int))
    products = [_products(signs, source[edge], target[edge]) * sign[edge] for edge in sampled]
    for name, total, least in (
        ("triangles", found.sum(), 1),
        ("unbalanced_triangles", found[1::2].sum(), -1),
    ):
        at_edges = column(findings, "edges", name).astype(np.int64)
        expect(f"the sum of {name}", at_edges.sum(), 3 * total)
        expect(
            f"the {name} of some edges",
            at_edges[sampled],
            np.array([(each <= least).sum() for each in products]),
        )
        twice = sum(np.bincount(end, at_edges, vertices) for end in (source, target))
        expect(f"the {name} of the vertices", 2.0 * column(findings, "nodes", name), twice)
    if options.null:
        last = range(options.null - 1, options.null)
        negative = to_host(null_problem(graph, options).model.draw(options.seed, last))[:, 0] == 1
        if options.null_model == "shuffle":
            expect("the negative edges of a sample", negative.sum(), count_negative(graph.edges.sign))
        reported = [column(findings, "triangles_null", f"with_{count}_negative")[-1] for count in range(4)]
        expect(
            "the triangles of a sample", np.array(reported), _by_negatives(vertices, source, target, negative)
        )
    if options.directed:
        _check_triads(graph, findings)
    return {"method": "the census repeated with sparse products, and some edges by their ends' neighbours"}


def _by_negatives(vertices: int, source: np.ndarray, target: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """With edges that lead up in degree, a triangle is one path of two steps beside an edge."""
    rank = np.argsort(np.argsort(np.bincount(np.r_[source, target], minlength=vertices)))
    low, high = np.minimum(rank[source], rank[target]), np.maximum(rank[source], rank[target])
    by_sign = [
        sparse.csr_array((np.ones(own.sum(), np.int64), (low[own], high[own])), (vertices, vertices))
        for own in (~negative, negative)
    ]
    paths = np.cumsum(np.bincount(low, np.bincount(low, minlength=vertices)[high], vertices))
    bounds, counts = (
        [0, *(np.flatnonzero(np.diff(paths // PATHS_AT_ONCE)) + 1), vertices],
        np.zeros(4, np.int64),
    )
    for rows in map(slice, bounds, bounds[1:]):
        for a, b in np.ndindex(2, 2):
            two_steps = by_sign[a][rows] @ by_sign[b]
            for c in range(2):
                counts[a + b + c] += two_steps.multiply(by_sign[c][rows]).sum()
    return counts


def _products(signs: Any, a: int, b: int) -> np.ndarray:
    """The sign of each path of two steps from `a` to `b`."""
    own, other = (slice(signs.indptr[each], signs.indptr[each + 1]) for each in (a, b))
    _, here, there = np.intersect1d(signs.indices[own], signs.indices[other], return_indices=True)
    return signs.data[own][here] * signs.data[other][there]


def _check_triads(graph: SignedGraph, findings: Findings) -> None:
    table, vertices = findings.tables["triads"], graph.node_count
    counts = dict(
        zip(
            table["type"].to_arrow().to_pylist(), map(int, table["count"].to_arrow().to_pylist()), strict=True
        )
    )
    source, target, sign, _, low, high = map(to_host, ties_of(graph))
    expect(
        "the number of triads", sum(counts.values()) == math.comb(vertices, 3) and min(counts.values()) >= 0
    )
    for letter, arcs in (("P", sign > 0), ("N", sign < 0)):
        held = sum(count * name[-6:].count(letter) for name, count in counts.items())
        expect("the arcs of the triads", held == int(arcs.sum()) * max(vertices - 2, 0))
    closed = sum(count for name, count in counts.items() if "00" not in (name[-6:-4], name[-4:-2], name[-2:]))
    expect("the closed triads", closed, _by_negatives(vertices, low, high, np.zeros(len(low), bool))[0])
    if vertices <= MOST_FOR_ALL_TRIADS:
        letters = np.full((vertices, vertices), "0")
        letters[source, target] = np.where(sign > 0, "P", "N")
        every = Counter(
            class_of("".join(letters[own[a], own[b]] for a, b in TIES))
            for own in combinations(range(vertices), 3)
        )
        expect("the triads", every == Counter(counts))
