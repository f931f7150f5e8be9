"""Standard errors, and drawing until they are small."""

import networkx as nx
import numpy as np
import pytest

from analyses.balance.samplers.helpers import MAJORITIES, Trees, run, same_tables, signed_rows
from harary.analyses.balance import engine
from harary.core.errors import UsageError

ROWS = signed_rows(nx.petersen_graph(), seed=2)


@pytest.mark.parametrize("majority", MAJORITIES)
def test_the_error_is_that_of_a_mean_of_single_trees(device, majority):
    trees = Trees(ROWS, sampler="mst", majority=majority)
    singles = [trees.draw(number)[2] for number in range(60)]
    shares = np.array([counts["majority"] + counts.get("ties", 0) / 2 for counts in singles])
    assert (0.5 in shares) == (majority == "larger-side")
    errors = run(ROWS, device, sampler="mst", majority=majority, trees=60).nodes["status_error"]
    np.testing.assert_allclose(np.sort(errors), np.sort(shares.std(axis=0, ddof=1)) / 60**0.5)


def test_two_errors_cover_the_exact_status_19_times_in_20():
    exact = run(ROWS, sampler="exhaustive").nodes["status"].to_numpy()
    samples = [run(ROWS, sampler="uniform", seed=seed).nodes for seed in range(100)]
    covered = [abs(nodes["status"] - exact) <= 1.96 * nodes["status_error"].to_numpy() for nodes in samples]
    assert 0.92 < np.mean(covered) < 0.98


def test_only_a_random_sample_of_two_or_more_trees_has_errors():
    assert "status_error" not in run(ROWS).nodes.column_names
    assert "status_error" not in run(ROWS, sampler="exhaustive").nodes.column_names
    assert run(ROWS, sampler="dfs", trees=1).nodes["status_error"].null_count == 10


@pytest.mark.parametrize("components", ["largest", "all"])
def test_drawing_stops_soon_after_the_precision_is_met(device, components):
    rows = np.r_[ROWS, [(10, 11, 1), (11, 12, 1), (12, 10, -1)]]
    result = run(rows, device, sampler="uniform", precision=0.008, components=components)
    total = result.summary["trees"]
    assert (
        max(result.nodes["status_error"].drop_null().to_pylist())
        == result.summary["max_status_error"]
        < 0.008
    )
    assert 1024 < total <= 0.25 / 0.008**2 + 1025
    assert same_tables(result, run(rows, sampler="uniform", trees=total, components=components))


def test_batches_do_not_change_where_drawing_stops(monkeypatch):
    expected = run(ROWS, sampler="dfs", precision=0.01)
    monkeypatch.setattr(engine, "batch_size", lambda *_: 100)
    assert same_tables(run(ROWS, sampler="dfs", precision=0.01), expected)


@pytest.mark.parametrize("trees, drawn", [(1, 1024), (1500, 1500)])
def test_trees_are_a_minimum_and_so_is_1024(trees, drawn):
    assert len(run(ROWS, sampler="mst", precision=0.4, trees=trees).trees) == drawn


@pytest.mark.parametrize(
    "options, words",
    [
        ({"precision": 0.01}, "bfs sampler is none: its roots go down by degree.*random-bfs, mst"),
        ({"precision": 0.01, "sampler": "exhaustive"}, "it takes every tree"),
        ({"precision": 0, "sampler": "mst"}, "greater than 0"),
        ({"precision": 1e-300, "sampler": "mst"}, "more than the limit of 1,000,000,000 trees"),
        ({"seed": -1}, "seed = -1"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(UsageError, match=words):
        run(ROWS, **options)
