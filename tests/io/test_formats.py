"""Each format, with its isolated vertices and its ways of being wrong."""

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy import io as scipy_io
from scipy import sparse

from harary.core.errors import InputError, UsageError
from views import edges_of, sizes_of, undirected, warned

MATRIX = np.array([[0, 1, -2, 0, 0], [1, 0, 0, 0, 0], [-2, 0, 0, 3, 0], [0, 0, 3, 0, 0], [0, 0, 0, 0, 0]])
BANNER = "%%MatrixMarket matrix coordinate real general\n"


def edges_of_matrix(ids):
    return {(frozenset((ids[u], ids[v])), MATRIX[u, v]) for u, v in zip(*MATRIX.nonzero(), strict=True)}


def graphml(body, keys='<key id="k" for="edge" attr.name="weight"/>'):
    return f"<graphml>{keys}<graph>\n{body}</graph></graphml>"


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize(
    ("ids", "header", "index"),
    [
        (range(5), False, False),
        (range(5), True, False),
        (range(5), True, True),
        (range(1, 6), True, True),
        ("abcde", True, False),
        ("abcde", False, True),
        ("abcde", True, True),
    ],
)
def test_dense_matrix(read_text, separator, ids, header, index):
    ids = list(ids)
    graph = read_text(pd.DataFrame(MATRIX, ids, ids).to_csv(sep=separator, header=header, index=index))
    assert (graph.ids.to_pylist(), undirected(graph)) == (ids, edges_of_matrix(ids))


def test_matrix_variants(read_text):
    assert edges_of(read_text(",a,b\na,0,-1\nb,-1,0\n")) == [("a", "b", -1)]
    assert sizes_of(read_text("0,1,0\n1,0,-1\n0,-1,0\n", format="matrix")) == (3, 2, 1)
    assert sizes_of(read_text("Ties\n,a,b,c\na,NA,,\nb,1,-,\nc,,-1,\n")) == (3, 2, 1)
    assert sizes_of(read_text(",x,y\na,1,0\nb,-1,0\nc,0,0\n", format="matrix", bipartite=True)) == (5, 2, 1)
    rows = "1,2,1,1400000000\n2,3,-1,1400000001\n3,4,1,1400000002\n4,1,1,1400000003\n"
    assert read_text(rows).origin.detected["format"] == "edges"


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.coo_array])
def test_matrix_market(read, tmp_path, layout, symmetry):
    scipy_io.mmwrite(tmp_path / "a.mtx", layout(MATRIX), symmetry=symmetry)
    graph = read(tmp_path / "a.mtx")
    assert (graph.node_count, undirected(graph)) == (5, edges_of_matrix(range(1, 6)))


def test_matrix_market_variants(read_text):
    assert sizes_of(read_text(BANNER + "2 3 2\n1 1 -1\n2 3 0\n", bipartite=True)) == (5, 1, 1)
    assert sizes_of(read_text(BANNER + "3 3 0\n")) == (3, 0, 0)
    assert not read_text(BANNER.replace("real", "pattern") + "3 3 1\n1 2\n").origin.detected["signed"]


@pytest.mark.parametrize("write", [nx.write_graphml_xml, nx.write_pajek])
def test_files_of_networkx(read, tmp_path, write):
    ids = ["a b", "é", "<c>", "d", "alone"]
    write(nx.relabel_nodes(nx.from_numpy_array(MATRIX), dict(enumerate(ids))), tmp_path / "graph")
    graph = read(tmp_path / "graph")
    assert (graph.node_count, undirected(graph)) == (5, edges_of_matrix(ids))


def test_pajek_sections(read_text):
    text = "*Network n\n*Vertices 5\n*Arcs\n1 2 -1 c Red\n2 3 c Blue\n*Edgeslist\n1 3 4\n"
    graph = read_text(text + "*Partition p\n*Vertices 5\n1\n")
    assert (graph.node_count, edges_of(graph)) == (5, [(1, 2, -1), (2, 3, 1), (1, 3, 1), (1, 4, 1)])
    assert edges_of(read_text("*Vertices 2\n*Matrix\n0 -1\n0 0\n")) == [(1, 2, -1)]
    graph = read_text("*Vertices 3 1\n*Edges\n2 1 -1\n", bipartite=True)
    assert (graph.part.tolist(), edges_of(graph)) == ([0, 1, 1], [(1, 2, -1)])
    assert warned(read_text('*Vertices 2\n1 "a"\n2 "a"\n*Edges\n1 2 -1\n'), "missing or repeated")


def test_graphml_attributes(read_text):
    key = '<key id="k" for="edge" attr.name="{}"><default>-2</default></key>'
    edge = '<edge source="1" target="2"/>'
    assert edges_of(read_text(graphml(edge, key.format("sign")))) == [(1, 2, -2)]
    assert warned(read_text(graphml(edge, key.format("mood"))), "--columns")
    assert edges_of(read_text(graphml(edge, key.format("mood")), columns="source,target,mood")) == [
        (1, 2, -2)
    ]


def test_json_lines(read_text):
    text = (
        f'{{"sign": -0.5, "to": {2**63 + 1}, "from": 1, "tags": []}}\n\n{{"from": 2, "to": 1, "sign": "+"}}\n'
    )
    assert edges_of(read_text(text)) == [(1, 2**63 + 1, -0.5), (2, 1, 1)]
    assert edges_of(read_text('["a", "b", -1]\n')) == [("a", "b", -1)]


def test_konect(read_text):
    graph = read_text("% bip signed\n% 3 1 2\n1 1 1\n1 2 -1 1400000000\n1 3 1\n")
    assert sizes_of(graph) == (4, 3, 1)
    assert warned(read_text("% sym signed\n% 3 2 2\n1 2 -1\n"), "declares 3 rows")


def test_parquet_keeps_types_and_reports_rows(read, tmp_path):
    path = tmp_path / "edges"
    ends = pa.array([1, 2, None], pa.int32()), pa.array([2, 3, 1], pa.int32())
    table = pa.table({"note": [[1], [], []], "to": ends[1], "from": ends[0], "weight": [0.5, -1, 1]})
    parquet.write_table(table[:2], path)
    assert (read(path).ids.type, edges_of(read(path))) == (pa.int32(), [(1, 2, 0.5), (2, 3, -1)])
    parquet.write_table(table, path)
    with pytest.raises(InputError, match="row 3: the source is null"):
        read(path)
    assert read(path, bad_rows="skip").origin.bad_rows["line"].to_pylist() == [3]
    parquet.write_table(pa.table({"u": pa.array(["1"]).dictionary_encode(), "v": ["2"], "sign": ["-"]}), path)
    assert edges_of(read(path)) == [("1", "2", -1)]


def test_parquet_partitioned_by_sign(read, tmp_path):
    table = pa.table({"source": [1, 2], "target": [2, 3], "sign": [-1, 1], "batch": [7, 8]})
    parquet.write_to_dataset(table, tmp_path, partition_cols=["batch", "sign"])
    assert edges_of(read(tmp_path)) == [(1, 2, -1), (2, 3, 1)]


REFUSED = [
    (",0,1,2\n0,0,1,-1\n1,1,0,1\n2,-1,1,0\n", "--format matrix"),
    ("1,2,1,4\n2,3,-1,2\n3,4,1,5\n4,1,1,3\n", "--format matrix or --format edges"),
    (",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,0\nTotal,1,1,0\n", "4 rows and 3 columns"),
    ("user,x,y,z\nann,5,1,0\nbob,2,0,4\n", "--bipartite"),
    ("0,1,0,1\n1,0,0,0\n0,0,0\n1,0,0,0\n", "line 3.*3 entries"),
    ("0,1,0,1,0,0,0,0,0,0\n1,0,0,0,0,0,0,0,0,0\n", "2 rows and 10 columns.*--bipartite"),
    (",a,b,c,d\na,0,1,0,0\nb,1,0,x,0\nc,0,0,0,0\nd,0,0,0,0\n", "line 3: 'x'"),
    (BANNER + "3 3 2\n1 2 1\n", "declares 2 entries and holds 1"),
    (BANNER + "3 3 1\n1 4 1\n", "line 3: the index '4'"),
    (BANNER + "3 3 999999999999\n1 2 1\n", "more than the file could hold"),
    (BANNER + "900000000 900000000 1\n1 2 1\n", "isolated"),
    (BANNER.replace("real", "complex") + "3 3 1\n1 2 1 1\n", "line 1"),
    ("*Vertices 99999999999\n*Edges\n1 2 1\n", "limit"),
    ("*Vertices 2\n*Edges\n1 3 1\n", "line 3"),
    ("*Vertices 2\n*Matrix\n0 1\n", "2 entries, not 4"),
    ("MULTICUT\n1 2 1\n2 3\n", "line 3"),
    ('{"u": 1, "v": 2, "w": 1}\n{"u": 1, "v": 2}\n', "line 2: the sign is missing"),
    ('{"u": 1, "v": 2, "w": 1}\n{"u": 1, \n', "line 2.*not JSON"),
    ('{"u": 1, "v": 2, "w": NaN}\n', "line 1"),
    ('{"u": 1, "v": 2}\n' * 300 + '{"u": 1, "v": 2, "sign": -1}\n', "line 301"),
    ('{"nodes": [{"id": 1}], "links": []}', "not JSON Lines"),
    ('[\n{"u": 1, "v": 2}\n]', "not JSON Lines"),
    ('<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + graphml('<node id="&b;"/>'), "document type"),
    (graphml('<edge source="a" target="b"/>'), "line 2: the sign is empty"),
    (graphml("<hyperedge/>"), "hyperedge"),
    (graphml('<edge source="a"'), "not well-formed"),
    ('<?xml version="1.0"?><svg/>', "'svg' rather than GraphML"),
    (b"PAR1\x15\0cut short", "not a whole Parquet file"),
]


@pytest.mark.parametrize(("content", "words"), REFUSED, ids=range(len(REFUSED)))
def test_refused(read_text, content, words):
    with pytest.raises(InputError, match=words):
        read_text(content)


def test_a_misspelt_format_gets_the_nearest(read_text):
    with pytest.raises(UsageError, match="'pajek'"):
        read_text("1,2,1\n", format="pajec")
