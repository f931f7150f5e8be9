import csv
import datetime
import json
import re

import duckdb
import networkx as nx
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harary
from harary.core.errors import InputError
from harary.storage.export import graphml, write_csv, write_graphml

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", "\t=1", "\r=1", "  =1", "\uff1d1", 'a;"=1', "a\n=1", "-007"]


def cells(path, separator=","):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


def runs_as_formula(cell):
    return cell.strip().startswith(tuple("=+-@\uff1d")) and not re.fullmatch(r"-\d+(\.\d+)?", cell)


@given(st.lists(st.text("=+-@'\";,\t\r\n a1", min_size=1, max_size=6), unique=True).map(FORMULAS.__add__))
def test_no_text_runs_as_a_formula_and_no_two_ids_merge(tmp_path, texts):
    table = pa.table({"n": range(len(texts)), "=cmd": texts, "coded": pa.array(texts).dictionary_encode()})
    write_csv(table, tmp_path / "t.csv")
    for separator in ",;\t":
        assert not [
            cell for row in cells(tmp_path / "t.csv", separator) for cell in row if runs_as_formula(cell)
        ]
    written = [row[1] for row in cells(tmp_path / "t.csv")[1:]]
    assert len(set(written)) == len(set(texts))
    assert [text.replace("'", "") for text in written] == [text.replace("'", "") for text in texts]


def test_numbers_and_harmless_text_are_unchanged_in_every_reader(tmp_path):
    columns = {
        "id": ["a-b", 'say "hi",\nZoë', "-5"],
        "sign": [-1, 1, 2**53 + 1],
        "weight": [-0.1, 1e-300, 2.0],
    }
    write_csv(pa.table(columns), path := tmp_path / "t.csv")
    assert pd.read_csv(path).to_dict("list") == columns
    assert pl.read_csv(path).to_dict(as_series=False) == columns
    assert duckdb.read_csv(str(path)).fetchall() == list(zip(*columns.values(), strict=True))


def test_lists_are_json_and_nulls_are_empty(tmp_path):
    table = pa.table({"texts": [["=a", "b,c"], None], "numbers": [[-1, 2], []], "flag": [None, True]})
    write_csv(table, tmp_path / "t.csv")
    _, first, second = cells(tmp_path / "t.csv")
    assert [json.loads(cell) for cell in first[:2]] == [["=a", "b,c"], [-1, 2]]
    assert (first[2], second) == ("", ["", "[]", "true"])


def test_an_empty_table_keeps_its_header(tmp_path):
    write_csv(pa.table({"a b": pa.array([], pa.string())}), tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv") == [["a b"]]


def exported(tmp_path, edges, **options):
    pq.write_table(pa.table(edges), tmp_path / "edges.parquet")
    harary.match(tmp_path / "edges.parquet", output=tmp_path / "out", device="cpu", **options)
    saved = harary.load(tmp_path / "out")
    write_graphml(saved, tmp_path / "graph.graphml")
    return saved, nx.read_graphml(tmp_path / "graph.graphml")


def without_nulls(row):
    return {key: value for key, value in row.items() if value is not None}


def test_graphml_holds_every_value_whatever_the_text(tmp_path, monkeypatch):
    monkeypatch.setattr(graphml, "ROWS_AT_ONCE", 2)
    ids = ["</node>", 'a&"b', "]]>", "tab\there\r\nnow", "名前"]
    extra = {
        "id": ids[:2],
        "name": ["<Ann>", None],
        '"<&': [float("inf"), 0.1],
        "day": [datetime.date.min] * 2,
    }
    pq.write_table(pa.table(extra), tmp_path / "names.parquet")
    edges = {"source": ids[:-1], "target": ids[1:], "weight": [0.0, -2.5, 1.0, 3.0]}
    saved, graph = exported(tmp_path, edges, attributes=tmp_path / "names.parquet", zeros="positive")

    assert (len(graph), graph.number_of_edges(), graph.is_directed()) == (5, 4, False)
    for row in map(without_nulls, saved.nodes.to_pylist()):
        node, dates = row.pop("node"), {"day": "0001-01-01"} if "day" in row else {}
        assert graph.nodes[node] == row | dates | {"label": row.get("name", node)}
    for row in saved.edges.to_pylist():
        ends, row["signed_weight"] = (row.pop("source"), row.pop("target")), row.pop("weight")
        assert graph.edges[ends] == row


def test_graphml_keeps_the_parts_of_a_bipartite_graph_apart(tmp_path):
    _, graph = exported(tmp_path, {"source": [1, 1], "target": [1, 2], "sign": [1, -1]}, bipartite=True)
    assert sorted(graph.edges(data="sign")) == [("0:1", "1:1", 1), ("0:1", "1:2", -1)]
    assert graph.nodes["1:2"]["node"] == 2


def test_graphml_pictures_control_characters(tmp_path):
    _, graph = exported(tmp_path, {"source": ["a\x07"], "target": ["a\x1b"], "sign": [-1]})
    assert list(graph.edges) == [("a\N{SYMBOL FOR BELL}", "a\N{SYMBOL FOR ESCAPE}")]


def test_graphml_never_merges_two_ids(tmp_path):
    with pytest.raises(InputError, match="control characters"):
        exported(tmp_path, {"source": ["a\x07"], "target": ["a\N{SYMBOL FOR BELL}"], "sign": [-1]})
