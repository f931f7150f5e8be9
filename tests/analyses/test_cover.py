"""`balanced-subgraph` against the friends that a vertex cover of the negative edges leaves."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

import harary
from graphs import make_graph, random_rows
from groups import left_by_cover
from harary.analyses.balanced_subgraph import search
from harary_kernels.graph.csr import build_csr
from harary_kernels.groups.subgraph.covering import greedy_cover
from time_limits import grid

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def with_hubs(random):
    chance = np.arange(1, 801) ** -0.8
    return random.choice(800, (5000, 2), p=chance / chance.sum())


SHAPES = {
    "grid": lambda random: np.column_stack(grid(5000)),
    "regions": lambda random: KDTree(random.random((1500, 2))).query_pairs(0.045, output_type="ndarray"),
    "dense": lambda random: np.column_stack(np.triu_indices(100, 1)),
    "hubs": with_hubs,
}


def kept(graph, device, **options):
    return harary.balanced_subgraph(graph, device=device.name, verify=True, **options).summary["nodes"]


@pytest.mark.parametrize("negative", [0.01, 0.05, 0.2, 0.4])
@pytest.mark.parametrize("shape", SHAPES)
def test_it_never_loses_to_the_cover(device, monkeypatch, shape, negative):
    monkeypatch.setattr(search, "MOST_ROUNDS", 0)
    monkeypatch.setattr(search, "copies_for", lambda csr: 2)  # as a large graph gets
    for seed in range(2):
        random = np.random.default_rng(seed)
        ends = SHAPES[shape](random)
        graph = make_graph(np.c_[ends, np.where(random.random(len(ends)) < negative, -1, 1)])
        assert min(kept(graph, device, seed=seed), kept(graph, device, time_limit=1e-9)) >= left_by_cover(
            graph
        )


@given(st.integers(0, 999), st.sampled_from([8, 30, 100]), st.sampled_from([0.05, 0.3, 1]))
def test_nor_without_time_among_trees_and_many_components(device, seed, rows, negative):
    graph = make_graph(random_rows(seed, 30, rows, negative), 30)
    assert kept(graph, device, time_limit=1e-9) >= left_by_cover(graph)


@given(st.integers(0, 999), st.sampled_from([0, 3, 40, 200]))
def test_the_cover_takes_the_first_vertex_with_the_most_uncovered_edges(device, seed, edges):
    ends = np.random.default_rng(seed).permutation(np.column_stack(np.triu_indices(25, 1)))[:edges]
    found = greedy_cover(build_csr(25, *(device.put(end, np.int32) for end in ends.T)))
    taken = []
    while len(ends):
        taken.append(np.bincount(ends.ravel()).argmax())
        ends = ends[(ends != taken[-1]).all(axis=1)]
    assert np.flatnonzero(found).tolist() == sorted(taken)
