"""Contradictions, and `directed`, under which every row is an edge."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harary
from analyses.frustration.oracles import brute_force
from commands import harary as command
from commands import summary_of, table_of
from graphs import make_graph, random_rows
from harary.analyses.frustration import compute

pytestmark = [
    pytest.mark.filterwarnings("ignore::harary.HararyWarning"),
    pytest.mark.usefixtures("all_on_gpu"),
]
WEIGHTS = {
    "count": lambda random, size: random.integers(1, 4, size),
    "decimal": lambda random, size: random.integers(1, 30, size) / 10,
    "real": lambda random, size: random.lognormal(0, 3, size),
}


def contradictions_by_hand(rows):
    signs = defaultdict(set)
    for a, b, weight in rows:
        signs[frozenset((a, b))].add(weight < 0)
    both = sum(len(pair) == len(own) == 2 for pair, own in signs.items())
    return both + sum(a == b and weight < 0 for a, b, weight in rows)


def packed(cycles, rows, weighted):
    """The total of the amounts, checked in exact arithmetic."""
    left = defaultdict(Fraction)
    for a, b, weight in rows:
        left[frozenset((a, b)), math.copysign(1, weight)] += Fraction(abs(weight)) if weighted else 1
    for cycle in cycles.to_pylist():
        ring = cycle["nodes"]
        assert math.prod(cycle["signs"]) == -1 and cycle["amount"] > 0
        for a, b, sign in zip(ring, ring[1:] + ring[:1], cycle["signs"], strict=True):
            left[frozenset((a, b)), sign] -= Fraction(cycle["amount"])
    assert all(each >= 0 for each in left.values())
    return sum(map(Fraction, cycles["amount"].to_pylist()))


@pytest.mark.parametrize("kind", WEIGHTS)
@given(seed=st.integers(0, 999), vertices=st.integers(1, 10), count=st.sampled_from([1, 4, 20, 70]))
def test_small_multigraphs_against_brute_force(device, kind, seed, vertices, count):
    rows, weighted = random_rows(seed, vertices, count, negative=0.4).astype(float), kind != "count"
    rows[:, 2] *= WEIGHTS[kind](np.random.default_rng(seed), count)
    graph = make_graph(rows, vertices)
    result = harary.frustration(graph, directed=True, weighted=weighted, device=device.name, verify=True)
    source, target, weight, sign = graph.rows
    index = brute_force(vertices, source, target, weight if weighted else sign)
    summary = result.summary
    assert summary["lower"] == summary["upper"] == pytest.approx(index, rel=1e-11)
    assert summary["cycle_amount"] == packed(result.cycles, rows.tolist(), weighted)
    assert summary["contradictions"] == contradictions_by_hand(rows.tolist()) and summary["rows"] == count


def test_the_certificate_alone_proves_pairs_loops_and_longer_cycles(device):
    rows = [(0, 1, 1), (1, 0, -1), (0, 1, -1), (1, 2, 1), (2, 0, 1), (2, 2, -1), (1, 1, 1)]
    result = harary.frustration(make_graph(rows), directed=True, device=device.name, verify=True)
    assert sorted(map(len, result.cycles["nodes"].to_pylist())) == [1, 2, 3]
    assert (result.summary["upper"], result.summary["exact_gain"]) == (3, 0)


@pytest.mark.parametrize("duplicates", ["first", "mean", "drop"])
@pytest.mark.parametrize("text", ["A,B,1\nB,A,-1\n", "A,B,1\nA,A,-1\n"])
def test_a_contradiction_is_never_called_balanced(tmp_path, text, duplicates):
    (file := tmp_path / "in.csv").write_text("source,target,sign\n" + text)
    words = "frustration", file, "--duplicates", duplicates, "--verify", "--report", "-o"
    for folder, flags, index in (tmp_path / "edges", [], 0), (tmp_path / "rows", ["--directed"], 1):
        said = command(*words, folder, *flags).stdout
        figures, page = summary_of(folder)["frustration"], (folder / "report.html").read_text()
        assert (figures["contradictions"], figures["lower"], figures["upper"]) == (1, index, index)
        assert "1 contradiction " in said and "1 contradiction " in page and "is balanced" not in said + page


def test_nor_does_the_report_of_the_trees_call_it_balanced(tmp_path):
    (file := tmp_path / "in.csv").write_text("source,target,sign\nA,B,1\nB,A,-1\nB,C,1\n")
    command("balance", file, "--report", "-o", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text()
    assert "every cleaned edge" in page and "is balanced" not in page


def test_zeros_that_are_dropped_and_other_components_are_no_edges(device):
    rows = {
        "source": [0, 1, 0, 1, 5, 5, 6],
        "target": [1, 2, 1, 1, 6, 5, 5],
        "sign": [-1, 1, 0, -1, 1, -1, -1],
    }
    options = {"directed": True, "zeros": "drop", "components": "largest", "verify": True}
    summary = harary.frustration(rows, device=device.name, **options).summary
    assert (summary["upper"], summary["rows"], summary["contradictions"]) == (1, 3, 3)


def test_each_partition_counts_its_own_rows(device, tmp_path):
    groups = [random_rows(seed, 7, 30, negative=0.4) for seed in range(4)]
    lines = [f"{a},{b},{sign},{key}\n" for key, rows in enumerate(groups) for a, b, sign in rows]
    (file := tmp_path / "in.csv").write_text("source,target,sign,g\n" + "".join(lines))
    flags = "--directed", "--by", "g", "--verify", "--device", device.name
    command("frustration", file, "-o", tmp_path / "out", *flags)
    overview = table_of(tmp_path / "out", "overview").to_pydict()
    assert overview["frustration_upper"] == [brute_force(7, *rows.T) for rows in groups]
    assert overview["frustration_contradictions"] == [contradictions_by_hand(rows) for rows in groups]


@pytest.mark.parametrize("column, factor", [("amount", 2), ("signs", -1)])
def test_the_verifier_rejects_a_forged_certificate(monkeypatch, column, factor):
    def forged(*arguments, find=compute.find_bounds):
        bounds, field = find(*arguments), column.replace("amount", "amounts")
        spoilt = {field: getattr(bounds.certificate, field) * factor}
        return bounds._replace(certificate=bounds.certificate._replace(**spoilt))

    monkeypatch.setattr(compute, "find_bounds", forged)
    with pytest.raises(harary.RunError, match="verification failed"):
        harary.frustration(make_graph([(0, 1, 1), (1, 0, -1), (0, 0, -1)]), directed=True, verify=True)


def test_the_headline_says_that_weights_are_not_counted():
    def says_so(weight, **options):
        return "ignores the weights" in harary.frustration(make_graph([(0, 1, weight)]), **options).headline

    assert [says_so(-1), says_so(2.5), says_so(2.5, weighted=True)] == [False, True, False]


def test_samples_of_rows_are_refused():
    with pytest.raises(harary.UsageError, match="cannot be combined with directed"):
        harary.frustration(make_graph([(0, 1, 1)]), directed=True, null=5)
