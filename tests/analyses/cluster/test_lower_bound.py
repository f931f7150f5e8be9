"""`--lower-bound`, against all partitions and against the linear program over all cycles."""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import harary
from analyses.cluster.test_analysis import SEEDS, partitions, run, weighted_rows
from graphs import make_graph


def certified(result, cost):
    """The total of the amounts, checked in exact arithmetic."""
    load, sign = defaultdict(Fraction), {frozenset(edge[:2]): edge[2] for edge in cost}
    for cycle in result.tables["cluster_cycles"].to_pylist():
        pairs = ring(cycle["nodes"])
        assert len(set(cycle["nodes"])) == len(pairs) > 2 and sum(sign[pair] < 0 for pair in pairs) == 1
        for pair in pairs:
            load[pair] += Fraction(cycle["amount"])
    assert all(load[frozenset(edge[:2])] <= each for edge, each in cost.items())
    return sum(result.tables["cluster_cycles"]["amount"].to_pylist())


def ring(nodes):
    return [frozenset(pair) for pair in zip(nodes, nodes[1:] + nodes[:1], strict=True)]


def best_packing(cost):
    negative = {frozenset(edge[:2]) for edge in cost if edge[2] < 0}
    cycles = [ring(each) for each in nx.simple_cycles(nx.Graph([edge[:2] for edge in cost]))]
    cycles = [each for each in cycles if len(negative.intersection(each)) == 1]
    uses = [[frozenset(edge[:2]) in each for each in cycles] for edge in cost]
    return -linprog(-np.ones(len(cycles)), uses, list(cost.values())).fun if cycles else 0


@given(seed=SEEDS, weighted=st.booleans(), alpha=st.sampled_from([0.5, 0.5, 0.3, 1]))
def test_the_bound_is_true_and_near_the_relaxation(device, all_on_gpu, seed, weighted, alpha):
    result = run(
        make_graph(weighted_rows(seed, 7, 22), 7, device), lower_bound=True, weighted=weighted, alpha=alpha
    )
    cost = {
        (edge["source"], edge["target"], edge["sign"]): (abs(edge["weight"]) if weighted else 1)
        * (1 if alpha == 0.5 else alpha if edge["sign"] < 0 else 1 - alpha)
        for edge in result.edges.to_pylist()
    }
    labels, total, lower = partitions(7), certified(result, cost), result.summary["lower"]
    least = sum(
        each * ((labels[:, a] == labels[:, b]) != (sign > 0)) for (a, b, sign), each in cost.items()
    ).min()
    assert lower == (total if weighted or alpha != 0.5 else math.ceil(total))
    assert 0.98 * best_packing(cost) - 1e-9 <= lower <= least * (1 + 1e-12)


def test_a_star_of_enemies_shows_the_gap_of_the_relaxation():
    """A centre can join one of its six friends. Half a triangle for each of its edges proves only 3."""
    rows = [(0, a, 1) for a in range(1, 7)] + [(a, b, -1) for a, b in itertools.combinations(range(1, 7), 2)]
    result = harary.cluster(rows, lower_bound=True, verify=True)
    assert (result.summary["lower"], result.summary["disagreements"]) == (3, 5)
    assert result.headline.endswith("No grouping brings the disagreements below 3.")


def test_the_bound_changes_no_cluster_and_survives_no_time(tmp_path):
    graph = make_graph(weighted_rows(1, 40, 200))
    assert run(graph, lower_bound=True).nodes == run(graph).nodes
    hurried = harary.cluster(
        graph, lower_bound=True, time_limit=1e-9, verify=True, output=tmp_path, report=True
    )
    assert (
        hurried.summary["lower_cut_short"]
        and "time limit cut short" in (tmp_path / "report.html").read_text()
    )


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_the_factions_of_bitcoin_otc_are_proved_optimal(shared):
    result = harary.cluster(
        shared / "data/signed/soc-sign-bitcoinotc.csv.gz", duplicates="sum", lower_bound=True, weighted=False
    )
    assert result.summary["lower"] == result.summary["disagreements"] == 1193
