"""`harary.multicut`, against all partitions of small graphs, and against simple baselines on larger ones."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harary
from harary.algorithms.multicut import bounding, multilevel, search, solver
from harary.core.deadline import TimeLimit
from harary_kernels.runtime.device import device_of, to_host
from segmentations import FAMILIES, camps, cells, read_rama, supervoxels

SEEDS = st.integers(0, 2**32)
TRIANGLE = [(0, 1), (1, 2), (0, 2)], [2.0, 3.0, -4.0]


def all_partitions(vertices):
    labelings = [[0]]
    for _ in range(vertices - 1):
        labelings = [[*labels, label] for labels in labelings for label in range(max(labels) + 2)]
    return np.array(labelings)


PARTITIONS = all_partitions(8)


def is_cut(labels, pairs):
    return labels[..., pairs[:, 0]] != labels[..., pairs[:, 1]]


def random_edges(seed, vertices, edges):
    """With loops, repeated pairs and zeros."""
    rng = np.random.default_rng(seed)
    costs = rng.normal(0.2, 1, edges) * rng.choice([0, 0.01, 1, 1, 30], edges)
    return rng.integers(vertices, size=(edges, 2)), costs


def links_of(labels, seed, count):
    """Must-link and cannot-link pairs that `labels` keep."""
    pairs = np.random.default_rng(seed).integers(len(labels), size=(count, 2))
    return {"must_link": pairs[~is_cut(labels, pairs)], "cannot_link": pairs[is_cut(labels, pairs)]}


def solve(device, ends, costs, **options):
    """The result with its labels on the host, once they and the energy have been checked."""
    found = harary.multicut(
        device.put(ends), device.put(costs), device=device.name, **{"time_limit": 3600} | options
    )
    labels = to_host(found.labels)
    assert device_of(found.labels) == device and labels.dtype == np.int32
    assert list(dict.fromkeys(labels.tolist())) == list(range(labels.max(initial=-1) + 1))
    assert found.energy == pytest.approx(costs[is_cut(labels, ends)].sum(), abs=1e-9)
    if "must_link" in options:
        assert not is_cut(labels, options["must_link"]).any() and is_cut(labels, options["cannot_link"]).all()
    return found._replace(labels=labels)


@pytest.fixture(params=["sequential", "parallel"])
def steps(request, monkeypatch):
    """With "parallel", small graphs take the steps of large ones."""
    if request.param == "parallel":
        for module in (multilevel, search, solver):
            monkeypatch.setattr(module, "SMALL_ARCS", 16)
        monkeypatch.setattr(multilevel, "MEDIUM_ARCS", 64)
        monkeypatch.setattr(search, "WORK_LIMITS", (8, 8))


@pytest.fixture
def clock(monkeypatch):
    """It ticks once each time it is read."""
    ticks = itertools.count()
    monkeypatch.setattr(TimeLimit, "clock", ticks.__next__)


@settings(max_examples=25)
@given(SEEDS, st.integers(0, 6))
def test_small_graphs_are_solved_exactly_under_constraints(device, seed, constraints):
    ends, costs = random_edges(seed, 8, 30)
    links = links_of(PARTITIONS[seed % len(PARTITIONS)], seed + 1, constraints)
    allowed = ~is_cut(PARTITIONS, links["must_link"]).any(1) & is_cut(PARTITIONS, links["cannot_link"]).all(1)
    least = (is_cut(PARTITIONS[allowed], ends) @ costs).min()
    found = solve(device, ends, costs, n=8, lower_bound=True, **links)
    assert found.energy == pytest.approx(least, abs=1e-9) and found.lower <= least + 1e-12


@pytest.mark.parametrize("seed", range(3))
def test_more_effort_is_never_worse_and_a_start_never_gets_worse(device, steps, seed):
    ends, costs = random_edges(seed, 150, 700)
    links = links_of(np.arange(150) % 5, seed + 1, 20 * seed)
    fast, default = (solve(device, ends, costs, n=150, effort=each, **links) for each in ("fast", "default"))
    assert default.energy <= fast.energy and not default.time_limit_reached and default.lower is None
    again = solve(device, ends, costs, init=default.labels * -7, effort="fast", seed=9, **links)
    assert again.energy <= default.energy


@pytest.mark.parametrize("limit", [1, 3, 6, 12, 40, 200])
def test_constraints_and_the_start_hold_wherever_time_runs_out(device, steps, clock, limit):
    ends, costs = random_edges(limit, 100, 500)
    links = links_of(np.arange(100) % 3, 0, 40)
    start = solve(device, ends, costs, n=100, effort="fast", **links)
    for init in (None, np.zeros(100, int), start.labels):
        found = solve(device, ends, costs, n=100, init=init, effort="best", time_limit=limit, **links)
        assert found.time_limit_reached and found.lower <= min(found.energy, start.energy)
    assert found.energy <= start.energy


def test_many_cannot_link_pairs_among_hubs_stay_in_range(device):
    ends = np.array(list(itertools.combinations(range(150), 2)))
    apart = ends[ends[:, 0] % 2 != ends[:, 1] % 2]
    found = solve(device, ends, np.ones(len(ends)), must_link=ends[:0], cannot_link=apart, effort="fast")
    assert found.labels.tolist() == [0, 1] * 75


def test_a_start_wins_by_less_than_the_rounding():
    ends, costs = [(0, 1), (1, 2), (0, 2), (3, 4)], [1, 2, -5, 1e300]
    for order in (costs, [2, 1, -5, 1e300]):
        start = [0, 1, 1, 2, 2] if order is costs else [0, 0, 1, 2, 2]
        assert harary.multicut(ends, order, init=start).labels.tolist() == start


@pytest.mark.parametrize("family", FAMILIES)
def test_the_search_beats_its_baselines_on_every_family(family, monkeypatch):
    """The baselines: every vertex alone, the components of the positive edges, and greedy contraction."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    monkeypatch.setattr(search, "WORK_LIMITS", (4, 4))
    vertices, ends, costs = problem = FAMILIES[family](7)
    friends = connected_components(coo_array((costs[costs > 0], ends[costs > 0].T), (vertices,) * 2))[1]
    level = solver.Encoding(solver.Problem(vertices, *np.ascontiguousarray(ends.T), costs)).level
    baselines = np.arange(vertices), friends, multilevel.agglomerate(level, False)
    fast, default = (harary.multicut(ends, costs, n=vertices, effort=each) for each in ("fast", "default"))
    found = [problem.disagreement(each.labels) for each in (default, fast)]
    assert found[0] <= found[1] <= min(map(problem.disagreement, baselines)) + 1e-9


def test_best_stops_at_a_proof(device):
    problem = cells(48, 48, 3)
    found = solve(device, problem.ends, problem.cost, effort="best", time_limit=600)
    assert not found.time_limit_reached and found.energy - 1e-5 <= found.lower <= found.energy
    assert harary.multicut(*TRIANGLE, effort="best")[1:] == (-2, -2, False)


def test_reduced_costs_reach_both_arcs_of_their_edge(device):
    ends, costs = random_edges(0, 30, 200)
    columns = (device.put(column, np.int32) for column in ends.T)
    level = solver.Encoding(solver.Problem(30, *columns, device.put(costs))).level
    forward = device.xp.flatnonzero(level.tails < level.heads)
    guide = bounding.reweighted(level, forward, level.weights[forward] * -1.0)
    assert to_host(guide.weights) == pytest.approx(to_host(level.weights) * -0.75, abs=2)


def test_a_knott_volume(device, shared):
    """Greedy contraction with Kernighan-Lin has -32,801.49, and no energy is below -33,000.6."""
    _, ends, costs = read_rama(shared / "data/multicut/gm_knott_3d_072.txt.gz")
    assert solve(device, ends, costs, effort="fast").energy < -32_801.49


@pytest.mark.gpu
@pytest.mark.parametrize("effort", ["fast", "default"])
@pytest.mark.parametrize(
    "make", [lambda: cells(240, 240, 1), lambda: camps(3000, 0.1, 1), lambda: supervoxels(2000, 1)]
)
def test_the_devices_agree(make, effort):
    vertices, ends, costs = make()
    options = links_of(np.arange(vertices) // 2 % 3, 0, 30) | {"init": np.arange(vertices) // 50, "seed": 4}
    cpu, gpu = (
        harary.multicut(ends, costs, effort=effort, device=each, **options) for each in ("cpu", "gpu")
    )
    assert np.array_equal(cpu.labels, gpu.labels) and cpu.energy == pytest.approx(gpu.energy)


@pytest.mark.parametrize("vertices", [3, 20_000])
def test_tensors_come_back_as_tensors(device, vertices):
    torch = pytest.importorskip("torch")
    ends, costs = random_edges(0, vertices, 3 * vertices)
    where = "cuda" if device.name == "gpu" else "cpu"
    weights = torch.tensor(costs, device=where).bfloat16().requires_grad_()
    found = harary.multicut(torch.tensor(ends.T, device=where).T, weights, effort="fast")
    assert (found.labels.device, found.labels.dtype) == (weights.device, torch.int32)
    expected = harary.multicut(ends, weights.detach().double().cpu().numpy(), effort="fast", device="cpu")
    assert found.labels.tolist() == expected.labels.tolist()


@pytest.mark.parametrize("vertices", [None, 0, 3])
def test_every_vertex_gets_a_label_without_edges(vertices):
    found = harary.multicut([], [], n=vertices, effort="best")
    assert (found.labels.tolist(), *found[1:]) == (list(range(vertices or 0)), 0, 0, False)


def test_must_link_joins_vertices_without_edges():
    assert harary.multicut([(0, 1)], [-1], n=5, must_link=[(4, 2), (0, 1)]).labels.tolist() == [0, 0, 1, 2, 1]


@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.uint64, ">i4"])
@pytest.mark.parametrize("scale", [1e-320, 1, 1e300])
def test_types_and_scales_change_nothing(kind, scale):
    ends, costs = np.array(TRIANGLE[0], kind, order="F"), np.array(TRIANGLE[1]) * scale
    ends.flags.writeable = costs.flags.writeable = False
    assert harary.multicut(ends, costs).labels.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"ends": [(0, 1, 0), (1, 2, 2)]}, r"not shape \(2, 3\); transpose it"),
        ({"ends": [(0, 1), (1, 2), (0,)]}, "ends must be an array"),
        ({"ends": 3}, r"not shape \(\)"),
        ({"ends": [(0, 1), (1, 2), (0, 2.5)]}, "ends must be integers, not float64"),
        ({"ends": [(0, 1), (1, -2), (0, 2)]}, r"ends\[1\] is \[1, -2\]"),
        ({"ends": [(0, 1), (1, 2), (0, 2**32)]}, r"ends\[2\] is \[0, 4294967296\]"),
        ({"n": 2}, r"ends\[1\] is \[1, 2\], but the vertices are 0 to 1"),
        ({"n": -1}, "n = -1"),
        ({"costs": [1, 2]}, r"shape \(3,\), not \(2,\)"),
        ({"costs": ["1", "2", "3"]}, "must be real numbers"),
        ({"costs": [1, np.nan, 2]}, r"costs\[1\] is nan"),
        ({"costs": [1, 2, -np.inf]}, r"costs\[2\] is -inf.*cannot_link"),
        ({"costs": [1e308] * 3}, "scale them down"),
        ({"costs": np.ma.array([1, 2, 3], mask=[0, 1, 0])}, "masked"),
        ({"init": [0, 0], "n": 3}, "one label for each vertex"),
        ({"init": [0, 0]}, "the vertices are 0 to 1"),
        ({"init": [0.5, 0, 0]}, "init must be integers"),
        ({"must_link": [(0, 3)]}, r"must_link\[0\] is \[0, 3\]"),
        ({"cannot_link": [(0, 1), (2, 2)]}, r"pair \(2, 2\) is one vertex twice"),
        ({"must_link": [(0, 1), (1, 2)], "cannot_link": [(2, 0)]}, r"pair \(2, 0\) is joined by must-link"),
        ({"effort": "slow"}, "effort = 'slow'"),
        ({"time_limit": 0}, "time_limit = 0"),
    ],
)
def test_a_mistake_is_named(change, words):
    with pytest.raises(harary.UsageError, match=words):
        harary.multicut(**{"ends": TRIANGLE[0], "costs": TRIANGLE[1]} | change)
