"""The bounds when time is short, and the multicut bound on plain arrays."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harary
from analyses.cluster.test_lower_bound import ring
from graphs import make_graph, random_rows
from harary.algorithms.packing import sketch
from harary.algorithms.packing.costs import SAMPLE, in_units
from harary.algorithms.packing.multicut import MulticutBound
from harary.algorithms.packing.triangles import pack_triangles
from harary.core.deadline import Deadline
from harary_kernels.runtime.device import CPU, GPU, to_host

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def arrays(seed, vertices, rows):
    edges = make_graph(random_rows(seed, vertices, rows), vertices).edges
    return edges.source, edges.target, edges.sign * np.random.default_rng(seed).random(len(edges.sign))


def bound_of(vertices, columns, device, limit=None):
    return MulticutBound(vertices, *map(device.put, columns), 0, Deadline(limit))


def proved(bound, source, target, cost):
    """The total of the certificate, walked in exact arithmetic."""
    starts, vertices, amounts, _ = bound.certificate()
    costs, load = dict(zip(map(frozenset, np.c_[source, target].tolist()), cost, strict=True)), Counter()
    for nodes, amount in zip(np.split(vertices, starts[1:-1]), amounts, strict=False):
        assert sum(costs[pair] < 0 for pair in ring(nodes.tolist())) == 1
        load.update(dict.fromkeys(ring(nodes.tolist()), Fraction(amount)))
    assert all(each <= abs(costs[pair]) for pair, each in load.items())
    return amounts.sum()


def converged(bound, labels):
    while bound.tighten(labels):
        pass
    return bound


@given(seed=st.integers(0, 999), rounds=st.integers(0, 3))
def test_any_labels_cost_the_bound_plus_their_reduced_costs(device, all_on_gpu, seed, rounds):
    source, target, cost = arrays(seed, 12, 40)
    cost[:1] = 0
    bound, random = bound_of(13, (source, target, cost), device), np.random.default_rng(seed)
    for _ in range(rounds):
        bound.tighten(device.put(random.integers(3, size=13), np.int32))
    reduced = to_host(bound.reduced_costs())
    assert bound.lower == pytest.approx(proved(bound, source, target, cost))
    assert (reduced * cost >= 0).all() and (abs(reduced) <= abs(cost)).all()
    for labels in (*random.integers(3, size=(20, 13)), to_host(bound.rounded_labels())):
        broken = (labels[source] == labels[target]) == (cost < 0)
        assert abs(cost[broken]).sum() >= bound.lower + abs(reduced[broken]).sum() - 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_a_sketch_fits_and_comes_near_the_relaxation(device, all_on_gpu, seed):
    columns = arrays(seed, 150, 600)
    bound = bound_of(150, columns, device)
    bound._packing.keep_better(sketch.sketch_packing(bound._costs.problem, Deadline(0)))
    full = converged(bound_of(150, columns, CPU), np.arange(150, dtype=np.int32))
    assert proved(bound, *columns) >= 0.85 * full.lower


@pytest.mark.gpu
def test_the_sketch_counts_only_once_time_is_up():
    columns, alone = arrays(0, 3000, 2 * sketch.MIN_EDGES), np.arange(3000, dtype=np.int32)
    on_host, on_gpu, hurried = (bound_of(3000, columns, *each) for each in [(CPU, 600), (GPU, 600), (GPU, 0)])
    assert hurried.lower > 0 == on_gpu.lower
    for bound in (on_host, on_gpu, hurried):
        bound.tighten(alone)
    assert all(map(np.array_equal, on_host.certificate()[:3], on_gpu.certificate()[:3]))
    expected = sketch.sketch_packing(on_host._costs.problem, Deadline(0)).amounts.sum() * on_host._costs.unit
    assert proved(hurried, *columns) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("name, options", [("frustration", {}), ("cluster", {"lower_bound": True})])
def test_a_bound_without_time_is_not_empty(device, all_on_gpu, name, options):
    """One pass over the triangles of a correlation matrix proves a good part of what all cycles do."""
    random = np.random.default_rng(0)
    matrix, upper = np.corrcoef(random.normal(size=(60, 20))), np.triu_indices(60, 1)
    graph = make_graph(np.column_stack([*upper, matrix[upper]]), device=device)
    hurried, patient = (
        getattr(harary, name)(
            graph, weighted=True, time_limit=limit, device=device.name, verify=True, **options
        )
        for limit in (1e-9, 1)
    )
    assert hurried.summary["time_limit_reached"] and hurried.summary["lower"] > patient.summary["lower"] / 5


@given(seed=st.integers(0, 999), vertices=st.sampled_from([3, 7, 24]), rows=st.sampled_from([2, 60, 900]))
def test_triangles_fit_and_leave_the_true_residual(device, all_on_gpu, seed, vertices, rows):
    columns = arrays(seed, vertices, rows)
    bound = bound_of(vertices, columns, device)
    problem, residual = bound._costs.problem, bound._costs.problem.cost.copy()
    cycles = pack_triangles(problem, problem.negative, ~problem.negative, residual)
    bound._packing.keep_better(cycles)
    assert proved(bound, *columns) == pytest.approx(bound.lower)
    assert to_host(cycles.loads(problem.edges) + residual) == pytest.approx(to_host(problem.cost))
    assert bound.lower > 0 or (vertices, rows) != (24, 900)


@given(seed=st.integers(0, 999), decimals=st.integers(0, 6), last=st.sampled_from([0, 1, 10, 15, 600]))
def test_the_unit_is_the_greatest_common_divisor_of_all_weights(device, seed, decimals, last):
    whole = np.append(600 * np.random.default_rng(seed).integers(9, size=SAMPLE + 5), last)
    cost, unit = in_units(device.put(whole / 10**decimals))
    divisor = math.gcd(*whole.tolist())
    assert unit == pytest.approx(divisor / 10**decimals, rel=1e-15)
    assert to_host(cost).tolist() == (whole // divisor).tolist()


def test_the_bound_of_a_brain_volume_and_its_rounded_prices_nearly_meet(shared):
    """Kernighan-Lin takes the rounded prices to an energy of -32,999.85."""
    rows = np.loadtxt(shared / "data/multicut/gm_knott_3d_072.txt.gz", skiprows=1)
    source, target, cost = *np.int32(rows[:, :2].T), rows[:, 2]
    vertices = int(rows[:, :2].max()) + 1
    bound = converged(bound_of(vertices, (source, target, cost), CPU), np.arange(vertices, dtype=np.int32))
    labels = bound.rounded_labels()
    energy, lower = cost[labels[source] != labels[target]].sum(), bound.lower + cost[cost < 0].sum()
    assert -32_999.85 * 1.0005 <= lower <= -32_999.85 <= energy <= lower * 0.999
