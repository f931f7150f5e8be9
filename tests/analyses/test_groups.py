"""Poles, balanced subgraphs and blocks against brute force, planted groups and the published records."""

from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import harary
from graphs import make_graph, random_rows

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
SMALL = st.builds(
    random_rows,
    st.integers(0, 999),
    st.sampled_from([3, 6, 8]),
    st.sampled_from([2, 9, 40]),
    st.sampled_from([0, 0.3, 0.8]),
)


def states_of(graph, values):
    """Every state, and each one's values at the ends of the edges."""
    states = np.array(list(product(values, repeat=graph.node_count)))
    return states, states[:, graph.edges.source], states[:, graph.edges.target]


@settings(max_examples=30)
@given(SMALL, st.sampled_from([0, 0.1, 0.34, 0.5]))
@example(random_rows(0, 8, 40, 0), 0.34)
def test_poles_match_brute_force(device, rows, share):
    graph = make_graph(rows)
    states, a, b = states_of(graph, [-1, 0, 1])
    plus, minus, share = (states > 0).sum(axis=1), (states < 0).sum(axis=1), Fraction(str(share))
    allowed = np.minimum(plus, minus) * share.denominator >= (plus + minus) * share.numerator
    best = (2 * (a * b * graph.edges.sign).sum(axis=1) / np.maximum(plus + minus, 1))[allowed].max()
    summary = harary.poles(graph, min_share=float(share), device=device.name, verify=True).summary
    assert summary["polarity"] == pytest.approx(best) and best <= summary["upper"]


@settings(max_examples=30)
@given(SMALL)
def test_the_subgraph_matches_brute_force(device, rows):
    graph = make_graph(rows)
    states, a, b = states_of(graph, [-1, 0, 1])
    network, kept = (
        graph.to_networkx(),
        np.unique(states[(a * b * graph.edges.sign >= 0).all(axis=1)] != 0, axis=0)[1:],
    )
    best = max(
        each.sum() for each in kept if nx.is_connected(network.subgraph(np.flatnonzero(each).tolist()))
    )
    assert harary.balanced_subgraph(graph, device=device.name, verify=True).summary["nodes"] == best


@settings(max_examples=30)
@given(SMALL, st.sampled_from([None, 1, 2, 3, 4]), st.sampled_from([0, 0.2, 0.5, 1]), st.booleans())
def test_blocks_match_brute_force(device, rows, count, alpha, weighted):
    graph = make_graph(rows * np.c_[np.ones((len(rows), 2)), np.arange(len(rows)) % 3 + 0.5])
    options = {"clusters": count, "alpha": alpha, "weighted": weighted, "device": device.name, "verify": True}
    if (count or 0) > graph.node_count:
        with pytest.raises(harary.InputError, match="too few"):
            harary.cluster(graph, **options)
        return
    summary, positive = harary.cluster(graph, **options).summary, graph.edges.sign > 0
    if count:
        states, a, b = states_of(graph, range(count))
        cost = np.where(positive, 1 - alpha, alpha) * (abs(graph.edges.weight) if weighted else 1)
        are_full = np.all([(states == block).any(axis=1) for block in range(count)], axis=0)
        assert summary["clusters"] == count
        assert summary["criterion"] == pytest.approx(
            (((a == b) != positive) * cost).sum(axis=1)[are_full].min()
        )


def planted(seed=0):
    """Two groups of 60 and 40 with dense, clean ties, among 1,500 vertices with sparse, random ones."""
    random, side = np.random.default_rng(seed), np.repeat([1, -1], [60, 40])
    a, b = np.nonzero(np.triu(random.random((100, 100)) < 0.4, 1))
    return make_graph(np.r_[np.c_[a, b, side[a] * side[b]], random_rows(seed, 1500, 4000, negative=0.5)])


def test_planted_poles_are_found_alike_on_both_devices(device):
    result = harary.poles(planted(), device=device.name, verify=True)
    assert (
        result.nodes["pole"].to_pylist() == [0] * 60 + [1] * 40 + [None] * 1400 and result.summary["opposed"]
    )
    assert result.summary == harary.poles(planted(), device="cpu").summary


def test_a_planted_balanced_subgraph_and_planted_blocks(device):
    random = np.random.default_rng(1)
    side, rows = random.choice([-1, 1], 330), random_rows(1, 330, 3000, negative=0.5)
    rows[:, 2] = np.where(rows[:, :2].max(axis=1) < 300, side[rows[:, 0]] * side[rows[:, 1]], rows[:, 2])
    camps = harary.balanced_subgraph(make_graph(rows), device=device.name, verify=True).nodes["balanced_camp"]
    assert camps.is_valid().to_pylist() == [True] * 300 + [False] * 30

    made = harary.generate(nodes=300, factions=4, between=0.5, noise=0.03, skew=0)
    blocks = harary.cluster(made.edges, clusters=4, device=device.name).nodes["cluster"]
    assert len(set(zip(blocks.to_pylist(), made.truth["faction"].to_pylist(), strict=True))) == 4


@pytest.mark.gpu
@pytest.mark.parametrize(
    "name, options", [("balanced_subgraph", {}), ("cluster", {"clusters": 3}), ("poles", {})]
)
def test_both_devices_find_the_same_in_a_graph_with_hubs(name, options):
    edges = harary.generate(nodes=400, edges=1500, noise=0.3, skew=0.8).edges
    assert (
        getattr(harary, name)(edges, device="gpu", **options).nodes
        == getattr(harary, name)(edges, device="cpu", **options).nodes
    )


def test_a_friendly_clique_is_no_conflict():
    clique = [(a, b, 1) for a in range(12) for b in range(a)]
    assert harary.poles(clique, min_share=0).summary["sizes"] == [12, 0]
    assert "no real opposition" in harary.poles([*clique, (0, 12, -1), (12, 13, 1)]).headline


@pytest.mark.parametrize(
    "name, options", [("poles", {}), ("balanced_subgraph", {}), ("cluster", {"clusters": 3})]
)
def test_a_search_without_time_gives_a_valid_answer_and_says_so(name, options):
    result = getattr(harary, name)(planted(), time_limit=1e-9, verify=True, **options)
    assert result.summary["time_limit_reached"] and "cut the search short" in result.headline


def test_the_tribes_in_blocks(shared, device):
    file = shared / "data" / "signed" / "highland_tribes_edges.csv"
    found = [
        harary.cluster(file, clusters=count, device=device.name).summary["disagreements"]
        for count in (2, 3, 4, 5)
    ]
    assert found == [7, 2, 4, 5]


@pytest.mark.parametrize(
    "file, polarity, nodes",
    [("soc-sign-bitcoinotc.csv.gz", 30.565, 5002), ("wikielections.txt.gz", 72.793, 4400)],
)
def test_the_published_records(shared, device, file, polarity, nodes):
    graph = harary.read(shared / "data" / "signed" / file, duplicates="negative", device=device.name)
    assert round(harary.poles(graph, min_share=0).summary["polarity"], 3) >= polarity
    assert harary.balanced_subgraph(graph, verify=True).summary["nodes"] >= nodes
