"""Adjacency matrices as people, R, NumPy and pandas save them. Each must give the graph that was saved."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harary.core.errors import InputError
from views import sizes_of, undirected

NAMES = ["North Bay", "Pro", "East-End", "2nd Vale", "Mid (old)", "Zoë", "Far", "Near", "Up", "Low", "Top"]


def correlations(size, seed=0):
    upper = np.triu(np.random.default_rng(seed).choice([-0.75, -0.5, -0.25, 0.125, 0.375], (size, size)), 1)
    return upper + upper.T + np.eye(size)


def edges_in(matrix, ids):
    pairs = zip(*np.nonzero(np.triu(matrix, 1)), strict=True)
    return {(frozenset((ids[u], ids[v])), matrix[u, v]) for u, v in pairs}


def written(rows, separator):
    quote = '"{}"'.format if separator == " " else str
    cells = [[quote(cell) if " " in str(cell) else str(cell) for cell in row] for row in rows]
    return "".join(separator.join(row) + "\n" for row in cells)


@given(
    st.integers(3, 11),
    st.sampled_from([",", "\t", " ", ";"]),
    st.sampled_from(["", "header", "both", "corner", "rows"]),
    st.sampled_from(
        [
            "",
            "Ties\n",
            "Table 2: Correlations\n\n",
            "Correlations among the towns in the year 2019\n(Pearson)\n",
        ]
    ),
    st.sampled_from(["whole", "NA", "NaN", ".", "-", "\N{EM DASH}", "ragged"]),
    st.booleans(),
)
@example(3, ",", "header", "", "whole", False)
@example(7, " ", "both", "Correlations among the towns in the year 2019\n(Pearson)\n", "NA", True)
@example(8, ";", "rows", "Ties\n", "ragged", True)
def test_a_matrix_or_one_triangle_under_a_title(read_text, size, separator, names, title, filler, lower):
    matrix, ids = correlations(size), NAMES[:size] if names else range(size)
    kept = np.tri(size, dtype=bool) if lower else np.tri(size, dtype=bool).T
    rows = [
        [
            cell if shown or filler == "whole" else filler
            for cell, shown in zip(*both, strict=True)
            if shown or filler != "ragged"
        ]
        for both in zip(matrix.tolist(), kept, strict=True)
    ]
    if names in ("both", "corner", "rows"):
        rows = [[name, *row] for name, row in zip(ids, rows, strict=True)]
    corner = {"header": [], "both": [""] * (separator != " "), "corner": ["town"]}.get(names)
    graph = read_text(title + written(rows if corner is None else [[*corner, *ids], *rows], separator))
    assert (graph.node_count, undirected(graph)) == (size, edges_in(matrix, ids))


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c,d\na\nb,0.5\nc,-0.25,0.75\nd,0.125,-1,2\n",
        ",a,b,c\nb,0.5,,\nc,-0.25,0.75,\nd,0.125,-1,2\n",
        "a b c\nb 0.5\nc -0.25 0.75\nd 0.125 -1 2\n",
        "a\nb 0.5\nc -0.25 0.75\nd 0.125 -1 2\n",
        "a b c d\n0.5\n-0.25 0.75\n0.125 -1 2\n",
        "a b c d\n0.5 -0.25 0.125\n0.75 -1\n2\n",
        "a 0.5 -0.25 0.125\nb 0.75 -1\nc 2\nd\n",
        ",b,c,d\na,0.5,-0.25,0.125\nb,,0.75,-1\nc,,,2\n",
        "4\na 0 0.5 -0.25 0.125\nb 0 0 0.75 -1\nc 0 0 0 2\nd 0 0 0 0\n",
    ],
)
def test_a_triangle_without_its_diagonal(read_text, text):
    pairs = zip(["ab", "ac", "bc", "ad", "bd", "cd"], [0.5, -0.25, 0.75, 0.125, -1, 2], strict=True)
    assert undirected(read_text(text)) == {(frozenset(pair), weight) for pair, weight in pairs}


def test_a_triangle_longer_than_the_sample(read_text):
    matrix = correlations(230)
    for rows in (
        [row[: at + 1] for at, row in enumerate(matrix)],
        [row[at:] for at, row in enumerate(matrix)],
    ):
        assert undirected(read_text(written(rows, " "))) == edges_in(matrix, range(230))


@pytest.mark.parametrize(
    ("rows", "columns", "ids"),
    [
        ([101, 7, 103, 104], ["X101", "X7", "X103", "X104"], None),
        ([101, 7, 103], ["X101", "X7", "X103"], None),
        (NAMES[:5], ["North.Bay", "Pro", "East.End", "X2nd.Vale", "Mid..old."], None),
        ([1, 2, 3], ["V1", "V2", "V3"], None),
        ([1, 2, 3, 4, 5], ["X1", "X2", "X3", "X4", "X5"], None),
        (list("abcd"), ["V1", "V2", "V3", "V4"], None),
        ([1, 2, 3, 4], list("abcd"), list("abcd")),
    ],
)
def test_the_column_names_of_r(read, read_text, rows, columns, ids):
    matrix = correlations(len(rows))
    frame, expected = pd.DataFrame(matrix, rows, columns), edges_in(matrix, ids or rows)
    for text in (frame.to_csv(quoting=2), frame.to_csv(sep=" ", quoting=2, index_label=False)):
        assert undirected(read_text(text)) == expected
    assert undirected(read(frame, format="matrix")) == expected


@pytest.mark.parametrize(
    "matrix", [[[0, -1], [-1, 0]], [[0, 1, 0], [1, 0, 1], [0, 1, 0]], correlations(3)], ids=str
)
def test_tiny_matrices(read, read_text, matrix):
    matrix, saved = np.array(matrix, float), io.BytesIO()
    np.savetxt(saved, matrix)
    for graph in (read_text(saved.getvalue()), read(matrix), read(matrix.tolist())):
        assert undirected(graph) == edges_in(matrix, range(len(matrix)))


def test_nan_in_an_array_is_no_edge(read):
    matrix = correlations(5)
    assert undirected(read(np.where(np.tri(5), matrix, np.nan))) == edges_in(matrix, range(5))


@pytest.mark.parametrize(
    ("text", "options", "sizes"),
    [
        (",a,b,c\na,0,+,-\nb,+,0,0\nc,-,0,0\n", {}, (3, 2, 1)),
        (",a,b,c\na,0,-,-\nb,-,0,0\nc,-,0,0\n", {}, (3, 2, 2)),
        (",a,b,c\na,0,2,-\nb,2,0,-1\nc,-,-1,0\n", {}, (3, 2, 1)),
        (",a,b,c\na,-,-,-\nb,1,-,-\nc,1,0,-\n", {}, (3, 2, 0)),
        (",a,b,c\na,0,1,-\nb,1,0,0\nc,-,0,0\n", {"sign_map": "-=-1"}, (3, 2, 1)),
        (",a,b,c\na,0,1,-\nb,1,0,0\nc,-,0,0\n", {"sign_map": "-=0"}, (3, 1, 0)),
    ],
)
def test_what_a_dash_means(read_text, text, options, sizes):
    assert sizes_of(read_text(text, **options)) == sizes


VOTES = np.random.default_rng(0).choice([-1, 0, 1], (12, 6))
WIDE = {
    "bare": pd.DataFrame(VOTES).to_csv(header=False, index=False),
    "members": pd.DataFrame(VOTES, range(101, 113)).to_csv(header=False),
    "id": pd.DataFrame(VOTES, range(1, 13), [f"v{n}" for n in range(1, 7)]).to_csv(index_label="id"),
    "names": pd.DataFrame(VOTES, [f"m{n}" for n in range(12)]).to_csv(header=False, sep=" "),
    "words": pd.DataFrame(VOTES, [f"m{n}" for n in range(12)], list("abcdef"))
    .replace({1: "Yea", -1: "Nay", 0: "NA"})
    .to_csv(),
    "weights": pd.DataFrame(VOTES * np.arange(1, 7) / 8).to_csv(header=False, index=False),
}


@pytest.mark.parametrize("kind", WIDE)
def test_a_wide_table_is_a_matrix_and_its_advice_helps(read_text, kind):
    with pytest.raises(InputError, match=r"is a matrix of 12 rows and 6 columns.*--bipartite"):
        read_text(WIDE[kind])
    assert sizes_of(read_text(WIDE[kind], bipartite=True)) == (18, np.count_nonzero(VOTES), (VOTES < 0).sum())


def test_wide_tables_in_memory_and_in_parquet(read, tmp_path):
    frame = pd.DataFrame(VOTES, columns=list("cdefgh")).assign(id=range(101, 113))[["id", *"cdefgh"]]
    frame.to_parquet(tmp_path / "votes")
    for source in (VOTES, frame, pa.table(frame), tmp_path / "votes"):
        with pytest.raises(InputError, match=r"matrix.*--bipartite"):
            read(source)
        assert sizes_of(read(source, format="matrix", bipartite=True)) == (
            18,
            np.count_nonzero(VOTES),
            (VOTES < 0).sum(),
        )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0.5\n-0.25 0.75\n0.125 -1 2\n", "triangle .* may or may not have its diagonal"),
        ("1\n0.5 1\n0.5 0.5 1\n" + "0 0 0 1\n" * 2, "line"),
        (",a,b,c\na,0,1,-\nb,1,0,0\nc,-,0,0\n", "line 2: a dash may be"),
        ("0 1 -1\n-1 0 1\n1 1 0\n", "--format matrix or --format edges"),
        (
            ",Ann,Bo,Cy,Di\nAnne,0,1,-1,0\nBo,1,0,0,1\nCy,-1,0,0,1\nDi,0,1,1,0\n",
            "'Ann' .* spell each vertex alike",
        ),
        ("name,party,v1,v2,v3\nAnn,red,1,-1,1\nBo,blue,-1,1,-1\nCy,red,1,-1,-1\n", "looks like a matrix"),
    ],
)
def test_refused(read_text, text, words):
    with pytest.raises(InputError, match=words):
        read_text(text)


@pytest.mark.parametrize("words", [("yea", "nay"), ("1", "-1")])
@pytest.mark.parametrize("bills", ["101,102,103", "1,2,3"])
def test_numbered_bills_above_votes_are_a_header(read_text, words, bills):
    text = f"member,{bills}\n" + "Ash,{0},{1},{0}\nElm,{1},{1},{0}\n".format(*words)
    assert sizes_of(read_text(text, bipartite=True)) == (5, 6, 3)
