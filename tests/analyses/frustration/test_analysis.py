import itertools

import numpy as np
import pytest

from analyses.frustration.oracles import brute_force, check_result
from graphs import analyse, make_graph, random_rows
from harary.algorithms.packing import problem
from harary.analyses.frustration import bounds, exact
from harary.analyses.frustration import compute as frustration
from harary.analyses.frustration.upper import AnnealSeries
from harary.core.deadline import Deadline
from harary.core.errors import InputError
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read
from harary_kernels.runtime.device import CPU, GPU

pytestmark = [
    pytest.mark.filterwarnings("ignore::harary.HararyWarning"),
    pytest.mark.usefixtures("all_on_gpu"),
]


def solve(graph, **options):
    result = analyse("frustration", graph, **{"time_limit": 1e9} | options)
    check_result(result, options.get("weighted", False))
    return result


def enemies(vertices, first=0, weight=1):
    return [(a, b, -weight) for a, b in itertools.combinations(range(first, first + vertices), 2)]


def ring(length):
    return [(vertex, (vertex + 1) % length, 1 if vertex else -1) for vertex in range(length)]


def same(one, other):
    tables = ("nodes", "edges", "cycles")
    return one.summary == other.summary and all(getattr(one, name) == getattr(other, name) for name in tables)


@pytest.mark.parametrize(
    ("name", "reading", "index"),
    [
        ("highland_tribes_edges.csv", {}, 7),
        ("congress.txt", {}, 18),
        ("cloister.txt", {}, 34),
        ("yeast.signed-graph", {"sign_map": "0=+,1=-"}, 41),
        ("soc-sign-bitcoinalpha.csv.gz", {}, 783),
    ],
)
def test_known_indices_are_proved(shared, device, name, reading, index):
    graph = read(shared / "data" / "signed" / name, ReadOptions(duplicates="first", **reading), CPU)
    summary = solve(graph.to(device)).summary
    assert (summary["lower"], summary["upper"], summary["time_limit_reached"]) == (index, index, False)


WEIGHTS = {
    "counts": lambda random, size: np.ones(size),
    "integers and zeros": lambda random, size: random.integers(0, 6, size),
    "tenths": lambda random, size: random.integers(1, 30, size) / 10,
    "floats": lambda random, size: random.random(size),
    "wide range": lambda random, size: 10 ** random.uniform(-8, 8, size),
    "tiny": lambda random, size: 1e-300 * random.random(size),
    "subnormal": lambda random, size: 5e-324 * random.integers(1, 4, size),
    "huge": lambda random, size: 1e300 * random.random(size),
}


@pytest.mark.parametrize("kind", WEIGHTS)
def test_the_index_equals_brute_force(device, kind):
    for seed in range(25 if device == CPU else 8):
        random = np.random.default_rng(seed)
        vertices = random.integers(3, 14)
        rows = random_rows(seed, vertices, random.integers(vertices, vertices**2), random.uniform(0.2, 1))
        graph = make_graph(np.c_[rows[:, :2], rows[:, 2] * WEIGHTS[kind](random, len(rows))], vertices)
        summary = solve(graph.to(device), weighted=kind != "counts", seed=seed).summary
        assert summary["optimal"]
        assert summary["upper"] == pytest.approx(brute_force(vertices, *graph.edges[:3]), rel=1e-12, abs=0)


@pytest.mark.parametrize("kind", ["counts", "floats"])
def test_exact_solving_repairs_a_poor_upper_bound(monkeypatch, kind):
    """Without annealing, the edges that the gap allows to be frozen must still admit a best state."""
    monkeypatch.setattr(AnnealSeries, "exhausted", True)
    monkeypatch.setattr(AnnealSeries, "anneal", lambda self, camp, is_open: camp)
    monkeypatch.setattr(AnnealSeries, "polish", lambda self, camp: camp)
    for seed in range(15):
        rows = random_rows(seed, 12, 70, negative=0.6)
        weights = WEIGHTS[kind](np.random.default_rng(seed), len(rows))
        graph = make_graph(np.c_[rows[:, :2], rows[:, 2] * weights], 12)
        summary = solve(graph, weighted=True).summary
        assert summary["lower"] == summary["upper"] == pytest.approx(brute_force(12, *graph.edges[:3]))


def test_counts_ignore_weights(device):
    graph = make_graph([(0, 1, -5), (1, 2, 7), (2, 0, 0.5), (0, 3, 9), (3, 2, 0.25)], device=device)
    assert solve(graph).summary["upper"] == 1
    assert solve(graph, weighted=True).edges["frustrated"].to_pylist() == [False, False, True, False, True]


def test_the_exact_gain_is_what_cycles_cannot_show(device):
    """Seven enemies need 9 changes, but their 21 edges hold triangles to the amount of 7 only."""
    summary = solve(make_graph(enemies(7), device=device)).summary
    assert (summary["lower"], summary["exact_gain"], summary["optimal"]) == (9, 2, True)


def test_highs_proves_a_graph_too_large_to_enumerate():
    """Six cliques of five enemies need 4 changes each, and have enough best states to suit their links."""
    rows = [edge for clique in range(6) for edge in enemies(5, 5 * clique)]
    links = [(5 * clique + end, (5 * clique + 7 + end) % 30, 0.5) for clique in range(6) for end in (0, 1)]
    summary = solve(make_graph(rows + links), weighted=True).summary
    assert (summary["lower"], summary["upper"]) == (24, 24)


def test_a_gap_that_nothing_closes_is_not_called_optimal(monkeypatch):
    monkeypatch.setattr(exact, "MAX_EDGES", 0)
    result = solve(make_graph(enemies(7)))
    assert [result.summary[key] for key in ("lower", "upper", "time_limit_reached")] == [7, 9, False]
    assert "at least 7 and at most 9" in result.headline


@pytest.mark.parametrize("rows", [[], [(0, 0, -1)], [(0, 1, -1)], [(0, 1, -1), (1, 2, -1), (2, 0, 1)]])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_balanced_graph_needs_no_search(device, rows, weighted):
    result = solve(make_graph(rows, device=device), time_limit=1e-9, weighted=weighted)
    assert [result.summary[key] for key in ("upper", "cycles", "time_limit_reached")] == [0, 0, False]


def test_a_long_cycle_is_listed_whole(device):
    result = solve(make_graph(ring(70_000), device=device))
    assert result.summary["cycle_amount"] == 1 and len(result.cycles["nodes"][0]) == 70_000


def test_components(device):
    graph = make_graph([*enemies(3), *enemies(4, first=3), (6, 7, -1), (7, 8, 1), (8, 9, 1)], 11, device)
    whole, largest = solve(graph), solve(graph, components="largest")
    assert (whole.summary["upper"], largest.summary["upper"]) == (3, 2)
    assert largest.nodes["camp"].is_null().to_pylist() == [True] * 3 + [False] * 7 + [True]
    camp = whole.nodes["camp"].to_pylist()
    assert (sum(camp[:3]), sum(camp[3:10]), camp[10]) == (1, 2, 0)


@pytest.mark.parametrize("polls", [0, 1, 2, 3, 10, 70, 100, 200, 400, 900])
def test_a_search_cut_short_anywhere_still_gives_true_bounds(monkeypatch, polls):
    class Countdown(Deadline):
        left = polls

        @property
        def expired(self):
            self.left -= 1
            return self.left < 0

    monkeypatch.setattr(bounds, "TimeLimit", Countdown)
    result = solve(make_graph(enemies(15)))
    assert result.summary["time_limit_reached"] and "time limit" in result.headline
    assert result.summary["lower"] <= 49 <= result.summary["upper"]


def test_threads_do_not_change_the_result(monkeypatch):
    graph = make_graph(random_rows(3, 1500, 30_000, negative=0.06))
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    with_three = solve(graph)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert same(solve(graph), with_three)


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["counts", "integers and zeros", "floats"])
def test_both_devices_give_the_same_tables(monkeypatch, kind):
    monkeypatch.setattr(exact, "MAX_EDGES", 0)
    rows, weighted = random_rows(4, 150, 500, negative=0.15), kind != "counts"
    graph = make_graph(np.c_[rows[:, :2], rows[:, 2] * WEIGHTS[kind](np.random.default_rng(4), len(rows))])
    on_cpu = solve(graph, weighted=weighted)
    assert same(on_cpu, solve(graph.to(GPU), weighted=weighted))
    monkeypatch.setattr(problem, "GPU_BYTES_PER_EDGE", 2**50)  # a GPU that is too small still anneals
    assert same(on_cpu, solve(graph.to(GPU), weighted=weighted))


def test_too_many_vertices_are_refused(monkeypatch):
    monkeypatch.setattr(frustration, "MAX_VERTICES", 2)
    with pytest.raises(InputError, match="at most 2 vertices"):
        solve(make_graph(enemies(3)))


def test_weights_that_cannot_be_added_up_are_refused():
    with pytest.raises(InputError, match="scale them down"):
        solve(make_graph(enemies(3, weight=1e308)), weighted=True)


@pytest.mark.parametrize("scale", [1e-3, 1, 10, 100])
def test_weights_of_many_digits_are_proved_without_waiting_for_the_limit(scale):
    weights = scale * np.array([1234.567890124, 2345.678901234, -3456.789012345])
    summary = solve(make_graph(np.c_[[0, 1, 2], [1, 2, 0], weights]), weighted=True, time_limit=20).summary
    assert (summary["upper"], summary["optimal"], summary["time_limit_reached"]) == (weights[0], True, False)
