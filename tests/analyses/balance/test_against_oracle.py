"""`balance` against an oracle that walks the cycles, at sizes around the kernels' boundaries."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import harary
from analyses.balance import oracle
from graphs import analyse, make_graph, random_rows
from harary_kernels.runtime.device import CPU, GPU


def run(rows, device, **options):
    return analyse("balance", make_graph(rows, device=device), **options)


def check(rows, device, trees, majority="largest-component"):
    rows = np.asarray(rows).tolist()
    result = run(rows, device, trees=trees, majority=majority)
    roots = result.trees["root"].to_pylist()
    nodes = {row["node"]: row for row in result.nodes.to_pylist() if row["status"] is not None}
    degrees = sorted((row["degree"] for row in nodes.values()), reverse=True)
    assert [nodes[root]["degree"] for root in roots] == [degrees[tree % len(nodes)] for tree in range(trees)]
    assert len(set(roots)) == min(trees, len(nodes))

    expected = oracle.balance(rows, roots, majority)
    assert result.trees.select(["depth", "frustration", "majority_size"]).to_pylist() == expected.trees
    assert {node: row["status"] for node, row in nodes.items()} == {
        node: count / trees for node, count in expected.majority.items()
    }
    agreeing_at = dict.fromkeys(nodes, 0)
    for row in result.edges.to_pylist():
        pair = frozenset((row["source"], row["target"]))
        if row["source"] not in nodes:
            assert row["tree_share"] is None
            continue
        assert row["tree_share"] == expected.in_tree[pair] / trees
        assert row["negative_share"] == expected.negative[pair] / trees
        assert row["flipped_share"] == expected.flipped[pair] / trees
        assert row["agreement"] == expected.agreeing[pair] / trees
        assert row["authority"] == sum(expected.majority[end] for end in pair) / (2 * trees)
        for end in pair:
            agreeing_at[end] += expected.agreeing[pair]
    for node, row in nodes.items():
        assert row["influence"] == agreeing_at[node] / (trees * row["degree"])


def signed(graph, seed=0, negative=0.3):
    """The edges of a NetworkX graph with shuffled ids and random signs."""
    rng = np.random.default_rng(seed)
    ends = np.array(nx.convert_node_labels_to_integers(graph).edges)
    return np.c_[rng.permutation(len(graph))[ends], np.where(rng.random(len(ends)) < negative, -1, 1)]


ROWS = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.sampled_from([-1, 0, 1])), max_size=40)


@given(rows=ROWS, trees=st.integers(1, 70), majority=st.sampled_from(["largest-component", "larger-side"]))
def test_small_graphs(device, rows, trees, majority):
    assume(any(a != b for a, b, _ in rows))
    check(rows, device, trees, majority)


@pytest.mark.parametrize("trees", [1, 31, 32, 33, 63, 64, 65, 1023, 1024, 1025])
def test_any_number_of_trees(device, trees):
    check(random_rows(trees, 12, 26, negative=0.5), device, trees)


@pytest.mark.parametrize("degree", [16, 17, 32, 33, 64, 65, 129, 300])
def test_hubs_at_the_boundaries_of_segments(device, degree):
    graph = nx.complete_bipartite_graph(3, degree)
    graph.add_edges_from((3 + leaf, 3 + degree + leaf // 2) for leaf in range(degree))
    check(signed(graph, degree, negative=0.5), device, 35)


@pytest.mark.parametrize(
    "graph",
    [
        nx.grid_2d_graph(9, 14),
        nx.cycle_graph(530),
        nx.lollipop_graph(40, 270),
        nx.gnm_random_graph(90, 1500, 1),
    ],
    ids=["grid", "cycle deeper than a stamp", "clique on a long path", "dense"],
)
@pytest.mark.parametrize("negative", [0.02, 0.5])
def test_shapes(device, graph, negative):
    check(signed(graph, negative=negative), device, 42)


def test_a_bipartite_root_is_named_with_its_part(device, tmp_path):
    (tmp_path / "in.csv").write_text("from,to,sign\n1,1,1\n2,1,-1\n3,1,1\n1,2,1\n")
    trees = harary.balance(tmp_path / "in.csv", 2, bipartite=True, device=device.name).trees
    assert trees.select(["root", "root_part"]).to_pydict() == {"root": [1, 1], "root_part": [1, 0]}
    assert (
        "root_part"
        not in harary.balance(
            tmp_path / "in.csv", 2, device=device.name, duplicates="first"
        ).trees.column_names
    )


@pytest.mark.parametrize("shape", ["path", "star"])
def test_a_large_tree_is_its_own_balanced_state(device, shape):
    edges = 100_000 if shape == "path" else 1_000_000
    child = np.arange(1, edges + 1)
    sign = np.where(np.random.default_rng(0).random(edges) < 0.3, -1, 1)
    result = run(np.c_[child - 1 if shape == "path" else 0 * child, child, sign], device, trees=3)
    side = np.r_[1, np.cumprod(sign) if shape == "path" else sign]
    status = result.nodes["status"].to_numpy()
    assert np.array_equal(status, side == 1) or np.array_equal(status, side == -1)
    assert np.array_equal(result.edges["negative_share"].to_numpy(), sign < 0)
    assert set(result.edges["tree_share"].to_pylist()) == {1}
    roots = result.trees["root"].to_numpy()
    depths = np.maximum(roots, edges - roots) if shape == "path" else np.where(roots == 0, 1, 2)
    assert np.array_equal(result.trees["depth"].to_numpy(), depths)


@pytest.mark.gpu
@pytest.mark.parametrize("size", [1, 100])
def test_every_size_of_tile_and_segment(size, monkeypatch):
    from harary_kernels.graph.frontier import gpu

    monkeypatch.setattr(gpu, "TILES", size)
    monkeypatch.setattr(gpu, "SEGMENTS", size // 4 or 1)
    check(
        signed(nx.compose(nx.barabasi_albert_graph(330, 2, 1), nx.complete_bipartite_graph(3, 220))), GPU, 40
    )


@pytest.mark.gpu
@pytest.mark.parametrize("is_deep", [False, True])
@pytest.mark.parametrize(
    "graph",
    [nx.cycle_graph(530), nx.grid_2d_graph(9, 14), nx.barabasi_albert_graph(200, 1, 1), nx.path_graph(2)],
)
def test_the_searches_for_deep_and_shallow_graphs_take_either_kind(graph, is_deep, monkeypatch):
    from harary_kernels.balance.trees import deep, gpu

    monkeypatch.setattr(gpu, "_is_deep", lambda _: is_deep)
    monkeypatch.setattr(deep, "MOST_AT_ONCE", 7)
    check(signed(graph, negative=0.5), GPU, 42)


@pytest.mark.gpu
@pytest.mark.parametrize("vertices, rows", [(3_000, 20_000), (600_000, 2_200_000)])
def test_gpu_equals_cpu_on_skewed_graphs(vertices, rows):
    rng = np.random.default_rng(1)
    edges = np.c_[(vertices * rng.random((rows, 2)) ** 4).astype(int), rng.choice([1, 1, -1], rows)]
    on_cpu, on_gpu = (run(edges, device, trees=130) for device in (CPU, GPU))
    assert on_cpu.nodes == on_gpu.nodes and on_cpu.edges == on_gpu.edges and on_cpu.trees == on_gpu.trees
