"""The tables and figures of `harary match`."""

import dataclasses

import numpy as np
import pyarrow as pa
import pytest

from graphs import analyse, make_graph
from harary.analyses.match.spec import MatchOptions
from harary.core.errors import InputError, UsageError

ROWS = [(0, 1, 1), (2, 1, 3), (2, 3, -5), (3, 3, 9), (5, 4, 0.5), (6, 7, 0)]


def run(graph, **options):
    return analyse("match", graph, **options)


@pytest.mark.parametrize("rule", ["greedy", "rama"])
def test_columns_hold_the_ids_of_the_user(device, rule):
    graph = dataclasses.replace(make_graph(ROWS, device=device), ids=pa.array(list("abcdefgh")))
    result = run(graph, rule=rule)
    assert result.nodes["mate"].to_pylist() == [None, "c", "b", None, "f", "e", None, None]
    assert result.nodes["contracted_to"].to_pylist() == list("abbdeegh")
    assert result.edges["matched"].to_pylist() == [False, True, False, True, False]
    assert result.summary == {"pairs": 2, "weight": 3.5}


def test_other_components_hold_null(device):
    result = run(make_graph([(0, 1, 4), (2, 3, 1), (3, 4, 2)], device=device), components="largest")
    assert result.nodes["mate"].to_pylist() == [None, None, None, 4, 3]
    assert result.nodes["contracted_to"].to_pylist() == [None, None, 2, 3, 3]
    assert result.edges["matched"].to_pylist() == [None, False, True]


def test_a_bipartite_graph_tells_equal_ids_apart(device):
    graph = make_graph([(0, 2, 2), (1, 2, 1), (1, 3, -1)], device=device)
    result = run(dataclasses.replace(graph, ids=pa.array([7, 8, 7, 8]), part=np.array([0, 0, 1, 1], np.int8)))
    assert result.nodes["mate"].to_pylist() == [7, None, 7, None]
    assert result.nodes["contracted_to"].to_pylist() == [7, 8, 7, 8]
    assert result.nodes["contracted_to_part"].to_pylist() == [0, 0, 0, 1]


@pytest.mark.parametrize("rule", ["greedy", "rama"])
@pytest.mark.parametrize("vertices", [0, 3])
def test_no_edges(device, rule, vertices):
    result = run(make_graph([], vertices, device), rule=rule)
    assert result.summary == {"pairs": 0, "weight": 0}
    assert result.nodes["mate"].null_count == vertices


def test_a_total_beyond_float64_is_refused(device):
    with pytest.raises(InputError, match="scale them down"):
        run(make_graph([(0, 1, 1e308), (2, 3, 1e308)], device=device))


@pytest.mark.parametrize("options", [{"mean_factor": 1}, {"rule": "rama", "mean_factor": -1}])
def test_bad_mean_factors(options):
    with pytest.raises(UsageError, match="mean_factor"):
        MatchOptions.parse(options)
