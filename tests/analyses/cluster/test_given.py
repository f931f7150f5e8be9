"""The start and the constraints of `cluster`, from files."""

import operator

import numpy as np
import pytest

import harary
from commands import harary as command
from graphs import random_rows
from harary.algorithms.multicut import solver

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

EDGES = "source,target,weight\nann,bob,5\nbob,cy,4\nann,cy,3\ncy,dee,-2\ndee,eve,1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "edges.csv").write_text(EDGES)
    (tmp_path / "must.csv").write_text("source,target\ncy,dee\n")
    (tmp_path / "cannot.csv").write_text("source,target\nann,cy\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def groups_of(nodes):
    found = {}
    for row in nodes.to_pylist():
        found.setdefault(row["cluster"], []).append(row["node"])
    return sorted(" ".join(sorted(each)) for each in found.values())


@pytest.mark.parametrize("effort", ["fast", "default", "best"])
def test_constraints_hold(device, effort):
    links = {"must_link": "must.csv", "cannot_link": "cannot.csv"}
    result = harary.cluster("edges.csv", effort=effort, verify=True, device=device.name, **links)
    assert groups_of(result.nodes) == ["ann bob", "cy dee eve"] and result.summary["disagreements"] == 9


def test_a_file_counts_by_its_contents(folder):
    flags = "cluster", "edges.csv", "-o", "out", "--cannot-link", "cannot.csv"
    command(*flags)
    assert groups_of(harary.load("out").nodes) == ["ann bob", "cy", "dee eve"]
    assert "up to date" in command(*flags).stderr
    (folder / "cannot.csv").write_text("source,target\ndee,eve\n")
    assert "cannot" in command(*flags, code=2).stderr


def test_an_earlier_result_is_a_start_that_never_gets_worse(device):
    rows = random_rows(0, 200, 900, negative=0.45)
    earlier = harary.cluster(rows, output="earlier").summary["disagreements"]
    hasty = {"time_limit": 1e-9, "verify": True, "device": device.name}
    assert harary.cluster(rows, **hasty).summary["disagreements"] > earlier
    assert harary.cluster(rows, init="earlier/nodes.parquet", **hasty).summary["disagreements"] <= earlier


def test_a_start_may_have_names_for_labels_and_leave_vertices_out(folder):
    (folder / "start.csv").write_text("id,party\nann,red\nbob,\ndee,red\n")
    assert groups_of(harary.cluster("edges.csv", init="start.csv", verify=True).nodes) == [
        "ann bob cy",
        "dee eve",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"must_link": "must.csv", "cannot_link": "must.csv"}, r"must.csv: .*\('cy', 'dee'\) is joined"),
        ({"must_link": "must.csv", "clusters": 2}, "must_link does not go with a set number"),
        ({"init": "wide.csv"}, "wide.csv: needs the ids and one more column"),
    ],
)
def test_a_mistake_is_named(folder, options, words):
    (folder / "wide.csv").write_text("id,age,party\nann,3,red\n")
    with pytest.raises(harary.UsageError, match=words):
        harary.cluster("edges.csv", **options)


@pytest.mark.parametrize("seed", range(3))
def test_no_step_that_keeps_the_constraints_gains(folder, seed):
    """The verifier looks for one."""
    pairs = random_rows(seed + 9, 60, 40)[:, :2]
    for name, keeps in (("must", operator.eq), ("cannot", operator.ne)):
        lines = [f"{a},{b}\n" for a, b in pairs if keeps(a % 3, b % 3)]
        (folder / f"{name}.csv").write_text("".join(["source,target\n", *lines]))
    rows = random_rows(seed, 60, 400, negative=0.3)
    harary.cluster(rows, must_link="must.csv", cannot_link="cannot.csv", alpha=0.3, verify=True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"must_link": "must.csv"}, "must-link"),
        ({"cannot_link": "cannot.csv"}, "cannot-link"),
        ({"init": "start.csv"}, "the start"),
    ],
)
def test_the_verifier_finds_what_is_ignored(folder, monkeypatch, options, words):
    (folder / "start.csv").write_text("id,cluster\nann,0\nbob,0\ncy,0\ndee,1\neve,1\n")
    monkeypatch.setattr(solver, "solve", lambda *_: solver.Solution(np.int32([0, 0, 0, 3, 4]), 0, True))
    with pytest.raises(harary.RunError, match=words):
        harary.cluster("edges.csv", verify=True, device="cpu", **options)
