"""The refinement kernels against plain Python, and the exact parts that guard an answer."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest

from analyses.isomorphic.cases import ROOK, SHRIKHANDE, cfi
from graphs import random_rows
from harary.algorithms.isomorphism.batch import GraphBatch, distinct_links
from harary.algorithms.isomorphism.components import lay_out
from harary.algorithms.isomorphism.witness import Witness, holds
from harary_kernels.isomorphism import search
from harary_kernels.isomorphism.refinement import (
    LANES,
    ColouredGraph,
    Walks,
    combine,
    refine_colours,
    walk_signatures,
)
from harary_kernels.runtime.device import CPU, to_host


def coloured(rows, vertices, device, directed=False):
    colour = combine(device.xp.zeros(vertices, np.uint64), device.put(np.arange(vertices) % 2))
    source, target, label = (
        device.put(column, np.int32) for column in (rows[:, 0], rows[:, 1], rows[:, 2] < 0)
    )
    return ColouredGraph(colour, source, target, label, directed)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("edges", [0, 1, 255, 257, 513, 30_000])
def test_a_round_splits_colours_as_multisets_of_arcs_do(device, edges, directed):
    vertices = edges // 3 + 2
    rows = random_rows(edges, vertices, edges)
    arcs = [Counter() for _ in range(vertices)]
    for source, target, sign in rows.tolist():
        arcs[source]["loop" if source == target else "out", sign, target % 2] += 1
        if source != target:
            arcs[target]["in" if directed else "out", sign, source % 2] += 1
    expected = [(vertex % 2, frozenset(each.items())) for vertex, each in enumerate(arcs)]
    found = to_host(refine_colours(coloured(rows, vertices, device, directed))).tolist()
    assert len(set(expected)) == len(set(found)) == len(set(zip(expected, found, strict=True)))
    assert found == refine_colours(coloured(rows, vertices, CPU, directed)).tolist()


def plain_walk(components, component, ends):
    def scramble(x):
        x = (x ^ x >> 16) * 0x85EBCA6B % 2**32
        x = (x ^ x >> 13) * 0xC2B2AE35 % 2**32
        return x ^ x >> 16

    first, colour, offsets, heads, weights = (to_host(column).tolist() for column in components)
    vertices = range(first[component], first[component + 1])
    held = [(colour[vertex] + ends.count(index)) % 2**32 for index, vertex in enumerate(vertices)]
    for _ in range(len(vertices).bit_length() + 1):
        flows = (sum(weights[arc] * held[heads[arc]] for arc in range(*offsets[v : v + 2])) for v in vertices)
        held = [scramble((2 * own + flow) % 2**32) for own, flow in zip(held, flows, strict=True)]
    return sum(held) % 2**32


def test_walks_equal_plain_modular_arithmetic(device):
    sizes = np.array([1, 7, 8, 9, 33])
    starts = np.cumsum(sizes) - sizes
    rows = np.concatenate(
        [random_rows(n, n, 2 * n) + np.array([at, at, 0]) for n, at in zip(sizes, starts, strict=True)]
    )
    component = device.put(np.repeat(np.arange(len(sizes)), sizes), np.int32)
    components, _ = lay_out(coloured(rows, sizes.sum(), device, directed=True), component, len(sizes), seed=0)
    walked = np.array([0, 1, 2, 3, 4, 4])
    ends = np.random.default_rng(0).integers(0, sizes[walked, None], (2, len(walked), LANES), np.int32)
    found = walk_signatures(components, Walks(device.put(walked), *map(device.put, ends)))
    expected = [
        [plain_walk(components, component, ends[:, group, lane].tolist()) for lane in range(LANES)]
        for group, component in enumerate(walked)
    ]
    assert to_host(found).tolist() == expected


@pytest.mark.parametrize("largest", [5, 2**30], ids=["packed", "too wide to pack"])
def test_links_are_the_sorted_set_of_rows(device, largest):
    rows = np.random.default_rng(0).choice([0, 1, 2, largest], (200, 3))
    found = distinct_links(*(device.put(column, np.int32) for column in rows.T), directed=True)
    assert np.array_equal(np.array([to_host(column) for column in found]).T, np.unique(rows, axis=0))


@pytest.mark.parametrize(
    ("image", "flipped", "colour", "expected"),
    [
        ([2, 1, 0, 3], None, 0, True),
        ([0, 1, 2, 3], [0, 1, 0, 0], 0, True),
        ([0, 1, 2, 3], None, 0, False),  # signs exchanged
        ([1, 2, 0, 3], None, 0, False),  # an edge lost
        ([2, 1, 0, 0], None, 0, False),  # no bijection
        ([2, 1, 0, 7], None, 0, False),  # outside the model
        ([2, 1, 0, 3], None, 1, False),  # labels differ
    ],
)
def test_the_check_accepts_only_an_isomorphism(device, image, flipped, colour, expected):
    def put(values):
        return device.put(np.array(values), np.int32)

    paths = distinct_links(put([0, 1, 4, 5]), put([1, 2, 5, 6]), put([0, 1, 1, 0]), directed=False)
    batch = GraphBatch(
        device.put(np.array([0, 4, 8])), put([0] * 4 + [1] * 4), put([0] * 7 + [colour]), paths, False
    )
    flips = flipped and put([0] * 4 + flipped).astype(bool)
    assert holds(Witness(put([0, 0]), put([0, 1, 2, 3, *image]), flips), batch) == expected


@pytest.mark.parametrize(("stop", "outcome"), [(0, search.EXHAUSTED), (1, search.STOPPED)])
@pytest.mark.parametrize(
    "pair", [(SHRIKHANDE, ROOK), (cfi(nx.cubical_graph(), 0), cfi(nx.cubical_graph(), 1))]
)
def test_the_search_stops_when_told(pair, stop, outcome):
    source, target = np.array(nx.disjoint_union(*pair).edges, np.int32).T.copy()
    component = np.repeat(np.arange(2, dtype=np.int32), len(pair[0]))
    graph = ColouredGraph(np.zeros(len(component), np.uint64), source, target, np.zeros_like(source), False)
    matches = search.Matches(
        np.array([0]), np.array([1]), np.array([search.STOPPED]), np.arange(len(component))
    )
    search.match_components(lay_out(graph, component, 2, seed=0)[0], matches, np.array([stop]))
    assert matches.outcome.tolist() == [outcome]
