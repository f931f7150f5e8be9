"""The files and objects of other network tools: written by those tools where that is possible."""

import gzip
import pickle
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import feather, orc
from scipy import io as scipy_io
from scipy import sparse

import harary
from harary.core.errors import InputError
from harary.core.options.reading import ReadOptions
from harary.io import Source
from views import edges_of, rows_of, sizes_of, undirected, warned

IDS = ["ash tree", "élm", "fir & yew", "oak", "alone"]
MATRIX = np.array([[0, 1, -1e-05, 0, 0], [1, 0, 0, 0, 0], [-1e-05, 0, 0, 3, 0], [0, 0, 3, 0, 0], [0] * 5])
NETWORK = nx.relabel_nodes(nx.from_numpy_array(MATRIX), dict(enumerate(IDS)))


def assert_is_the_matrix(graph, ids):
    pairs = zip(*MATRIX.nonzero(), strict=True)
    assert (graph.node_count, undirected(graph)) == (
        5,
        {(frozenset((ids[u], ids[v])), MATRIX[u, v]) for u, v in pairs},
    )


def test_gml_of_networkx(read, read_text, tmp_path):
    nx.write_gml(NETWORK, tmp_path / "g")
    assert_is_the_matrix(read(tmp_path / "g"), IDS)
    text = (
        'Creator "me"\ngraph [ comment "two\nlines ]" directed 1 # note\nedge [ source 7 target 5 value -1 '
    )
    graph = read_text(
        text + "graphics [ weight 9 ] ] edge [ source 5 target 7 value 2 ] node [ id 5 ] node [ id 7 ] ]"
    )
    assert rows_of(graph) == [(7, 5, -1), (5, 7, 2)] and graph.origin.detected["directed"]
    assert sizes_of(read_text("graph [ node [ id 0 ] ]")) == (1, 0, 0)


def test_graphs_and_files_of_igraph(read, tmp_path):
    igraph = pytest.importorskip("igraph")
    network = igraph.Graph.Weighted_Adjacency(MATRIX.tolist(), mode="undirected")
    assert_is_the_matrix(read(network), range(5))
    network.vs["name"] = IDS
    assert_is_the_matrix(read(network), IDS)
    network.write_gml(str(tmp_path / "g"))
    assert_is_the_matrix(read(tmp_path / "g"), IDS)
    assert read(igraph.Graph.Bipartite([1, 0, 0], [(0, 1), (2, 0)]), bipartite=True).part.tolist() == [
        0,
        0,
        1,
    ]
    network.vs["name"] = list("abcde")
    network.write_lgl(str(tmp_path / "g"))
    with pytest.raises(InputError, match=r"is an LGL file.*Read_Lgl"):
        read(tmp_path / "g")


SAVERS = {
    "npy": lambda file: np.save(file, MATRIX),
    "npz": lambda file: np.savez_compressed(file, A=MATRIX, degree=MATRIX.sum(0)),
    "csr": lambda file: sparse.save_npz(file, sparse.csr_array(MATRIX)),
    "coo": lambda file: sparse.save_npz(file, sparse.coo_matrix(MATRIX)),
    "mat": lambda file: scipy_io.savemat(file, {"A": MATRIX, "n": 5, "xy": np.ones((5, 2))}),
    "struct": lambda file: scipy_io.savemat(
        file, {"Problem": {"A": sparse.csc_array(MATRIX), "name": "x"}}, do_compression=True
    ),
}


@pytest.mark.parametrize("kind", SAVERS)
def test_files_of_numpy_scipy_and_matlab(read, read_text, tmp_path, kind):
    with (tmp_path / "saved").open("wb") as file:
        SAVERS[kind](file)
    data = (tmp_path / "saved").read_bytes()
    for content in (data, gzip.compress(data)):
        assert_is_the_matrix(read_text(content), range(5))
    with pytest.raises(InputError, match=r"not a whole|cut short"):
        read_text(data[:-30])


@pytest.mark.parametrize("save", [np.savez, lambda file, **arrays: scipy_io.savemat(file, arrays)])
@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
@pytest.mark.parametrize("count", [2, 3, 7])
def test_ends_and_their_costs_as_two_arrays(read, tmp_path, save, turn, count):
    rows = [(at, at + 1, at - 1.5) for at in range(count)]
    ends = np.array([row[:2] for row in rows])
    with (tmp_path / "saved").open("wb") as file:
        save(file, uv=turn(ends) if count > 2 else ends, c=[row[2] for row in rows])
    assert rows_of(read(tmp_path / "saved")) == rows


@pytest.mark.parametrize("kind", ["orc", "feather"])
def test_orc_and_feather(read, read_text, tmp_path, monkeypatch, kind):
    frame, path = (
        pd.DataFrame({"to": ["b", "c"], "from": ["a", "b"], "weight": [0.5, -1]}),
        tmp_path / "table",
    )
    getattr(frame, f"to_{kind}")(path)
    assert (rows_of(read(path)), read(path).origin.detected["format"]) == (
        [("a", "b", 0.5), ("b", "c", -1)],
        kind,
    )
    assert read_text(gzip.compress(path.read_bytes())).edge_count == 2
    with pytest.raises(InputError, match=f"(?i)not a whole {kind} file"):
        read_text(path.read_bytes()[:-9])
    monkeypatch.setattr("harary.io.limits.RATIO_APPLIES_FROM_BYTES", 1 << 20)
    table = pa.table({"u": ["x" * 5000] * 9000, "v": ["y"] * 9000})
    (orc.write_table if kind == "orc" else feather.write_feather)(table, path, compression="zstd")
    with pytest.raises(InputError, match="expands more than the limit"):
        read(path)


@pytest.mark.parametrize("kind", ["orc", "feather"])
def test_unused_columns_of_orc_and_feather_are_not_read(read, tmp_path, monkeypatch, kind):
    monkeypatch.setattr("harary.io.limits.RATIO_APPLIES_FROM_BYTES", 2 << 20)
    table = pa.table({"u": [1] * 9000, "v": [2] * 9000, "sign": [-1] * 9000, "a.note": ["x" * 5000] * 9000})
    table = table.cast(pa.schema([field.with_nullable(False) for field in table.schema]))
    (orc.write_table if kind == "orc" else feather.write_feather)(table, tmp_path / "t", compression="zstd")
    assert edges_of(read(tmp_path / "t")) == [(1, 2, -1)]
    with Source(tmp_path / "t") as source:
        assert source.check(ReadOptions(format="edges"))["format"] == kind


def test_arrays_as_edge_lists_and_several_matrices(read, tmp_path):
    rows, path = [(1, 2, 1), (2, 3, -1)], tmp_path / "saved.npz"
    np.save(tmp_path / "rows.npy", rows)
    np.savez(path, sign=[1, -1], src=[1, 2], dst=[2, 3])
    assert edges_of(read(tmp_path / "rows.npy")) == edges_of(read(path)) == rows
    np.savez(path, like=np.abs(MATRIX), trust=MATRIX)
    with pytest.raises(InputError, match="'like', 'trust'; choose one with --relation"):
        read(path)
    assert_is_the_matrix(read(path, relation="trust"), range(5))
    np.savez(path, A=np.array([{}, {}]))
    with pytest.raises(InputError, match="not a whole NumPy file of numbers"):
        read(path)


@pytest.mark.parametrize(
    "text",
    [
        "dl n=4\nlabels:\na,b,c,d\ndata:\n0 1 -2 0\n1 0\n0 0\n-2 0 0 0 0 0 0 0\n",
        "DL\r\nN=4 NM=1\r\nFORMAT = FULLMATRIX DIAGONAL PRESENT\r\n"
        'ROW LABELS:\r\n"a"\r\n"b"\r\nc\r\nd\r\n'
        "COLUMN LABELS:\r\na b c d\r\nLEVEL LABELS:\r\nTIES\r\n"
        "DATA:\r\n0 1 -2 0 1 0 0 0 -2 0 0 0 0 0 0 0\r\n",
        "dl n = 4, format = fullmatrix\nlabels embedded\ndata:\n"
        "a b c d\na 0 1 -2 0\nb 1 0 0 0\nc -2 0 0 0\nd 0 0 0 0",
        "dl n=4 format=lowerhalf diagonal=absent\nlabels: a b c d\ndata:\n1\n-2 0\n0 0 0\n",
        "dl n=4 format=uh\nlabels:\na b c d\ndata:\n0 1 -2 0\n0 0 0\n0 0\n0\n",
        "dl n=4\nlabels:\na,b,c,d\nformat=edgelist1\ndata:\n1 2\n3 1 -2\n",
        "DL n=4 format=edgelist1\nlabels embedded:\ndata:\na b 1\nc a -2\nd\n",
        "DL n=4 format=edgelist1\nlabels embedded:\ndata:\na b 1\nc A -2\nd\n",
        "dl n=4\nlabels embedded\ndata:\nA B C D\na 0 1 -2 0\nb 1 0 0 0\nc -2 0 0 0\nd 0 0 0 0",
        "dl n=4 nm=2 format=el1\nlabels:\na b c d\nmatrix labels:\nlikes dislikes\n"
        "data:\n1 2 1\n!\n3 1 2\n!\n",
    ],
)
def test_ucinet(read_text, text):
    graph = read_text(text)
    assert (graph.ids.to_pylist(), undirected(graph)) == (
        list("abcd"),
        {(frozenset("ab"), 1), (frozenset("ac"), -2)},
    )


def test_ucinet_keeps_the_case_apart_where_the_count_needs_it(read_text):
    assert rows_of(read_text("dl n=2 format=el1\nlabels embedded\ndata:\na A -1\n")) == [("a", "A", -1)]


def test_ucinet_with_two_modes(read_text):
    assert sizes_of(read_text("dl nr=2, nc=3\ndata:\n1 0 -1\n0 0 1\n")) == (5, 3, 1)
    assert sizes_of(read_text("dl nr=2 nc=2 format=nodelist2\ndata:\n1 1 2\n2 1\n")) == (4, 3, 0)
    assert sizes_of(read_text("dl nr=1 nc=2 format=edgelist2\nlabels embedded\ndata:\na a -1\na b\n")) == (
        3,
        2,
        1,
    )


RELATIONS = '*Vertices 3\n*Arcs :1 "{}"\n1 2 3\n*Arcs :2 "{}"\n2 3 2\n3 1\n'


def test_relations_of_pajek(read_text):
    signed, other = [(1, 2, 3), (2, 3, -2), (3, 1, -1)], RELATIONS.format("praise", "blame")
    assert rows_of(read_text(RELATIONS.format("likes", "Dislikes"))) == signed
    with pytest.raises(InputError, match=r"several relations \(1 'praise', 2 'blame'\).*--relation"):
        read_text(other)
    assert rows_of(read_text(other, sign_map="praise=+,blame=-")) == signed
    assert rows_of(read_text(other, relation="Praise")) == rows_of(read_text(other, relation=1)) == signed[:1]
    assert sizes_of(read_text(other, relation="all")) == (3, 3, 0)
    assert (
        rows_of(read_text('*Vertices 3\n*Arcs :1 "ally"\n*Arcs :2 "enemy"\n*Arcs\n1: 1 2 3\n2: 2 3 2\n'))
        == signed[:2]
    )
    for text, words in ((other, "no edge of the relation 'gossip'"), ("1,2,1\n", "has no relations")):
        with pytest.raises(InputError, match=words):
            read_text(text, relation="gossip")


def test_negative_list_entries_and_drawing_keys_of_pajek(read_text):
    graph = read_text("*Vertices 3\n*Arcslist\n1 2 -3\n*Edges\n2 3 a1 30 k1 0.5\n")
    assert rows_of(graph) == [(1, 2, 1), (1, 3, -1), (2, 3, 1)] and warned(graph, "negative tie")


def test_sif(read, tmp_path):
    for name, text in [
        ("a.sif", "a activates b c\nb inhibits c\nd\n"),
        ("b.txt", "a\tactivates\tb\tc\nb\t-|\tc\nd\n"),
    ]:
        (tmp_path / name).write_text(text)
        graph = read(tmp_path / name)
        assert (graph.node_count, rows_of(graph)) == (4, [("a", "b", 1), ("a", "c", 1), ("b", "c", -1)])
    (tmp_path / "a.sif").write_text("a pp b\nb pd c\n")
    with pytest.raises(InputError, match=r"line 1: 'pp' .*--sign-map"):
        read(tmp_path / "a.sif")
    assert rows_of(read(tmp_path / "a.sif", sign_map="pp=+,pd=-")) == [("a", "b", 1), ("b", "c", -1)]


def test_graphml_of_cytoscape(read_text):
    keys = "".join(f'<key attr.name="{name}" for="node" id="{name}"/>' for name in ("weight", "interaction"))
    text = f'<graphml>{keys}<graph><node id="1"><data key="weight">-5</data></node>' + "{}</graph></graphml>"
    edge = '<edge source="1" target="2"><data key="interaction">{}</data></edge>'
    assert rows_of(read_text(text.format(edge.format("inhibits")))) == [(1, 2, -1)]
    assert warned(read_text(text.format(edge.format("pp"))), "No edge attribute ('interaction')")
    assert not read_text(text.format('<edge source="1" target="2"/>')).origin.detected["signed"]


KARATE = nx.karate_club_graph()
REFUSED = [
    ("\n".join(nx.generate_gexf(NETWORK)), "is GEXF.*read_gexf"),
    ("\n".join(nx.generate_adjlist(KARATE)), "is an adjacency list.*read_adjlist"),
    ("#x.py\n# GMT Sat\n# \n0 1 2\n1 2 3\n", "is an adjacency list"),
    ("1: 2 3\n2: 1 3\n3: 1 2\n", "is an adjacency list"),
    ("# a\nb 1\nc -1\n# b\nc 1\n", "is an LGL file"),
    ('// mine\nstrict digraph "G" {\na -> b [weight=-1];\n}\n', "DOT.*gv2gml"),
    ("graph {\na -- b\nb -- c\n}\n", "DOT"),
    (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "is R data.*write.csv"),
    (gzip.compress(b"X\n\0\0\0\3\0\4"), "is R data"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1", "XLS.*save the sheet as CSV"),
    (b"MATLAB 7.3 MAT-file", "-v7"),
    (pickle.dumps(NETWORK), "pickle"),
    ('{"directed": false, "multigraph": false, "graph": {}, "nodes": [{"id": 1}]}', "JSON"),
    ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]", "line 3: no node has the id '2'"),
    ("graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", "line 3: this node has no id of its own"),
    ("graph [\nnode [ id 1 ]\n", "cut short"),
    ('graph [\nnode [ label "a ]\n]', "quote is opened"),
    ("dl n=3\ndata:\n0 1 0\n1 0 0\n", "too few entries"),
    ("dl n=2\ndata:\n0 1\n1 0\n1\n", "line 5: '1' is past the end"),
    ("dl n=2 format=blockmatrix\ndata:\n", "UCINET's DL needs"),
    ("dl n=2 format=edgelist1\ndata:\n1 3 1\n", "line 3"),
    ("dl n=999999999 format=edgelist1\ndata:\n1 3 1\n", "isolated"),
    ("dl n=99999999\ndata:\n1 3 1\n", "more than the file could hold"),
    ("dl n=2 nm=2\ndata:\n0 1 1 0\n0 -1 -1 0\n", "several relations"),
]


@pytest.mark.parametrize(("content", "words"), REFUSED, ids=range(len(REFUSED)))
def test_refused(read_text, content, words):
    with pytest.raises(InputError, match=words):
        read_text(content)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:4], lambda data: data[3:], lambda data: b"PAR1" + data[9:]],
)
def test_damaged_parquet_is_called_so(read, tmp_path, damage):
    path = tmp_path / "edges.parquet"
    path.write_bytes(damage(pd.DataFrame({"u": [1], "v": [2]}).to_parquet()))
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read(path)


SAMPLES = [
    "\n".join(nx.generate_gml(NETWORK)),
    "dl n=3 nm=2 format=el1\nlabels:\na b c\nmatrix labels:\nlikes foes\ndata:\n1 2 1\n!\n3 1 2\n",
    "dl nr=2 nc=2 format=lh\nlabels embedded\ndata:\na b\na 0\nb -1 0\n",
    RELATIONS.format("likes", "foes") + "*Arcslist\n1 -2\n",
    "a b {'weight': -1}\n(1, 2) 3\n(2, 3, {'weight': np.int64(4)})\n",
    "a up b c\nb down c\nd\n",
    "Title\n,a,b,c\na,1\nb,-,1\nc,-0.5,NA,1\n",
    "1 0.5 -0.25\n1 0.5\n1\n",
    "4 3\n1 2 1\n2 3 -1\n3 1 1\n",
    "id,v1,v2,v3\n101,1,-1,1\n102,-1,1,0\n103,1,1,-1\n",
]


@settings(max_examples=600)
@given(
    st.sampled_from(SAMPLES),
    st.lists(
        st.tuples(st.integers(0, 400), st.integers(0, 6), st.text('019-. ,\n"[]{}():=!ax', max_size=3)),
        max_size=3,
    ),
    st.sampled_from([{}, {"bipartite": True}, {"bad_rows": "skip"}, {"format": "matrix"}]),
)
def test_an_edited_file_gives_a_graph_or_a_clear_error(tmp_path_factory, text, edits, options):
    for at, length, new in edits:
        text = text[: at % len(text)] + new + text[at % len(text) + length :]
    (path := tmp_path_factory.getbasetemp() / "edited").write_text(text)
    try:
        with warnings.catch_warnings(action="ignore", category=harary.HararyWarning):
            graph = harary.read(path, device="cpu", **options)
    except InputError as error:
        assert error.source.startswith(str(path))
    else:
        assert len(graph.to_arrow()) <= graph.origin.counts["rows"]
