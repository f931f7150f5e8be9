"""Each tree is what its sampler says it is, and depends on nothing but the seed and its number."""

import networkx as nx
import numpy as np
import pytest

from analyses.balance.samplers.helpers import Trees, run, same_tables, signed_rows
from harary.analyses.balance.spec import RANDOM_SAMPLERS
from harary.core.errors import UsageError
from harary_kernels.runtime.device import CPU, GPU
from harary_kernels.runtime.hashing import draw

SHAPES = {
    "edge": nx.path_graph(2),
    "grid": nx.grid_2d_graph(7, 9),
    "cliques on a path": nx.barbell_graph(6, 40),
    "hubs around one window": nx.complete_multipartite_graph(1, 2, 31),
    "hubs of many windows": nx.complete_bipartite_graph(3, 131),
    "blocks and pendant trees": nx.compose(
        nx.random_labeled_tree(90, seed=1), nx.gnm_random_graph(90, 12, 1)
    ),
}


@pytest.mark.parametrize("sampler", RANDOM_SAMPLERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_tree_spans_the_graph_and_gives_its_state(device, sampler, shape):
    trees = Trees(signed_rows(SHAPES[shape]), device, sampler=sampler, seed=5)
    for number in (0, 1, 999_999_999):
        edges, row, counts = trees.draw(number)
        tree = nx.Graph(list(edges))
        assert nx.is_tree(tree) and len(tree) == len(trees.graph)
        paths = nx.shortest_path(tree, row["root"])
        assert row["depth"] == max(map(len, paths.values())) - 1
        side = {
            vertex: sum(trees.negative[min(step), max(step)] for step in nx.utils.pairwise(path)) % 2
            for vertex, path in paths.items()
        }
        assert counts["negative"].tolist() == [side[a] != side[b] for a, b in trees.edges]
        if sampler == "dfs":
            assert all(a in paths[b] or b in paths[a] for a, b in trees.edges)
        if sampler == "random-bfs":
            levels = nx.shortest_path_length(trees.graph, row["root"])
            assert all(len(path) - 1 == levels[vertex] for vertex, path in paths.items())


@pytest.mark.parametrize("edges", [90, 200, 900])
def test_mst_is_the_minimum_under_its_hashed_weights(device, edges):
    trees = Trees(signed_rows(nx.gnm_random_graph(60, edges, 1)), device, sampler="mst", seed=3)
    for number in range(5):
        key = np.uint64(draw(3, number))
        weighted = nx.Graph(
            (*pair, {"weight": draw(key, rank)}) for rank, pair in enumerate(sorted(trees.edges))
        )
        assert trees.draw(number)[0] == {
            tuple(sorted(pair)) for pair in nx.minimum_spanning_tree(weighted).edges
        }


@pytest.mark.parametrize("sampler", [*RANDOM_SAMPLERS, "exhaustive"])
def test_any_batches_give_the_same_trees(device, sampler):
    engine = Trees(signed_rows(nx.petersen_graph()), device, sampler=sampler).engine
    whole, parts = engine.run(range(1024)), engine.run(range(1))
    for trees in (range(1, 32), range(32, 64), range(64, 97), range(97, 162), range(162, 1024)):
        parts.add(engine.run(trees))
    np.testing.assert_equal(parts.to(CPU).counts, whole.to(CPU).counts)
    np.testing.assert_equal(parts.sample_columns(), whole.sample_columns())


@pytest.mark.parametrize("sampler", RANDOM_SAMPLERS)
def test_trees_follow_the_seed_but_not_the_total_or_the_order_of_rows(sampler):
    rows = signed_rows(SHAPES["grid"])
    first = run(rows, sampler=sampler, trees=50, seed=2**63 - 1)
    assert run(rows, sampler=sampler, trees=200, seed=2**63 - 1).trees[:50] == first.trees
    assert run(rows[::-1, [1, 0, 2]], sampler=sampler, trees=50, seed=2**63 - 1).nodes == first.nodes
    assert run(rows, sampler=sampler, trees=50, seed=2**63 - 2).edges != first.edges


@pytest.mark.parametrize("sampler", [*RANDOM_SAMPLERS, "exhaustive"])
def test_a_long_path_is_its_own_only_tree(device, sampler):
    child = np.arange(1, 30_001)
    rows = np.c_[child - 1, child, np.where(child % 7, 1, -1)]
    result = run(rows, device, sampler=sampler, trees=2)
    assert set(result.edges["tree_share"].to_pylist()) == {1}
    assert set(result.edges["flipped_share"].to_pylist()) == {0}
    roots = result.trees["root"].to_numpy()
    assert np.array_equal(result.trees["depth"].to_numpy(), np.maximum(roots, len(child) - roots))


def test_uniform_refuses_a_cycle_whose_walks_would_not_end(device):
    vertex = np.arange(100_000)
    with pytest.raises(UsageError, match=r"at least 2,500,0\d\d,\d+ steps.*limit is 1,000,000,000.*mst"):
        run(np.c_[vertex, np.roll(vertex, 1), 0 * vertex], device, sampler="uniform")


@pytest.mark.gpu
@pytest.mark.parametrize("sampler", RANDOM_SAMPLERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_gpu_draws_the_same_trees(sampler, shape):
    rows = signed_rows(SHAPES[shape])
    assert same_tables(*(run(rows, device, sampler=sampler, trees=70, seed=9) for device in (CPU, GPU)))


@pytest.mark.gpu
def test_the_gpu_draws_the_same_uniform_trees_past_its_lone_walks():
    rows = signed_rows(nx.random_regular_graph(3, 2500, seed=1))
    assert same_tables(*(run(rows, device, sampler="uniform", trees=70) for device in (CPU, GPU)))


@pytest.mark.gpu
@pytest.mark.parametrize("sampler", RANDOM_SAMPLERS)
def test_the_gpu_draws_the_same_trees_in_a_large_graph(sampler):
    rng = np.random.default_rng(1)
    rows = np.c_[(400_000 * rng.random((1_200_000, 2)) ** 3).astype(int), rng.choice([1, 1, -1], 1_200_000)]
    assert same_tables(*(run(rows, device, sampler=sampler, trees=40) for device in (CPU, GPU)))


@pytest.mark.gpu
def test_the_gpu_draws_the_same_uniform_trees_when_large_walks_span_launches():
    rows = signed_rows(nx.circular_ladder_graph(2500))
    assert same_tables(*(run(rows, device, sampler="uniform", trees=8) for device in (CPU, GPU)))
