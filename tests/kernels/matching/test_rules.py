"""Both rules against their restatements, on both devices."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harary_kernels.matching import greedy_matching, rama_matching
from harary_kernels.runtime.device import to_host
from harary_kernels.runtime.sums import exact_sum
from matching_oracles import rama, sequential_greedy

WEIGHTS = st.sampled_from([-2.0, -1.0, -0.0, 0.0, 5e-324, 0.1, 1.0, np.nextafter(1.0, 2).item(), 2.0, 1e300])


@st.composite
def small_graphs(draw):
    vertices = draw(st.integers(1, 40))
    ends = st.tuples(*[st.integers(0, vertices - 1)] * 2)
    pairs = draw(st.lists(ends, unique_by=frozenset, max_size=120))
    return vertices, [(a, b, draw(WEIGHTS)) for a, b in pairs]


def skewed_graph(seed, vertices, weights):
    rng = np.random.default_rng(seed)
    ends = (vertices * rng.random((4 * vertices, 2)) ** 3).astype(int).tolist()
    pairs = {frozenset(pair): pair for pair in ends}.values()
    weight = rng.normal(size=len(pairs)) if weights == "real" else rng.choice([-1.0, 1.0, 1.0], len(pairs))
    return [(a, b, each) for (a, b), each in zip(pairs, weight.tolist(), strict=True)]


def match(rule, device, vertices, edges, parameter):
    table = np.array(edges, float).reshape(-1, 3)
    columns = device.put(table[:, 0], np.int32), device.put(table[:, 1], np.int32), device.put(table[:, 2])
    return to_host(rule(vertices, *columns, parameter)).tolist()


@given(small_graphs(), st.sampled_from([0, 1, 2**63 - 1]))
def test_greedy_equals_sequential_greedy(device, graph, seed):
    assert match(greedy_matching, device, *graph, seed) == sequential_greedy(*graph, seed)


@given(small_graphs(), st.sampled_from([0.0, 0.5, 1.0, 1.5]))
def test_rama_equals_its_restatement(device, graph, mean_factor):
    assert match(rama_matching, device, *graph, mean_factor) == rama(*graph, mean_factor)


@given(small_graphs(), st.sampled_from([greedy_matching, rama_matching]))
def test_only_proper_positive_edges_are_matched(device, graph, rule):
    mate = match(rule, device, *graph, 0)
    allowed = {frozenset((a, b)) for a, b, weight in graph[1] if weight > 0 and a != b}
    for vertex, partner in enumerate(mate):
        assert partner == -1 or (mate[partner] == vertex and frozenset((vertex, partner)) in allowed)


@pytest.mark.parametrize("weights", ["real", "signs"])
@pytest.mark.parametrize("vertices", [31, 33, 257, 3000])
def test_graphs_with_hubs(device, vertices, weights):
    graph = vertices, skewed_graph(vertices, vertices, weights)
    assert match(greedy_matching, device, *graph, 7) == sequential_greedy(*graph, 7)
    assert match(rama_matching, device, *graph, 0.8) == rama(*graph, 0.8)


@pytest.mark.parametrize("vertices", [62, 64, 66, 1001])
@pytest.mark.parametrize("run", [1, 3], ids=["rising", "rising with ties"])
def test_greedy_finishes_a_path_that_outlasts_the_rounds(device, vertices, run):
    path = [(vertex, vertex + 1, 1.0 + vertex // run) for vertex in range(vertices - 1)]
    assert match(greedy_matching, device, vertices, path, 3) == sequential_greedy(vertices, path, 3)


def test_greedy_has_half_of_the_best_weight(device):
    edges = [(a, b, weight) for a, b, weight in skewed_graph(1, 60, "real") if a != b]
    mate = match(greedy_matching, device, 60, edges, 0)
    graph = nx.Graph([(a, b, {"weight": weight}) for a, b, weight in edges])
    best = sum(graph.edges[pair]["weight"] for pair in nx.max_weight_matching(graph))
    assert sum(weight for a, b, weight in edges if mate[a] == b) >= best / 2


@pytest.mark.parametrize(("lone_pairs", "pairs_on_path"), [(0, 10), (4, 7), (8, 3), (9, 2), (30, 2)])
def test_rama_stops_after_ten_rounds_or_when_growth_is_slow(device, lone_pairs, pairs_on_path):
    """A path of equal weights gains one pair a round; the lone pairs all form in the first."""
    path = [(vertex, vertex + 1, 1.0) for vertex in range(39)]
    lone = [(40 + 2 * pair, 41 + 2 * pair, 1.0) for pair in range(lone_pairs)]
    mate = match(rama_matching, device, 100, path + lone, 0.0)
    assert sum(partner != -1 for partner in mate[:40]) == 2 * pairs_on_path


@pytest.mark.parametrize("weight", [0.1, 0.7, 1 / 3, 1.7e308])
def test_equal_weights_are_not_above_their_mean(device, weight):
    edges = [(2 * pair, 2 * pair + 1, weight) for pair in range(7)]
    assert set(match(rama_matching, device, 14, edges, 1.0)) == {-1}
    assert set(match(rama_matching, device, 14, edges, 1e300)) == {-1}


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)))
def test_exact_sum(device, values):
    assert exact_sum(device.put(np.array(values, float))) == sum(abs(Fraction(value)) for value in values)
