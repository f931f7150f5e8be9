"""What `harary cluster` finds and reports."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphs import analyse, make_graph, random_rows
from harary.analyses.cluster import compute as clustering
from harary.core.deadline import Deadline
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read
from harary_kernels.runtime.device import CPU, GPU

SEEDS = st.integers(0, 2**32)


def run(graph, **options):
    """Unless a test sets a time limit, none cuts the search short, even under compute-sanitizer."""
    return analyse("cluster", graph, **{"time_limit": 3600} | options)


def weighted_rows(seed, vertices, rows):
    table = random_rows(seed, vertices, rows, negative=0.4).astype(float)
    table[:, 2] *= np.random.default_rng(seed).choice([0, 0.1, 0.7, 1, 30], rows)
    return table


def planted(seed, vertices, factions, density, noise):
    """Rows in which a path of positive edges connects each faction, and each vertex's faction."""
    rng = np.random.default_rng(seed)
    faction = np.sort(rng.integers(0, factions, vertices))
    a, b = np.triu_indices(vertices, 1)
    sign = np.where((faction[a] == faction[b]) ^ (rng.random(len(a)) < noise), 1, -1)
    return np.c_[a, b, sign][(rng.random(len(a)) < density) | (b == a + 1)], faction


def partitions(vertices):
    labelings = [[0]]
    for _ in range(vertices - 1):
        labelings = [[*labels, label] for labels in labelings for label in range(max(labels) + 2)]
    return np.array(labelings)


def same_partition(labels, other):
    return len(set(zip(labels, other, strict=True))) == len(set(labels)) == len(set(other))


def check_against_a_recount(result, weighted):
    cluster, edges = result.nodes["cluster"].to_pylist(), result.edges.to_pylist()
    columns = ("positive_inside", "negative_inside", "positive_outside", "negative_outside")
    table = [
        {"cluster": each, "size": cluster.count(each)} | dict.fromkeys(columns, 0)
        for each in range(max(cluster) + 1)
    ]
    for edge in edges:
        touched = {cluster[edge["source"]], cluster[edge["target"]]}
        assert edge["disagrees"] == ((len(touched) == 1) == (edge["sign"] < 0))
        for each in touched:
            table[each][columns[2 * (len(touched) - 1) + (edge["sign"] < 0)]] += 1
    costs = [abs(edge["weight"]) if weighted else 1 for edge in edges if edge["disagrees"]]
    assert result.summary["disagreements"] == math.fsum(costs)
    assert result.summary["disagreeing_edges"] == len(costs)
    assert result.summary["clusters"] == len(table)
    assert result.clusters.to_pylist() == table
    assert all(a["size"] >= b["size"] > 0 for a, b in itertools.pairwise(table))


@settings(max_examples=10)
@given(SEEDS, st.booleans())
def test_reports_equal_a_recount(device, seed, weighted):
    graph = make_graph(weighted_rows(seed, 50, 160), 52, device)
    check_against_a_recount(run(graph, weighted=weighted, seed=seed), weighted)


@given(SEEDS, st.integers(1, 12), st.sampled_from([0.02, 0.3, 1]))
def test_factions_without_noise_are_recovered_at_once(device, seed, factions, density):
    rows, faction = planted(seed, 70, factions, density, noise=0)
    result = run(make_graph(rows, device=device))
    assert same_partition(result.nodes["cluster"].to_pylist(), faction)
    assert (result.summary["disagreements"], result.summary["cycles"]) == (0, 0)


def test_factions_are_recovered_through_noise(device):
    rows, faction = planted(1, 120, 4, density=0.6, noise=0.1)
    assert same_partition(run(make_graph(rows, device=device)).nodes["cluster"].to_pylist(), faction)


@settings(max_examples=12)
@given(SEEDS, st.booleans())
def test_small_graphs_are_solved_exactly(device, seed, weighted):
    result = run(make_graph(weighted_rows(seed, 8, 40), 8, device), weighted=weighted)
    source, target, sign, weight = (
        np.array(result.edges[name].to_pylist()) for name in ("source", "target", "sign", "weight")
    )
    labels = partitions(8)
    violated = (labels[:, source] == labels[:, target]) == (sign < 0)
    least = (violated @ (abs(weight) if weighted else abs(sign))).min()
    assert result.summary["disagreements"] == pytest.approx(least)


def test_neither_a_move_nor_a_merge_gains(device):
    result = run(make_graph(random_rows(2, 200, 900, negative=0.45), 200, device))
    matrix = np.zeros((200, 200))
    matrix[result.edges["source"].to_pylist(), result.edges["target"].to_pylist()] = result.edges[
        "sign"
    ].to_pylist()
    member = np.eye(201)[result.nodes["cluster"].to_pylist()]
    to_cluster = (matrix + matrix.T) @ member
    assert np.array_equal(to_cluster.max(axis=1), to_cluster[member == 1])
    assert np.triu(member.T @ to_cluster, 1).max() == 0


@pytest.mark.parametrize("scale", [1e-320, 1, 1e300])
def test_weights_count_unless_turned_off(device, scale):
    rows = [(0, 1, scale), (1, 2, scale), (0, 3, scale), (3, 2, scale), (0, 2, -5 * scale)]
    graph = make_graph(rows, device=device)
    assert run(graph, weighted=False).summary["disagreements"] == 1
    assert run(graph, weighted=True).summary["disagreements"] == 2 * scale


def test_a_light_edge_beside_a_heavy_one_keeps_its_sign(device):
    result = run(make_graph([(0, 1, 1e300), (1, 2, 1e-300), (2, 3, -1e-300)], device=device), weighted=True)
    assert result.nodes["cluster"].to_pylist() == [0, 0, 0, 1]


def test_the_order_of_the_rows_does_not_matter(device):
    edges = make_graph(weighted_rows(4, 60, 200)).edges
    rows = np.c_[edges.source, edges.target, edges.weight]
    results = [run(make_graph(each, 60, device), weighted=True) for each in (rows, rows[::-1, [1, 0, 2]])]
    assert results[0].nodes["cluster"] == results[1].nodes["cluster"]


def test_other_components_hold_null(device):
    result = run(make_graph([(0, 1, 1), (2, 3, -1), (3, 4, 1)], device=device), components="largest")
    assert result.nodes["cluster"].to_pylist() == [None, None, 1, 0, 0]
    assert result.edges["disagrees"].to_pylist() == [None, False, False]


@pytest.mark.parametrize("vertices", [0, 3])
def test_no_edges(device, vertices):
    result = run(make_graph([], vertices, device), weighted=True)
    assert result.nodes["cluster"].to_pylist() == list(range(vertices))
    assert (result.summary["clusters"], result.summary["disagreements"]) == (vertices, 0)


@pytest.mark.parametrize("polls", [0, 3, 25])
def test_a_search_cut_short_is_still_reported_truly(device, monkeypatch, polls):
    class Countdown(Deadline):
        asked = itertools.count()
        expired = property(lambda self: next(self.asked) >= polls)

    monkeypatch.setattr(clustering, "TimeLimit", Countdown)
    graph = make_graph(random_rows(3, 80, 300), 80, device)
    result = run(graph)
    check_against_a_recount(result, weighted=False)
    assert result.summary["time_limit_reached"]
    assert result.summary["disagreements"] <= graph.negative_edge_count


@pytest.mark.gpu
@pytest.mark.parametrize("weighted", [False, True])
def test_the_devices_agree(weighted):
    graph = make_graph(weighted_rows(6, 400, 1600))
    on_cpu, on_gpu = (run(graph.to(device), weighted=weighted, seed=9) for device in (CPU, GPU))
    assert on_cpu.summary == on_gpu.summary
    assert on_cpu.nodes == on_gpu.nodes


def test_bitcoin_otc(device, shared):
    graph = read(shared / "data/signed/soc-sign-bitcoinotc.csv.gz", ReadOptions(duplicates="sum"), CPU)
    assert run(graph.to(device), weighted=False).summary["disagreements"] <= 1194


def test_weights_count_by_default(device):
    graph = make_graph(
        [(0, 1, 5), (0, 2, 5), (1, 2, -1), (1, 3, 0.1), (2, 3, 0.1), (0, 3, -9)], device=device
    )
    weighed, counted = analyse("cluster", graph), analyse("cluster", graph, weighted=False)
    assert weighed.nodes["cluster"].to_pylist() == [0, 0, 0, 1]
    assert (weighed.summary["disagreements"], counted.summary["disagreements"]) == (1.2, 2)
    assert "total weight 1.2" in weighed.headline and "weight" not in counted.headline


@pytest.mark.parametrize("options", [{"lower_bound": True}, {"clusters": 3, "alpha": 0.3}])
def test_weights_of_one_are_counts(device, options):
    graph = make_graph(random_rows(0, 40, 200), device=device)
    weighed, counted = (analyse("cluster", graph, weighted=each, **options) for each in (True, False))
    for part in ("nodes", "edges", "tables", "summary", "headline"):
        assert getattr(weighed, part) == getattr(counted, part)
