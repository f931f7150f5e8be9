"""`harary graphbplus` against output files of graphB+ itself."""

import csv
import hashlib
import runpy
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow.csv import write_csv

import harary as api
from commands import harary

TINY = Path(__file__).parents[2] / "fixtures" / "graphbplus"
REFERENCE_ROWS = 21
assert TINY.is_dir()


def sorted_lines(file):
    return sorted(file.read_bytes().splitlines(keepends=True))


@pytest.mark.parametrize("source", sorted(TINY.glob("*.csv")), ids=lambda path: path.stem)
def test_tiny_graphs(device, source, tmp_path):
    harary("graphbplus", source, 100, tmp_path / "out.csv", "--device", device.name)
    assert sorted_lines(tmp_path / "out.csv") == sorted_lines(source.with_suffix(".100.out"))


def signs_only(shared, name):
    """A reference graph's rows, with each weight replaced by its sign."""
    if not (shared / "data" / "signed" / name).exists():
        return runpy.run_path(str(shared / "reference" / "make_graph.py"))["rows"](name)
    graph = api.read(shared / "data" / "signed" / name, device="cpu", duplicates="first")
    return (
        graph.ids_of(graph.rows.source),
        graph.ids_of(graph.rows.target),
        np.sign(graph.rows.weight).astype(int),
    )


@pytest.mark.parametrize("row", range(REFERENCE_ROWS))
def test_reference_checksums(device, shared, row, tmp_path):
    cases = list(
        csv.DictReader((shared / "expected" / "graphbplus.tsv").read_text().splitlines(), delimiter="\t")
    )
    assert len(cases) == REFERENCE_ROWS
    write_csv(
        pa.table(list(signs_only(shared, cases[row]["input"])), names=["a", "b", "sign"]), tmp_path / "in.csv"
    )
    harary(
        "graphbplus", tmp_path / "in.csv", cases[row]["trees"], tmp_path / "out.csv", "--device", device.name
    )
    assert hashlib.sha256(b"".join(sorted_lines(tmp_path / "out.csv"))).hexdigest() == cases[row]["sha256"]


def test_balance_holds_the_same_values_unrounded(device, tmp_path):
    rows = np.c_[np.random.default_rng(3).integers(-40, 40, (300, 2)), np.resize([1, -1, 0, 1], 300)]
    np.savetxt(tmp_path / "in.csv", rows, "%d", ",", header="from,to,sign", comments="")
    harary("graphbplus", tmp_path / "in.csv", 77, tmp_path / "out.csv", "--device", device.name)
    rules = {"duplicates": "first", "zeros": "positive"}
    nodes = api.balance(tmp_path / "in.csv", 77, device=device.name, **rules).nodes.to_pylist()
    lines = {f"{row['node']},{100 * row['status']:.1f}" for row in nodes if row["status"] is not None}
    assert lines == set((tmp_path / "out.csv").read_text().splitlines()[1 : 1 + len(lines)])


def test_no_file_is_replaced_unasked(tmp_path):
    source, target = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("a,b,sign\n1,2,1\n2,3,-1\n")
    target.write_text("mine")
    assert "--overwrite" in harary("graphbplus", source, 4, target, code=2).stderr
    assert "is the input" in harary("graphbplus", source, 4, source, "--overwrite", code=2).stderr
    assert "cannot write" in harary("graphbplus", source, 4, tmp_path / "none" / "out.csv", code=2).stderr
    assert target.read_text() == "mine"
    harary("graphbplus", source, 4, target, "--overwrite")
    assert target.read_text().startswith("original node ID")


def test_an_earlier_output_and_an_empty_file_are_replaced(tmp_path):
    source, target = next(TINY.glob("*.csv")), tmp_path / "out.csv"
    for before in (b"", source.with_suffix(".100.out").read_bytes()[:-9]):
        target.write_bytes(before)
        harary("graphbplus", source, 3, target)
        harary("graphbplus", source, 100, target)
        assert sorted_lines(target) == sorted_lines(source.with_suffix(".100.out"))


def test_an_unreadable_row_is_not_the_end_of_the_file(tmp_path):
    (tmp_path / "in.csv").write_text("a,b,sign\n1,2,1\n2,three,-1\n3,4,1\n")
    assert "line 3" in harary("graphbplus", tmp_path / "in.csv", 4, tmp_path / "out.csv", code=2).stderr
    assert not (tmp_path / "out.csv").exists()
