"""The reference cases, and the counts of real published graphs."""

import csv
import json
import runpy
import warnings
from pathlib import Path
from types import FunctionType

import numpy as np
import pytest

import harary
from harary.core.errors import HararyWarning, InputError
from harary.graphs.graphbplus import read_graphbplus
from harary.io import Source
from views import edges_of, sizes_of

CASES = [
    json.loads(line)
    for name in ("input_cases.jsonl", "reported_cases.jsonl", "reported_logs.jsonl")
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()
]
OBJECTS = {
    name: make
    for name, make in runpy.run_path(str(Path(__file__).with_name("reported_objects.py"))).items()
    if isinstance(make, FunctionType)
}
# The counts of the cases hold under these options.
AS_COUNTED = {"duplicates": "first", "zeros": "positive"}
# Of the cases that allow an error, those that get one.
AMBIGUOUS = {"signal.tsv", "frame.csv", "edge_index.txt", "signalling.tsv", "serial.csv", "zone.csv"}


def keywords(flags):
    given = [flag.split() for flag in flags.split("--")[1:]]
    return AS_COUNTED | {name.replace("-", "_"): value[0] if value else True for name, *value in given}


def days_of(path, **options):
    with warnings.catch_warnings(action="ignore", category=HararyWarning):
        overview = harary.match(path, time="when", window="1d", device="cpu", **options).overview
    return [start.date().isoformat() for start in overview["window_start"].to_pylist()]


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_case(read, tmp_path, case):
    path, options = tmp_path / case["file"], keywords(case.get("options", ""))
    path.write_bytes(case["text"].encode(case.get("encoding", "utf-8")))
    if "error" in case or case["file"] in AMBIGUOUS:
        with pytest.raises(InputError) as caught:
            (days_of if "days" in case else read)(path, **options)
        assert (case.get("error") or case["or_error"]) in str(caught.value).replace(str(path), "").lower()
    elif "days" in case:
        assert days_of(path, **options) == case["days"]
    else:
        graph = read(path, **options)
        assert sizes_of(graph) == (case["nodes"], case["edges"], case["negative_edges"])
        assert "has_id" not in case or case["has_id"] in graph.ids.to_pylist()


@pytest.mark.parametrize("name", OBJECTS)
def test_object(read, tmp_path, monkeypatch, name):
    if name.startswith("delta"):
        pytest.importorskip("deltalake")
    monkeypatch.chdir(tmp_path)
    source, options, sizes, *word = OBJECTS[name]()
    if sizes is None:
        with pytest.raises(InputError, match=f"(?i){word[0]}"):
            read(source, **options)
    else:
        assert sizes_of(read(source, **AS_COUNTED | options)) == sizes


def test_published_graphs(read, shared):
    with (shared / "expected" / "counts.tsv").open() as table:
        expected = list(csv.DictReader(table, delimiter="\t"))
    found = [read(shared / "data" / "signed" / row["input"], **keywords(row["options"])) for row in expected]
    assert [sizes_of(graph) for graph in found] == [
        (int(row["nodes"]), int(row["edges"]), int(row["negative_edges"])) for row in expected
    ]
    for graph in found:
        counts = graph.origin.counts
        lost = sum(counts[key] for key in ("loops", "dropped_zeros", "repeated_rows", "dropped_pairs"))
        assert counts["rows"] == graph.edge_count + lost


def test_graphbplus_skips_the_first_line_and_drops_large_weights(device, tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("8,9,1\n1,2,2\n2,1,-1\n007, +3,0\n\n1,2,1\n")
    with pytest.warns(HararyWarning, match="outside -1..1: 1"):
        graph = read_graphbplus(path, Source(path), device)
    assert edges_of(graph) == [(2, 1, -1), (7, 3, 0)]
    assert graph.origin.counts["out_of_range"] == 1
    assert np.array_equal(graph.ids, [1, 2, 3, 7])


@pytest.mark.parametrize("row", ["a,2,1", "1,2,0.5", "1,2", "1 2 1", "# note", "1,2,x"])
def test_graphbplus_refuses_an_unreadable_row(device, tmp_path, row):
    path = tmp_path / "edges.csv"
    path.write_text(f"header\n1,2,1\n{row}\n2,3,1\n")
    with pytest.raises(InputError, match="line 3"):
        read_graphbplus(path, Source(path), device)
