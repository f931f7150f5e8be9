"""The census, the triads and walk balance against brute force and signnet."""

import csv
import math
from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm

import harary
from graphs import analyse, make_graph, random_rows
from harary.analyses.triangles import walks
from harary_kernels.runtime.device import GPU, to_host
from harary_kernels.triangles import orient, take_census

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
ROWS = st.builds(
    random_rows, st.integers(0, 999), st.sampled_from([2, 5, 14, 45]), st.sampled_from([1, 9, 60, 900])
)
TIES = [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)]


def signs_of(graph):
    source, target, _, sign = map(to_host, graph.edges[:4])
    matrix = np.zeros((graph.node_count, graph.node_count))
    matrix[source, target] = matrix[target, source] = sign
    return matrix, source, target


@given(ROWS)
def test_the_census_is_that_of_dense_products(device, rows):
    result = analyse("triangles", graph := make_graph(rows, device=device))
    signs, source, target = signs_of(graph)
    every, signed = (each @ each * each for each in (abs(signs), signs))
    for name, counts in (("triangles", every), ("unbalanced_triangles", (every - signed) / 2)):
        assert result.edges[name].to_pylist() == counts[source, target].tolist()
        assert result.nodes[name].to_pylist() == (counts.sum(axis=1) / 2).tolist()
    closed = [[signs[pair] for pair in combinations(each, 2)] for each in combinations(range(len(signs)), 3)]
    found = Counter(each.count(-1) for each in closed if all(each))
    assert result.summary["by_negatives"] == [found[count] for count in range(4)]
    assert result.summary["walk_balance"] == pytest.approx(np.trace(expm(signs)) / np.trace(expm(abs(signs))))


@given(ROWS.filter(lambda rows: rows[:, :2].max() < 20), st.sampled_from(["first", "last"]))
def test_triads_fall_into_their_classes(device, rows, duplicates):
    result = harary.triangles(
        rows.tolist(), directed=True, duplicates=duplicates, format="edges", device=device.name, verify=True
    )
    arcs = {(a, b): "PN"[sign < 0] for a, b, sign in rows.tolist()[:: -1 if duplicates == "first" else 1]}
    names = {name[-6:]: name for name in result.triads["type"].to_pylist()}
    expected = Counter()
    for triad in combinations(np.unique(rows[:, :2]).tolist(), 3):
        spellings = {"".join(arcs.get((own[a], own[b]), "0") for a, b in TIES) for own in permutations(triad)}
        (letters,) = spellings & names.keys()
        expected[names[letters]] += 1
    assert (
        len(names) == 138
        and Counter({row["type"]: row["count"] for row in result.triads.to_pylist()}) == expected
    )


def test_more_empty_triads_than_64_bits_hold():
    triads = harary.triangles(make_graph([(0, 1, 1)], vertices=4_000_000), directed=True).triads
    assert triads["count"][0].as_py() == math.comb(4_000_000, 3) - 3_999_998 > 2**63


def test_walk_balance_is_null_with_its_reason_past_the_limit(monkeypatch):
    monkeypatch.setattr(walks, "MAX_VERTICES", 5)
    summary = harary.triangles([(at, at + 1, 1) for at in range(6)]).summary
    assert summary["walk_balance"] is None and "7 vertices; the limit is 5" in summary["walk_balance_reason"]
    assert summary["balanced_share"] is None


def test_a_hub_of_a_million_neighbours(device):
    rim = np.arange(1, 10**6 + 1)
    rows = np.r_[np.c_[0 * rim, rim, -np.ones_like(rim)], np.c_[rim, np.roll(rim, 1), np.ones_like(rim)]]
    result = harary.triangles(make_graph(rows, device=device), device=device.name, null=2)
    assert (
        result.summary["by_negatives"] == [0, 0, 10**6, 0] and result.nodes["triangles"][0].as_py() == 10**6
    )


@pytest.mark.gpu
def test_a_clique_of_5000_overflows_nothing():
    low, high = (GPU.put(each, np.int32) for each in np.triu_indices(5000, 1))
    census = take_census(
        orient(GPU.xp.full(5000, 4999, np.int32), low, high, GPU.xp.full(len(low), -1, np.int8))
    )
    assert census.by_negatives == [0, 0, 0, math.comb(5000, 3)]
    assert (to_host(census.at_edges) == 4998).all() and (
        to_host(census.at_vertices) == math.comb(4999, 2)
    ).all()


@pytest.mark.parametrize(
    "name, counts, walk", [("tribes", [19, 2, 40, 7], 0.357576), ("avatar", [1373, 230, 1088, 66], 0.262343)]
)
def test_signnets_graphs(shared, device, name, counts, walk):
    summary = harary.triangles(
        shared / "expected" / "signnet" / f"{name}_edges.csv", device=device.name
    ).summary
    assert (summary["by_negatives"], round(summary["walk_balance"], 6)) == (counts, walk)


def test_sampsons_triads(shared, device):
    file = shared / "data" / "signed" / "moreno_sampson_sampson.txt"
    found = harary.triangles(file, directed=True, zeros="drop", device=device.name).triads.to_pylist()
    with (shared / "expected" / "signnet" / "sampson_triads.csv").open() as expected:
        assert {row["type"]: str(row["count"]) for row in found} == {
            row["type"]: row["count"] for row in csv.DictReader(expected)
        }
