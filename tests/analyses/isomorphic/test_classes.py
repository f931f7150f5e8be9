"""Classes against published counts, with each stage of the method left to work alone."""

import itertools

import networkx as nx
import numpy as np
import pytest

from analyses.isomorphic.cases import ROOK, SHRIKHANDE, compare, from_networkx, relabelled, sort_out, vf2
from graphs import make_graph
from harary.algorithms.isomorphism import classification, colouring, searching, walking
from harary.core.errors import RunError


@pytest.fixture(scope="module")
def atlas():
    """Read and Wilson's list of all graphs on one to seven vertices."""
    return [from_networkx(graph) for graph in nx.graph_atlas_g()[1:]]


@pytest.fixture
def search_alone(monkeypatch):
    """No colour refinement and no walks, so that all components go to the search as one group."""
    monkeypatch.setattr(colouring, "refine", lambda graph, owner, _: (graph.colour, owner < 0))
    monkeypatch.setattr(searching, "refine_by_walks", lambda components, *_: components)


def assert_each_pairs_with_its_copy(graphs, device):
    result = sort_out(graphs + [relabelled(graph, seed) for seed, graph in enumerate(graphs)], device)
    assert result.classes["class"].to_pylist() == 2 * list(range(len(graphs)))
    assert result.summary == {
        "graphs": 2 * len(graphs),
        "classes": len(graphs),
        "largest_class": 2,
        "undecided": 0,
    }


def test_all_small_graphs_differ_and_match_their_copies(device, atlas):
    assert_each_pairs_with_its_copy(atlas, device)


def test_the_search_alone_sorts_all_small_graphs(atlas, search_alone):
    assert_each_pairs_with_its_copy(atlas[:208], atlas[0].device)


def test_the_search_alone_agrees_with_vf2_on_regular_signed_digraphs(search_alone):
    rng = np.random.default_rng(0)
    graphs = [
        make_graph([(v, w, sign) for sign in (1, -1) for v, w in enumerate(rng.permutation(4))])
        for _ in range(60)
    ]
    found = sort_out(graphs, directed=True).classes["class"].to_pylist()
    for (a, class_a), (b, class_b) in itertools.combinations(zip(graphs, found, strict=True), 2):
        assert (class_a == class_b) == vf2(a, b, directed=True)


@pytest.mark.parametrize(
    ("kind", "expected_passes"),
    [("FROM_VERTICES", 1), ("FROM_EDGES", 1), ("FROM_PAIRS", 2), (None, searching.MATCHING_PASSES + 1)],
)
def test_each_kind_of_walk_spares_comparing_all_pairs(device, monkeypatch, kind, expected_passes):
    passes, match_groups = [], searching.Searcher._match_groups
    for other in {"FROM_VERTICES", "FROM_EDGES", "FROM_PAIRS"} - {kind}:
        monkeypatch.setattr(searching, other, walking.Starts(lambda vertices, edges: 0 * vertices, None))
    monkeypatch.setattr(searching.Searcher, "_match_groups", lambda *args: passes.append(match_groups(*args)))
    graphs = [from_networkx(nx.random_regular_graph(3, 30, seed)) for seed in range(20)]
    assert_each_pairs_with_its_copy(graphs, device)
    assert len(passes) == expected_passes


def signings(graph):
    """One signing of each switching class: those in which a spanning tree is positive."""
    tree = nx.minimum_spanning_tree(graph)
    choices = [(1,) if tree.has_edge(*edge) else (1, -1) for edge in graph.edges]
    return [from_networkx(graph, signs) for signs in itertools.product(*choices)]


@pytest.mark.parametrize(
    ("graph", "count"),
    [
        (nx.petersen_graph(), 6),
        (nx.complete_graph(4), 3),
        (nx.complete_graph(5), 7),
        (nx.complete_graph(6), 16),
    ],
)
def test_published_counts_of_switching_classes(device, graph, count):
    graphs = [relabelled(each, seed, switched=True) for seed, each in enumerate(signings(graph))]
    assert sort_out(graphs, device, switching=True).summary["classes"] == count


def test_graphs_that_time_leaves_open_have_no_class(device):
    graphs = [from_networkx(each) for each in (SHRIKHANDE, nx.path_graph(3), ROOK, nx.empty_graph(1))]
    result = sort_out(graphs, device, time_limit=1e-9)
    assert result.classes["class"].to_pylist() == [None, 0, None, 1]
    assert (result.exit_code, result.summary["undecided"]) == (3, 2)


def collide(monkeypatch, attempts):
    """In the first `attempts`, leave names a single bit."""
    colour_vertices = classification.colour_vertices

    def colour_weakly(graph, owner, owners, searcher):
        found = colour_vertices(graph, owner, owners, searcher)
        return found._replace(colour=found.colour & 1) if searcher.seed < attempts else found

    monkeypatch.setattr(classification, "colour_vertices", colour_weakly)


def test_colliding_hashes_cost_only_time(device, atlas, monkeypatch):
    collide(monkeypatch, attempts=2)
    assert_each_pairs_with_its_copy(atlas[:208], device)


def test_a_mapping_that_fails_its_check_is_never_reported(monkeypatch):
    collide(monkeypatch, attempts=classification.ATTEMPTS)
    graph = from_networkx(nx.random_labeled_tree(30, seed=0))
    with pytest.raises(RunError, match="failed its check"):
        compare(graph, relabelled(graph))
