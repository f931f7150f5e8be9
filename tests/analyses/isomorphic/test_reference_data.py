"""The hard graphs and the real network of the reference data."""

import numpy as np
import pytest

from analyses.isomorphic.cases import assert_maps, compare, relabelled, rows_of, sort_out
from graphs import make_graph
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read
from harary_kernels.runtime.device import CPU


@pytest.fixture
def folder(shared):
    return shared / "data" / "isomorphism"


@pytest.mark.parametrize("name", ["cfi-20", "cfi-50", "cfi-200", "miyazaki-4", "miyazaki-10", "miyazaki-20"])
def test_twisted_graphs_differ_from_plain_ones(folder, device, name):
    plain, twisted = (
        read(folder / f"{name}_{kind}.dimacs", ReadOptions(), CPU) for kind in ("plain", "twisted")
    )
    assert compare(plain, twisted, device).answer == "no"
    for graph in plain, twisted:
        assert_maps(compare(graph, copy := relabelled(graph), device), graph, copy)


@pytest.mark.parametrize("vertices", ["0100", "0500", "1000"])
def test_multipedes_match_their_copies(folder, device, vertices):
    graph = read(folder / f"sat_cfi_mult_{vertices}_a.dmc", ReadOptions(), CPU)
    copy = relabelled(graph)
    assert_maps(compare(graph, copy, device), graph, copy)


def test_no_brec_pair_is_isomorphic(folder, device):
    found = sort_out([folder / "brec-*.g6"], device).classes["class"].to_numpy()
    assert len(found) == 800
    assert (found[::2] != found[1::2]).all()


@pytest.mark.parametrize(("name", "count"), [("graph8c", 11_117), ("sr351668", 3_854), ("sr16622", 2)])
def test_collections_hold_no_graph_twice(folder, device, name, count):
    summary = sort_out([folder / f"{name}.g6"], device).summary
    assert summary["graphs"] == summary["classes"] == count


@pytest.mark.filterwarnings("ignore:Pairs with rows of both signs")
def test_epinions_matches_its_copy_until_two_signs_are_exchanged(shared, device):
    graph = read(shared / "data/signed/soc-sign-epinions.txt.gz", ReadOptions(), CPU)
    rows, edges = rows_of(graph), graph.edges
    assert compare(graph, relabelled(graph), device).answer == "yes"
    lesser_degree = np.minimum(graph.degree[edges.source], graph.degree[edges.target]) * (edges.rows == 1)
    for sign in 1, -1:
        edge = np.argmax(lesser_degree * (edges.sign == sign))
        rows[(rows[:, 0] == edges.source[edge]) & (rows[:, 1] == edges.target[edge]), 2] = -sign
    assert compare(graph, relabelled(make_graph(rows)), device).answer == "no"
