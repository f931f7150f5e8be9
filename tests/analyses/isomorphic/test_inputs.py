"""What is read, and what of it a mapping must preserve."""

import gzip
import warnings

import networkx as nx
import numpy as np
import pytest
from scipy.io import mmwrite

from analyses.isomorphic.cases import compare, sort_out
from harary.core.errors import HararyWarning, InputError, UsageError
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read
from harary_kernels.runtime.device import CPU


@pytest.fixture
def saved(tmp_path):
    def save(content, name=None):
        path = tmp_path / (name or f"input-{len(list(tmp_path.iterdir()))}")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def pairs_in(path):
    graph = read(path, ReadOptions(), CPU)
    ends = (graph.ids_of(end).to_pylist() for end in graph.rows[:2])
    return graph.ids.to_pylist(), sorted(map(sorted, zip(*ends, strict=True)))


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("vertices", [2, 3, 4, 8, 16, 17, 62, 63, 64, 300])
def test_graph6_and_sparse6_give_what_networkx_wrote(saved, vertices, header):
    for seed in range(4):
        graph = nx.gnm_random_graph(vertices, seed * vertices // 2, seed)
        expected = list(graph), sorted(map(sorted, graph.edges))
        assert pairs_in(saved(nx.to_graph6_bytes(graph, header=header))) == expected
        multigraph = nx.MultiGraph([*graph.edges, *list(graph.edges)[:1], (seed % vertices, seed % vertices)])
        multigraph.add_nodes_from(graph)
        expected = list(graph), sorted(map(sorted, multigraph.edges()))
        assert pairs_in(saved(nx.to_sparse6_bytes(multigraph, header=header))) == expected


def test_sparse6_holds_more_vertices_than_three_characters_count(saved):
    graph = nx.empty_graph(2**18)
    graph.add_edge(5, 2**18 - 1)
    assert pairs_in(saved(nx.to_sparse6_bytes(graph))) == (list(graph), [[5, 2**18 - 1]])


def test_dimacs_keeps_isolated_vertices_and_says_that_colours_are_left_out(saved):
    path = saved("c a path\r\n\r\np edge 4 2\r\nn 1 7\r\ne 1 2\r\nc between\r\n e 03  2 -1.5\r\n")
    with pytest.warns(HararyWarning, match="colours .* are not read"):
        assert pairs_in(path) == ([1, 2, 3, 4], [[1, 2], [2, 3]])
        assert read(path, ReadOptions(), CPU).rows.weight.tolist() == [1, -1.5]


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        ("C~\nC~\n", None, "holds 2 graphs; sort them with `harary classes`"),
        ("C~\n\nD~\n", "a.g6", "line 3: graph6 takes 2 characters .* has 1"),
        ("Bx\n", "a.g6", "line 1: the last character has edges beyond"),
        (">>graph6<<C 1\n", None, "line 1: .* is neither graph6 nor sparse6"),
        (">>digraph6<<&B?o\n", None, "digraph6 and incremental sparse6 are not read"),
        ("\n", "a.g6", "holds no graph"),
        (":~~~~~~~~\n", None, "line 1: declares 68,719,476,735 vertices"),
        ("p edge 3 2\ne 1 2\n", None, "line 1: declares 2 edges and holds 1"),
        ("p edge 3 1\ne 0 2\n", None, "line 2: .* does not join two of the vertices 1 to 3"),
        ("p edge 3 1\ne 1\n", None, "line 2: 'e 1' is not an edge"),
        ("p edge 3 1\ne 1 2 heavy\n", None, "line 2: .*heavy"),
        ("p edge 999999999 1\ne 1 2\n", None, "would be isolated"),
    ],
)
def test_bad_files_are_explained(saved, content, name, words):
    with pytest.raises(InputError, match=words):
        read(saved(content, name), ReadOptions(), CPU)


def test_all_formats_give_one_graph(saved, device):
    graph = nx.petersen_graph()
    graph.add_node(10)
    matrix = "".join(" ".join(map(str, row)) + " \n" for row in nx.to_numpy_array(graph, dtype=int))
    dimacs = "p edge 11 15\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in graph.edges)
    files = [saved(matrix, "g1.txt"), saved(dimacs), saved(gzip.compress(nx.to_sparse6_bytes(graph)))]
    result = sort_out([*files, graph, nx.petersen_graph()], device, signs=False)
    assert result.classes["class"].to_pylist() == [0, 0, 0, 0, 1]


def test_a_matrix_that_could_be_an_edge_list_names_the_flag(saved):
    path, triangle = saved("0 1 1\n1 0 -1\n1 1 0\n"), saved("a,b,1\nb,c,-1\nc,a,1\n")
    with pytest.warns(HararyWarning, match="read as 3 edges.*--format matrix"):
        assert not compare(path, triangle)
    assert compare(saved("0 1 1\n1 0 -1\n1 -1 0\n"), triangle)


@pytest.mark.filterwarnings("error::harary.HararyWarning")
def test_an_unsigned_matrix_needs_no_warning(saved):
    assert compare(saved("0 1 0 1\n1 0 1 0\n" * 2), saved("0 0 1 1\n" * 2 + "1 1 0 0\n" * 2))


def test_each_graph_of_a_folder_has_a_row(saved, tmp_path, device):
    first, second = saved("Bw\n?\n>>sparse6<<:Bd\nB?\n", "1.g6"), saved("x,y,1\ny,z,1\nz,x,-1\n", "2.csv")
    assert sort_out([tmp_path], device, signs=False).classes.to_pydict() == {
        "file": [str(first)] * 4 + [str(second)],
        "index": [0, 1, 2, 3, 0],
        "class": [0, 1, 2, 3, 0],
    }


def test_an_input_without_directions_has_each_edge_both_ways(tmp_path, saved):
    graph = nx.path_graph(3)
    nx.write_graphml(graph, tmp_path / "a.graphml")
    nx.write_pajek(graph, tmp_path / "a.net")
    nx.write_graph6(graph, tmp_path / "a.g6")
    mmwrite(tmp_path / "a.mtx", nx.to_scipy_sparse_array(graph), symmetry="symmetric")
    saved("% sym unweighted\n1 2\n2 3\n")
    sources = [tmp_path, graph, graph.to_directed(), nx.path_graph(3, nx.DiGraph)]
    assert sort_out(sources, directed=True, signs=False).classes["class"].to_pylist() == [0] * 7 + [1]


CONFLICT, REORDERED, NEGATIVE = "a,b,1\nb,a,-1\nb,c,-1\n", "b,c,-1\nb,a,-1\na,b,1\n", "a,b,-1\nb,c,-1\n"


@pytest.mark.parametrize(
    ("a", "b", "reading", "options", "same"),
    [
        (CONFLICT, REORDERED, {}, {}, True),
        (REORDERED, NEGATIVE, {}, {}, False),
        (CONFLICT, REORDERED, {"duplicates": "first"}, {}, False),
        (CONFLICT, NEGATIVE, {"duplicates": "negative"}, {}, True),
        (CONFLICT, "a,a,0\nb,c,-1\n", {"duplicates": "sum", "zeros": "drop"}, {}, True),
        (CONFLICT, REORDERED, {"duplicates": "first"}, {"directed": True}, True),
        (CONFLICT, REORDERED, {"duplicates": "error"}, {"directed": True}, True),
        (NEGATIVE, NEGATIVE + "b,a,-1\n", {}, {}, True),
        (NEGATIVE, NEGATIVE + "b,b,1\n", {}, {}, False),
        (NEGATIVE + "b,b,2\nb,b,1\n", NEGATIVE + "b,b,3\n", {"duplicates": "sum"}, {"weights": True}, True),
        (NEGATIVE, "b,a,-1\nb,c,-1\n", {}, {}, True),
        ("a,x,-1\nb,x,-1\n", "x,a,-1\nx,b,-1\n", {"bipartite": True}, {}, False),
    ],
)
def test_rows_count_as_a_set_unless_merged(saved, device, a, b, reading, options, same):
    paths = saved(a), saved(b)
    with warnings.catch_warnings():
        warnings.simplefilter("error", HararyWarning)
        assert bool(compare(*paths, device, reading, **options)) == same
        if reading.get("duplicates") != "error":
            warnings.simplefilter("ignore", HararyWarning)
            graphs = [read(path, ReadOptions(**reading), device) for path in paths]
            assert bool(compare(*graphs, device, **options)) == same


def test_a_repeated_arc_is_an_error_on_request(saved):
    with pytest.raises(InputError, match="two rows join 'a' and 'b'"):
        compare(saved(NEGATIVE + "a,b,1\n"), saved(NEGATIVE), reading={"duplicates": "error"}, directed=True)


def test_the_mapping_holds_the_users_ids_and_parts(saved):
    a, b = saved("ann,ann,1\nbob,ann,-1\n"), saved("7,20,-1\n9,20,1\n")
    mapping = compare(a, b, reading={"bipartite": True}).mapping
    assert mapping.to_pydict() == {"a": ["ann", "bob", "ann"], "b": [9, 7, 20], "part": [0, 0, 1]}


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (["node,label\na,1\n"], "a table for each of the 2 inputs, not 1"),
        (["node,age,town\na,1,x\n"] * 2, "none is named 'label'"),
        (["node,label\nq,1\n"] * 2, "labels no vertex"),
    ],
)
@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_unusable_labels_are_refused(saved, tables, words):
    with pytest.raises(UsageError, match=words):
        compare(saved(NEGATIVE), saved(NEGATIVE), labels=list(map(saved, tables)))


def test_a_vertex_without_a_label_matches_only_another(saved):
    path, end, middle = saved(NEGATIVE), saved("id,role\nc,chair\n"), saved("id,role\nb,chair\n")
    assert compare(path, path, labels=[end, saved("id,role\na,chair\n")]).mapping["b"].to_pylist() == list(
        "cba"
    )
    assert not compare(path, path, labels=[end, middle])


def test_objects_in_memory_are_compared(device):
    assert compare(np.array([[0, 1, -1], [1, 2, 1]]), [("x", "y", 1), ("z", "y", -1)], device)
