"""Cleaning against a plain dictionary of pairs."""

import random
from fractions import Fraction

import numpy as np
import pytest

import harary
from harary.core.errors import InputError
from harary.graphs.summary import cleaning_line, describe
from harary_kernels.runtime.device import to_host
from views import edges_of, rows_of, undirected, warned


def plainly_cleaned(rows, duplicates, zeros, threshold, bipartite):
    """(source, target, weight, sign, rows, conflict) for each edge."""

    def sign(weight):
        return -1 if weight < 0 or (weight == 0 and zeros == "negative") else 1

    pairs = {}
    for u, v, value in rows:
        if (u != v or bipartite) and (value != threshold or zeros != "drop"):
            pairs.setdefault((u, v) if bipartite else frozenset((u, v)), []).append((u, v, value - threshold))
    for named in pairs.values():
        negative = [row for row in named if sign(row[2]) < 0]
        conflict = 0 < len(negative) < len(named)
        u, v, weight = {"last": named[-1], "negative": (negative or named)[0]}.get(duplicates, named[0])
        if adds := duplicates in ("mean", "sum"):
            weight = float(
                sum(Fraction(row[2]) for row in named) / (1 if duplicates == "sum" else len(named))
            )
        cancels = adds and weight == 0 and any(row[2] for row in named)
        if not cancels and not (duplicates == "drop" and conflict):
            yield u, v, weight, sign(weight), len(named), conflict


@pytest.mark.parametrize("zeros", ["positive", "negative", "drop"])
@pytest.mark.parametrize("duplicates", ["mean", "sum", "first", "last", "negative", "drop"])
def test_cleaning_matches_a_dictionary(read_text, duplicates, zeros):
    for seed in range(6):
        rng = random.Random(seed)
        ids = [range(9), range(-5, 30), [rng.getrandbits(62) for _ in range(12)]][seed % 3]
        values = [-1, 0, 1, 2] if seed < 4 else [-1e16, 1e16, 0.1, -0.37, 1]
        rows = [(rng.choice(ids), rng.choice(ids), rng.choice(values)) for _ in range(rng.randrange(1, 300))]
        options = {"duplicates": duplicates, "zeros": zeros, "threshold": seed % 2, "bipartite": seed == 3}
        graph = read_text("".join(f"{u},{v},{value}\n" for u, v, value in rows), **options)
        others = zip(*(to_host(column).tolist() for column in graph.edges[3:]), strict=True)
        found = [(*edge, *rest) for edge, rest in zip(edges_of(graph), others, strict=True)]
        assert found == list(plainly_cleaned(rows, **options))
        assert " ".join(str(column.dtype) for column in graph.edges) == "int32 int32 float64 int8 int32 bool"
        assert len(rows_of(graph)) == len(rows)


def test_vertices_are_in_order_of_part_and_bytes(read_text):
    assert read_text("é,a,1\nZ,10,1\n9,a,1\n").ids.to_pylist() == ["10", "9", "Z", "a", "é"]
    assert read_text("10,9,1\n-3,9,1\n").ids.to_pylist() == [-3, 9, 10]
    graph = read_text("9,b,1\n10,a,-1\n", bipartite=True)
    assert (graph.ids.to_pylist(), graph.part.tolist()) == (["10", "9", "a", "b"], [0, 0, 1, 1])
    assert edges_of(graph) == [("9", "b", 1), ("10", "a", -1)]
    graph = read_text("9,9,1\n10,1,-1\n", bipartite=True, text_ids=True)
    assert (graph.ids.to_pylist(), edges_of(graph)) == (
        ["10", "9", "1", "9"],
        [("9", "9", 1), ("10", "1", -1)],
    )


def test_a_forbidden_repeat_names_both_lines(read_text):
    with pytest.raises(InputError, match=r"line 5: repeats the pair of .*line 3"):
        read_text("7,7,1\n# note\n1,2,1\n2,3,1\n2,1,1\n", duplicates="error")


def test_a_sum_that_overflows_is_an_error(read_text):
    with pytest.raises(InputError, match="overflows"):
        read_text("1,2,1e308\n1,2,1e308\n", duplicates="sum")


def test_loops_alone_leave_their_vertices(read_text):
    graph = read_text("1,1,1\n2,2,-1\n")
    assert (graph.node_count, graph.edge_count) == (2, 0)


def test_every_row_is_accounted_for(read_text):
    text = "1,2,1\n2,1,-1\n3,3,1\n3,4,0\n4,5,x\n4,5,-1\n"
    graph = read_text(text, duplicates="drop", zeros="drop", bad_rows="skip")
    assert cleaning_line(graph) == (
        "5 vertices, 1 edge (1 negative); 5 rows read, 1 row of weight zero, 1 zero dropped, 1 loop dropped, "
        "1 repeated row merged, 1 pair with both signs, 1 pair dropped, 1 unreadable row skipped"
    )
    assert ["separator", "comma"] in [line.split() for line in describe(graph).splitlines()]


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_a_comparison_takes_the_latest_row(tmp_path):
    texts = {"log": "1,3,0,3\n1,2,1,1\n2,1,-1,2\n2,3,1,1\n", "last": "1,2,-1,1\n2,3,1,1\n"}
    for name, text in texts.items():
        (tmp_path / name).write_text("source,target,sign,time\n" + text)
    options = {"time": "time", "time_format": "s", "duplicates": "latest", "zeros": "drop"}
    assert harary.isomorphic(tmp_path / "log", tmp_path / "last", **options).summary["answer"] == "yes"


def test_a_sum_that_overflows_in_one_direction_is_an_error(tmp_path):
    (tmp_path / "rows.csv").write_text("1,2,1e308\n2,1,-1e308\n" * 2 + "1,2,1\n")
    with pytest.raises(InputError, match="overflows"):
        harary.triangles(tmp_path / "rows.csv", duplicates="sum", directed=True)


def test_by_default_a_pair_takes_its_mean_and_a_zero_is_no_edge(read_text):
    graph = read_text("1,2,-1\n2,1,4\n1,2,0\n2,3,0\n3,4,2\n4,3,-2\n4,5,-1\n")
    assert (edges_of(graph), graph.node_count) == ([(1, 2, 1.5), (4, 5, -1)], 5)
    assert (graph.origin.counts["dropped_zeros"], graph.origin.counts["dropped_pairs"]) == (2, 1)
    assert warned(graph, "Pairs with rows of both signs: 2. Each takes the mean")


def test_a_multicut_file_adds_up_its_rows(read_text):
    text = "MULTICUT\n0 1 -1\n1 0 4\n1 2 -2\n1 2 -2\n"
    assert edges_of(read_text(text)) == [(0, 1, 3), (1, 2, -4)]
    assert edges_of(read_text(text, duplicates="mean")) == [(0, 1, 1.5), (1, 2, -2)]


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_bitcoin_otc_gives_the_same_graph_in_reverse(shared):
    rows = np.loadtxt(shared / "data/signed/soc-sign-bitcoinotc.csv.gz", delimiter=",")[:, :3].astype(int)
    forward, backward = (harary.read(each) for each in (rows, rows[::-1, [1, 0, 2]]))
    assert undirected(forward) == undirected(backward) and forward.origin.counts["conflicting_pairs"] == 358
