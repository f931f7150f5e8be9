"""Objects of other libraries, in and out."""

import importlib
import uuid

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import harary
from harary.core.errors import InputError, UsageError
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read as read_input
from harary.io import Source
from harary_kernels.runtime.device import CPU, GPU
from views import edges_of, sizes_of, undirected

COLUMNS = {"sign": [1.5, -2.0], "Target": ["b", "NA"], "Source": ["007", "b"]}
EDGES = [("007", "b", 1.5), ("b", "NA", -2)]
MATRIX = np.array([[0, 1, 0, 0], [1, 0, -2, 0], [0, -2, 0, 0], [0, 0, 0, 0]])


def polars():
    return pytest.importorskip("polars")


TABLES = {
    "pandas": lambda: pd.DataFrame(COLUMNS, index=[7, 3]),
    "categories": lambda: pd.DataFrame(COLUMNS).astype({"Source": "category", "Target": object}),
    "indexed": lambda: pd.DataFrame(COLUMNS).set_index(["Source", "Target"]),
    "unnamed": lambda: pd.DataFrame(EDGES),
    "polars": lambda: polars().DataFrame(COLUMNS).cast({"Source": polars().Categorical}),
    "lazy": lambda: polars().LazyFrame(COLUMNS),
    "arrow": lambda: pa.concat_tables([pa.table(COLUMNS)[:1], pa.table(COLUMNS)[1:]]),
    "batch": lambda: pa.record_batch(COLUMNS),
    "dict": lambda: COLUMNS,
    "list": lambda: EDGES,
    "series": lambda: pd.DataFrame(COLUMNS).set_index(["Source", "Target"])["sign"],
    "keyed": lambda: pd.Series({edge[:2]: edge[2] for edge in EDGES}),
    "columns": lambda: tuple(pd.DataFrame(COLUMNS)[name] for name in ("Source", "Target", "sign")),
    "data": lambda: [(u, v, {"year": 2001, "weight": weight}) for u, v, weight in EDGES],
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables(read, kind):
    graph = read(TABLES[kind]())
    assert (edges_of(graph), graph.origin.checksum) == (EDGES, None)
    assert Source(TABLES[kind]()).estimate_rows() in (0, 2)


def test_ids_and_signs_of_rarer_types(read):
    ids = [uuid.UUID(int=7), uuid.UUID(int=8)]
    column = pa.array([each.bytes for each in ids], pa.uuid())
    assert edges_of(read({"u": column[:1], "v": column[1:]})) == [(*map(str, ids), 1)]
    wide = polars().DataFrame({"u": [2**70], "v": [1]}, dict.fromkeys("uv", polars().Int128))
    assert edges_of(read(wide)) == [(str(2**70), "1", 1)]
    graph = read({"u": [1, 2], "v": [2, 3], "hostile": [True, False]}, sign_map="true=-,false=+")
    assert (edges_of(graph), graph.origin.warnings) == ([(1, 2, -1), (2, 3, 1)], ())


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
def test_the_ties_of_an_undirected_graph_are_mutual(device, kind):
    network = kind(nx.gnp_random_graph(12, 0.4, seed=1))
    for u, v, data in network.edges(data=True):
        data["sign"] = (-1) ** (u * v)
    found, both_ways = (
        harary.triangles(each, directed=True, device=device.name).triads.to_pylist()
        for each in (network, network.to_directed())
    )
    assert found == both_ways
    closed = sum(row["count"] for row in found if row["type"].startswith("300"))
    assert closed == sum(nx.triangles(nx.Graph(network)).values()) // 3 > 0


def test_ids_never_pass_through_floats(read):
    assert edges_of(read([(2**64 - 1, 2**53 + 1, -1)])) == [(2**64 - 1, 2**53 + 1, -1)]
    assert edges_of(read(np.array([[1.0, 2.0, -0.5]]))) == [(1, 2, -0.5)]
    assert edges_of(read(pd.DataFrame({"u": [1, "x"], "v": [2, 1]}))) == [("1", "2", 1), ("x", "1", 1)]
    with pytest.raises(InputError, match="row 1: the source"):
        read(np.array([[2.0**53, 2, 1]]))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (pd.DataFrame({"u": [1, 2], "v": [2, 3], "sign": [1, np.nan]}), "row 2: the sign is null"),
        (pa.table({"u": [1], "v": [2], "sign": [np.inf]}), "row 1"),
        (pa.table({"u": ["a", ""], "v": ["b", "c"]}), "row 2: the source is empty"),
        (pa.table({"u": [[1]], "v": [2]}), "the source column has the type"),
        (pd.DataFrame({"u": [], "v": [], "sign": []}), "no edges"),
        (pd.DataFrame({"u": [1]}), "one column"),
        ([(1, 2, 1), (2, 3)], "item 2"),
        (sparse.csr_array((2, 3)), "--bipartite"),
        (sparse.csr_array([[0, np.nan], [0, 0]]), r"entry \(0, 1\)"),
        (nx.Graph([(1, "1")]), "same name"),
        (nx.Graph([(1, 2, {"sign": 1}), (2, 3)]), "row 2: the sign is null"),
        (pd.Series([1, -1]), "levels of its index"),
        ((np.ones((3, 2)), np.ones(4)), "shape"),
        (3, "cannot read"),
    ],
)
def test_refused(read, source, words):
    with pytest.raises(UsageError, match=words):
        read(source)


@pytest.mark.parametrize(
    "make",
    [np.asarray, np.ndarray.tolist, sparse.csr_array, sparse.coo_matrix, pd.DataFrame, nx.from_numpy_array],
)
def test_matrices_and_graphs_keep_isolated_vertices(read, make):
    graph = read(make(MATRIX))
    assert (graph.node_count, edges_of(graph)) == (4, [(0, 1, 1), (1, 2, -2)])


def test_labelled_matrix_and_multigraph(read):
    frame = pd.DataFrame([[-1, 0], [0, -1]], index=["a", "b"], columns=["b", "a"])
    assert edges_of(read(frame)) == [("a", "b", -1)]
    network = nx.MultiDiGraph([((0, 1), "x", {"sign": 1}), ("x", (0, 1), {"sign": -3})])
    assert edges_of(read(network, duplicates="sum")) == [("(0, 1)", "x", -2)]


@pytest.mark.parametrize("kind", ["arrow", "pandas", "polars", "networkx", "scipy"])
def test_round_trip(read, kind):
    pytest.importorskip(kind.replace("arrow", "pyarrow"))
    graph = read([(0, 1, 0.5), (2, 1, -2), (3, 3, 1)])
    again = read(getattr(graph, f"to_{kind}")())
    assert (undirected(again), again.origin.warnings) == (undirected(graph), ())
    assert again.node_count == (4 if kind in ("networkx", "scipy") else 3)


def test_zero_weights_and_shared_ids_survive_conversion(read):
    assert sizes_of(read(read([(0, 1, 0)], zeros="negative").to_scipy())) == (2, 1, 1)
    network = read([(1, 1, -1), (1, 2, 1)], bipartite=True).to_networkx()
    assert set(network.edges) == {((1, 0), (1, 1)), ((1, 0), (2, 1))}
    assert sizes_of(read(network, bipartite=True)) == (3, 2, 1)


@pytest.mark.gpu("cudf")
@pytest.mark.filterwarnings("ignore:Of 3 ids")
@pytest.mark.parametrize(
    "columns",
    [
        COLUMNS,
        {"u": np.array([1, 2], np.int32), "v": np.array([2, 3], np.int32), "sign": ["+", "-0,5"]},
        {"u": np.array([2**63, 2], np.uint64), "v": [2, 3], "sign": [1, -1], "weight": [0.5, -2]},
        {"u": pd.Categorical(["x", "2"]), "v": [2, 3], "sign": [True, False]},
    ],
)
def test_a_cudf_frame_stays_on_the_device(monkeypatch, columns):
    cudf = importlib.import_module("cudf")
    options = ReadOptions(threshold=0.25)
    expected = read_input(pd.DataFrame(columns), options, CPU)
    frame = cudf.from_pandas(pd.DataFrame(columns, index=[5, 4]))
    assert Source(frame).is_on_gpu
    monkeypatch.setattr("harary.io.gpu.frames.read_columns", None)  # the way through the host
    graph = read_input(frame, options, GPU)
    assert (graph.ids, edges_of(graph)) == (expected.ids, edges_of(expected))
    assert graph.to_cudf().to_arrow().to_pylist() == expected.to_arrow().to_pylist()
    assert edges_of(read_input(graph.to_cudf(), ReadOptions(), CPU)) == edges_of(expected)


@pytest.mark.gpu("cudf")
def test_a_cudf_frame_with_a_null_names_the_row():
    frame = importlib.import_module("cudf").DataFrame({"u": [1, None], "v": [2, 3], "sign": [-1, 1]})
    with pytest.raises(InputError, match="row 2: the source is null"):
        read_input(frame, ReadOptions(), GPU)


@pytest.mark.gpu("cudf", "cugraph")
@pytest.mark.filterwarnings("ignore:Isolated vertices left out")
@pytest.mark.parametrize("ids", [[10, 20, 30, 40], ["a", "b", "c", "d"]], ids=["integers", "text"])
def test_cugraph_round_trip(ids):
    a, b, c, alone = ids
    graph = read_input([(a, b, 0.5), (c, b, -2), (alone, alone, 1)], ReadOptions(), GPU)
    network = graph.to_cugraph()
    held = network.view_edge_list().to_arrow().to_pylist()
    assert {(frozenset((row["source"], row["target"])), row["weight"]) for row in held} == undirected(graph)
    again = read_input(network, ReadOptions(), GPU)
    assert Source(network).is_on_gpu and Source(network).estimate_rows() == 2
    assert undirected(again) == undirected(graph)
    assert again.node_count == (4 if isinstance(a, int) else 3)


@pytest.mark.gpu("cudf", "cugraph")
@pytest.mark.parametrize("directed", [False, True])
def test_cugraph_directions_are_not_averaged(directed):
    cudf, cugraph = map(importlib.import_module, ("cudf", "cugraph"))
    network = cugraph.Graph(directed=directed)
    frame = cudf.DataFrame({"x": [1, 2, 2], "y": [2, 1, 3], "z": [-1.0, 3.0, 1.0]})
    network.from_cudf_edgelist(frame, "x", "y", edge_attr="z")
    assert edges_of(read_input(network, ReadOptions(duplicates="negative"), GPU)) == [(1, 2, -1), (2, 3, 1)]


@pytest.mark.gpu("cudf", "cugraph")
def test_cugraph_from_an_adjacency_list():
    cudf, cugraph = map(importlib.import_module, ("cudf", "cugraph"))
    matrix, network = sparse.csr_array(MATRIX.astype(float)), cugraph.Graph(directed=True)
    network.from_cudf_adjlist(*map(cudf.Series, (matrix.indptr, matrix.indices, matrix.data)))
    graph = read_input(network, ReadOptions(), GPU)
    assert sizes_of(graph) == (4, 2, 1)
