"""Searches end soon after their limit, wherever it falls. The clock here ticks once each time it is read."""

import itertools

import numpy as np
import pytest

import harary
from harary.algorithms import eigenvector
from harary.algorithms.canonical import order_of_group
from harary.core.deadline import TimeLimit
from harary_kernels.groups.blocks import cpu as blocks
from harary_kernels.runtime import stopping
from harary_kernels.runtime.clock import SEARCH_CLOCK
from time_limits import FAMILIES, SEARCHES, make_graph

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

# Once the time is up, each level of a search, and each of up to 64 copies, may find that out for itself.
MOST_LATE_READINGS = 100


@pytest.fixture
def clock(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(TimeLimit, "clock", ticks.__next__)
    return ticks


def is_cut(result):
    figures = result.summary
    flags = [figures.get(name) for name in ("time_limit_reached", "undecided")]
    return any(flags) or figures.get("decided") is False or figures.get("answer") == "undecided"


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_stops_with_a_true_result_and_says_so(device, clock, name, family):
    graph = make_graph(family, 450, 0.3, device.name)
    results = []
    for limit in (1, 4, 70, 150):
        start = next(clock)
        results.append(SEARCHES[name](graph, time_limit=limit, device=device.name, verify=True))
        assert next(clock) - start <= limit + MOST_LATE_READINGS
    whole = [each.summary for each in results if not is_cut(each)]
    assert all(each == whole[0] for each in whole)


@pytest.mark.parametrize("name", SEARCHES)
def test_compiling_counts_against_no_limit(device, name):
    graph, options = make_graph("grid", 40, 0.3, device.name), {"time_limit": 1e-9, "device": device.name}
    with SEARCH_CLOCK.stopped():
        assert not is_cut(SEARCHES[name](graph, **options))
    assert is_cut(SEARCHES[name](graph, **options))


def test_the_limit_of_poles_covers_its_eigenvalue(device, clock, monkeypatch):
    """The search reads the clock under 400 times, and the solver needs thousands of products."""
    products, solve = [], eigenvector.eigenpair

    def counted(operator, *rest):
        def product(x):
            products.append(1)
            return operator @ x

        solvers = eigenvector.solvers(device if not isinstance(rest[0], np.ndarray) else eigenvector.CPU)
        return solve(solvers.LinearOperator(operator.shape, product, dtype=float), *rest)

    monkeypatch.setattr(eigenvector, "eigenpair", counted)
    graph = make_graph("path", 3000, 0.3, device.name)
    summary = harary.poles(graph, time_limit=600, device=device.name, verify=True).summary
    assert 0 < len(products) < 600 and summary["time_limit_reached"]
    assert summary["polarity"] > 1.5 and summary["upper"] == 2


def test_a_cpu_kernel_stops_between_its_steps(clock, monkeypatch):
    rounds, anneal = [], blocks._anneal
    monkeypatch.setattr(stopping, "WORK_BETWEEN_POLLS", 1)
    graph = make_graph("grid", 450, 0.3, "cpu")
    monkeypatch.setattr(blocks, "_anneal", lambda *given: rounds.append(given[-1]) or anneal(*given))
    assert harary.cluster(graph, clusters=3, time_limit=100).summary["time_limit_reached"]
    assert 0 < sum(end - begin for begin, end in rounds) < 100


@pytest.mark.parametrize("name", ["balanced-subgraph", "cluster-3", "frustration"])
def test_polling_does_not_change_a_result(monkeypatch, name):
    graph = make_graph("grid", 40, 0.3, "cpu")
    expected = SEARCHES[name](graph).nodes
    monkeypatch.setattr(stopping, "WORK_BETWEEN_POLLS", 300)
    assert SEARCHES[name](graph).nodes == expected


def test_the_order_of_a_huge_group_is_given_up_when_time_runs_out(clock):
    factors = np.arange(2, 5000)
    assert order_of_group.product(factors, 0, TimeLimit(3)) is None
    assert order_of_group.product(factors[:9], 1, TimeLimit(0)) == str(3628800 // 2)
