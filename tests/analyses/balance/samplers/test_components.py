"""`components="all"`: every component gets what it would get alone."""

import networkx as nx
import numpy as np
import pyarrow.compute as pc
import pytest

from analyses.balance.samplers.helpers import MAJORITIES, SAMPLERS, run, signed_rows
from graphs import random_rows
from harary.analyses.balance import groups
from harary.analyses.balance.spec import RANDOM_SAMPLERS
from harary.core.errors import UsageError

PARTS = [
    nx.petersen_graph(),
    nx.cycle_graph(4),
    nx.path_graph(2),
    nx.empty_graph(1),
    nx.complete_graph(5),
    nx.wheel_graph(6),
    nx.complete_graph(4),
    nx.cycle_graph(4),
    nx.lollipop_graph(4, 8),
    nx.star_graph(40),
    nx.grid_2d_graph(2, 3),
    nx.path_graph(4),
]


def check_against_each_alone(rows, device, **options):
    together = run(rows, device, components="all", **options)
    component = together.nodes["component"].to_numpy()
    least = mean = 0
    for each in np.unique(together.trees["component"]).tolist():
        inside = component[rows[:, 0]] == each
        alone = run(rows[inside], **options)
        for table, expected in (
            (together.nodes.filter(component == each), alone.nodes.filter(pc.field("component") == 0)),
            (together.trees.filter(pc.field("component") == each), alone.trees),
        ):
            assert table.drop_columns("component") == expected.drop_columns("component")
        assert together.edges.filter(component[together.edges["source"]] == each) == alone.edges
        least, mean = least + alone.summary["least_frustration"], mean + alone.summary["mean_frustration"]
    assert together.summary["least_frustration"] == least
    assert together.summary["mean_frustration"] == pytest.approx(mean)
    assert together.trees == together.trees.sort_by([("tree", "ascending"), ("component", "ascending")])
    assert together.nodes["status"].is_null() == pc.equal(together.nodes["degree"], 0)


@pytest.mark.parametrize("majority", MAJORITIES)
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_each_component_is_balanced_as_if_alone(device, sampler, majority):
    rows = signed_rows(nx.disjoint_union_all(PARTS), seed=3)
    check_against_each_alone(rows, device, sampler=sampler, majority=majority, trees=70, seed=4)


@pytest.mark.parametrize("sampler", ["bfs", "uniform", "exhaustive"])
@pytest.mark.parametrize("most_edges", [0, 9])
def test_large_components_beside_small_ones(device, monkeypatch, sampler, most_edges):
    monkeypatch.setattr(groups, "MAX_BULK_EDGES", most_edges)
    rows = signed_rows(nx.disjoint_union_all(PARTS))
    check_against_each_alone(rows, device, sampler=sampler, majority="larger-side", trees=5)


@pytest.mark.parametrize("trees", [1, 3, 33, 1030])
def test_roots_and_ties_of_random_components(device, trees):
    rows = np.concatenate([random_rows(seed, 9, 11, 0.5) + np.array([9, 9, 0]) * seed for seed in range(12)])
    check_against_each_alone(rows, device, trees=trees)


@pytest.mark.parametrize("sampler", RANDOM_SAMPLERS)
def test_hubs_in_bulk(device, sampler):
    hubs = [nx.complete_bipartite_graph(2, 70), nx.complete_bipartite_graph(3, 33)]
    check_against_each_alone(signed_rows(nx.disjoint_union_all(hubs)), device, sampler=sampler, trees=9)


def triangles(count):
    """Each has one negative edge, between its first two vertices."""
    first = 3 * np.arange(count)[:, None, None] * np.array([1, 1, 0])
    return (first + np.array([(0, 1, -1), (1, 2, 1), (0, 2, 1)])).reshape(-1, 3)


def test_a_large_number_of_components(device):
    result = run(triangles(100_000), device, components="all", sampler="exhaustive", majority="larger-side")
    assert np.array_equal(result.nodes["status"], np.tile([2 / 3, 2 / 3, 1], 100_000))
    assert len(result.trees) == 300_000 and result.summary["least_frustration"] == 100_000


def test_too_long_a_tree_table_is_refused():
    with pytest.raises(
        UsageError, match=r"200,001,000 rows, and the limit is 200,000,000.*at most 200,000 trees"
    ):
        run(triangles(1000), components="all", trees=200_001)
