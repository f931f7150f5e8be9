"""The exhaustive sampler, and the figures that Rusnak and Tesic published."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harary
from analyses.balance.samplers.helpers import Trees, run, signed_rows
from harary.core.errors import UsageError

# The paper's worked examples: a square with one diagonal.
FIRST_EXAMPLE = [(0, 1, 1), (0, 2, -1), (0, 3, 1), (1, 2, -1), (2, 3, 1)]
SECOND_EXAMPLE = [(0, 1, 1), (0, 2, -1), (0, 3, 1), (1, 2, 1), (2, 3, 1)]

TRIBES_UNIFORM = [235, 291, 850, 838, 750, 780, 869, 823, 602, 624, 711, 794, 620, 518, 312, 305]
TRIBES_MST = [220, 280, 860, 860, 750, 790, 870, 830, 600, 600, 740, 810, 620, 510, 300, 290]


def test_worked_examples(device):
    first, second = (
        run(rows, device, sampler="exhaustive", majority="larger-side")
        for rows in (FIRST_EXAMPLE, SECOND_EXAMPLE)
    )
    assert (8 * first.nodes["status"].to_numpy()).tolist() == [6.5, 5.5, 3.5, 6.5]
    assert (8 * second.nodes["status"].to_numpy()).tolist() == [6, 7, 6, 7]
    assert (8 * second.nodes["influence"].to_numpy()).tolist() == [5, 5.5, 5, 5.5]
    assert first.summary["trees"] == len(first.trees) == 8


@pytest.mark.parametrize(
    "sampler, thousandths, within", [("uniform", TRIBES_UNIFORM, 10), ("mst", TRIBES_MST, 40)]
)
def test_highland_tribes(device, shared, sampler, thousandths, within):
    path = shared / "data/signed/highland_tribes_edges.csv"
    result = harary.balance(path, sampler=sampler, majority="larger-side", trees=200_000, device=device.name)
    assert np.abs(1000 * result.nodes["status"].to_numpy() - thousandths).max() < within


@settings(max_examples=15)
@given(vertices=st.integers(2, 9), extra=st.integers(0, 4), seed=st.integers(0, 999))
def test_every_tree_comes_exactly_once(device, vertices, extra, seed):
    graph = nx.compose(
        nx.random_labeled_tree(vertices, seed=seed), nx.gnm_random_graph(vertices, extra, seed)
    )
    trees = Trees(signed_rows(graph, seed), device, sampler="exhaustive")
    subsets = combinations(trees.edges, vertices - 1)
    expected = {frozenset(edges) for edges in subsets if nx.is_forest(nx.Graph(edges))}
    assert trees.total == len(expected)
    assert {trees.draw(number)[0] for number in range(trees.total)} == expected


@pytest.mark.parametrize(
    "graph, count",
    [(nx.complete_graph(7), 7**5), (nx.grid_2d_graph(3, 5), 30_305), (nx.cycle_graph(700), 700)],
    ids=["complete", "grid", "cycle"],
)
def test_tree_shares_are_effective_resistances(device, graph, count):
    rows = signed_rows(graph)
    result = run(rows, device, sampler="exhaustive")
    laplacian = nx.laplacian_matrix(nx.Graph(rows[:, :2].tolist()), range(len(graph))).toarray()
    inverse, (a, b) = np.linalg.inv(laplacian + 1.0), rows.T[:2]
    assert len(result.trees) == count
    np.testing.assert_allclose(result.edges["tree_share"], inverse[a, a] + inverse[b, b] - 2 * inverse[a, b])


@pytest.mark.parametrize(
    "graph, count",
    [
        (nx.complete_graph(10), "100,000,000"),
        (nx.complete_graph(14), f"{14**12:,}"),
        (nx.complete_graph(90), r"about 9.4e\+171"),
        (nx.grid_2d_graph(60, 60), r"at least \d.\de\+\d{4}"),
    ],
)
def test_too_many_trees_are_refused_with_their_count(device, graph, count):
    with pytest.raises(UsageError, match=f"has {count} spanning trees, and the limit is 10,000,000"):
        run(signed_rows(graph), device, sampler="exhaustive")
