"""Edge lists that could be misread. Each gives its right rows, or an error whose advice then does."""

import re
import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from harary.core.errors import InputError
from views import edges_of, rows_of, sizes_of, warned

NUMBERED = [(1, 2, 1), (2, 3, -1), (3, 4, -1), (4, 1, 1), (1, 3, 1), (2, 5, -1)]
NAMED = [(f"g{a}", f"g{b}", sign) for a, b, sign in NUMBERED]


def lines(form, rows=NUMBERED, words=(1, -1)):
    return "".join(
        form.format(a=a, b=b, s=words[s < 0], p=0.01 * (1 + at)) + "\n" for at, (a, b, s) in enumerate(rows)
    )


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize(
    ("first", "vertices"),
    [
        ("5 6", 5),
        ("7 6", 7),
        ("5", 5),
        ("6", 5),
        ("8", 8),
        ("5 5 6", 5),
        ("7 7 6", 7),
        ("5\n6", 5),
        ("A graph\n\n7 6", 7),
    ],
)
def test_a_count_line(read_text, separator, first, vertices):
    graph = read_text(f"{first}\n{lines('{a} {b} {s}')}".replace(" ", separator))
    assert (rows_of(graph), graph.ids.to_pylist()) == (NUMBERED, list(range(1, vertices + 1)))


def test_count_lines_of_long_unsigned_and_named_lists(read_text, small_blocks):
    ring = [(at, (at + 1) % 300, (-1) ** at) for at in range(300)]
    for first in ("302 300", "302 302 300"):
        graph = read_text(f"{first}\n" + lines("{a} {b} {s}", ring))
        assert (rows_of(graph), graph.ids.to_pylist()) == (ring, list(range(302)))
    assert sizes_of(read_text("300 300\n" + lines("{a} {b}", ring))) == (300, 300, 0)
    assert rows_of(read_text("5 6\n" + lines("{a} {b} {s}", NAMED))) == NAMED
    with pytest.raises(InputError, match=r"line 302: repeats the pair of .*line 2"):
        read_text("300 300 301\n" + lines("{a} {b} {s}", [*ring, ring[0]]), duplicates="error")


def test_a_count_line_takes_its_time_with_it(read_text):
    text = "5 5 6\n" + "".join(f"{a} {b} {10 + at}\n" for at, (a, b, _) in enumerate(NUMBERED))
    graph = read_text(text, time="3", time_format="s", duplicates="latest", reader="arrow")
    assert graph.time.tolist() == [seconds * 10**6 for seconds in range(10, 16)]


def test_a_first_row_that_counts_nothing_stays_a_row(read_text):
    assert rows_of(read_text("5 5 7\n" + lines("{a} {b} {s}"))) == [(5, 5, 7), *NUMBERED]
    assert rows_of(read_text("5 5 6\n" + lines("{a} {b} {s}"), header=False)) == [(5, 5, 6), *NUMBERED]
    assert sizes_of(graph := read_text("3 2\n1 2\n1 3\n")) == (3, 3, 0) and warned(graph, "--skip-lines")


@pytest.mark.parametrize("data", [True, ["weight"]])
@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("kind", [int, float, np.float64, np.int64])
def test_edge_lists_of_networkx(read, tmp_path, data, separator, kind):
    network = nx.DiGraph((a, b, {"when": "1 May, {2001}", "weight": kind(s), "n": [1]}) for a, b, s in NAMED)
    nx.write_edgelist(network, tmp_path / "edges", delimiter=separator, data=data)
    assert sorted(rows_of(read(tmp_path / "edges"))) == sorted(NAMED)


def test_networkx_without_attributes_and_with_tuples(read_text):
    grid = nx.grid_2d_graph(2, 3)
    assert sizes_of(read_text("\n".join(nx.generate_edgelist(grid)))) == (6, 7, 0)
    nx.set_edge_attributes(grid, -1, "sign")
    assert edges_of(read_text("\n".join(nx.generate_edgelist(grid))))[0] == ("(0, 0)", "(1, 0)", -1)


@pytest.mark.parametrize(
    "form",
    [
        "({a!r}, {b!r}) {s}",
        "({a!r}, {b!r}): {s},",
        "({a},{b})\t{s}",
        "({a!r}, {b!r}, {s})",
        "(({a!r}, {b!r}), {s})",
        "({a!r}, {b!r}, {{'weight': {s}}})",
        "({a!r}, {b!r}) np.int64({s})",
        "{a} {s} {b}",
        "{s},{a},{b}",
        '{{"source": " {a}", "target": "{b} ", "sign": {s}}}',
    ],
)
@pytest.mark.parametrize("rows", [NUMBERED, NAMED], ids=["numbered", "named"])
def test_other_orders_and_printed_pairs(read_text, form, rows):
    assert rows_of(read_text(lines(form, rows))) == rows


@pytest.mark.parametrize(
    "words",
    [
        ("Activator", "Repressor"),
        ("stimulation", "inhibition"),
        ("up-regulates", "down-regulates"),
        ("Yea", "Nay"),
        ("pro", "con"),
        ("->", "-|"),
    ],
)
@pytest.mark.parametrize("form", ["{a}\t{b}\t{s}", "{a}\t{s}\t{b}"])
def test_sign_words(read_text, words, form):
    assert rows_of(read_text(lines(form, NAMED, words))) == NAMED


@pytest.mark.parametrize(
    "header", ["country1,country2,alliance", "A,B,Friend", "tf,gene,activation", "source,target,enemy"]
)
def test_a_header_whose_third_name_is_a_sign_word(read_text, header):
    assert rows_of(read_text(f"{header}\n" + lines("{a},{b},{s}", NAMED))) == NAMED
    assert rows_of(read_text("g1,g9,friend\n" + lines("{a},{b},{s}", NAMED))) == [("g1", "g9", 1), *NAMED]


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("Source,Target,Cor,p-value", "{a},{b},{s},{p}"),
        ("Source,Target,P.Value,rho", "{a},{b},{p},{s}"),
        ("gene1,gene2,padj,q_value,r", "{a},{b},{p},{p},{s}"),
        ("from,to,n,pearson_r", "{a},{b},12,{s}"),
        ("tf,kind,gene", "{a},{s},{b}"),
    ],
)
def test_the_sign_column_among_statistics(read, read_text, header, form):
    text = lines(form, NAMED)
    assert rows_of(read_text(f"{header}\n{text}")) == NAMED
    frame = pd.DataFrame([line.split(",") for line in text.split()], columns=header.split(","))
    assert rows_of(read(frame)) == NAMED


@pytest.mark.parametrize(
    "text",
    [
        "source,target,is_directed,is_inhibition\n" + lines("{a},{b},1,{s}", NAMED, (0, 1)),
        "source,target,directed,stimulation\n" + lines("{a},{b},1,{s}", NAMED, (True, False)),
        "source,target,score,cor\n" + lines("{a},{b},{p},{s}", NAMED, (0.5, -0.5)),
        "source,target,count,tone\n" + lines("{a},{b},7,{s}", NAMED, (0.5, -0.5)),
        "source,target,weight,type\n" + lines("{a},{b},7,{s}", NAMED, ("activator", "repressor")),
        lines("{a} {b} {p} {s}", NAMED, (2.5, -3)),
    ],
)
def test_a_doubtful_sign_column_stops_with_flags_that_help(read_text, text):
    with pytest.raises(InputError, match="never negative") as caught:
        read_text(text)
    flags = shlex.split(re.search("as in (.*)", str(caught.value))[1])
    graph = read_text(
        text,
        **{flag[2:].replace("-", "_"): value for flag, value in zip(flags[::2], flags[1::2], strict=True)},
    )
    assert [(a, b, np.sign(weight)) for a, b, weight in rows_of(graph)] == NAMED


@pytest.mark.parametrize(
    ("text", "words", "options"),
    [
        ("5 9\n" + lines("{a} {b} {s}"), "line 1: .*does not count.*--skip-lines 1", {"skip_lines": 1}),
        ("2019\n" + lines("{a} {b} {s}"), "line 1: .*--skip-lines 1", {"skip_lines": 1}),
        (lines("{p} {a} {b}"), "column 1 holds fractions.*--columns", {"columns": "2,3,1"}),
        ("1 -1 7\n2 1 8\n3 -1 9\n", "column 2 holds only signs.*--columns", {"format": "edges"}),
        (lines("[{a} {b}] {s}"), "stray bracket.*--text-ids", {"text_ids": True}),
        ("a b {'weight': 1}\nb c {'weight': 1}\nNew York c {}\n", "line 3: .*NetworkX", {"bad_rows": "skip"}),
    ],
)
def test_other_doubts(read_text, text, words, options):
    with pytest.raises(InputError, match=words):
        read_text(text)
    assert read_text(text, **options).edge_count > 0


@pytest.mark.parametrize(
    "text",
    [
        "1001.0234 1001.0567 1\n1001.0567 905.1234 -1\n905.1234 1001.0234 1\n",
        "1.0,2.0,1.0\n2.0,3.0,-1.0\n3.0,1.0,1.0\n",
        "source,target,sign\n-1,0,1\n0,1,-1\n1,-1,1\n",
        "(0, 0)\t(0, 1)\t1\n(0, 1)\t(1, 1)\t-1\n(1, 1)\t(0, 0)\t1\n",
        "Smith (Jr),Jones,1\nJones,Lee (Sr),-1\nLee (Sr),Smith (Jr),1\n",
        "0 1 -0.44 6\n1 2 0.71 4\n2 0 0.14 0\n",
        "1 2 1 4 5 2\n2 3 -1 3 3 1\n3 1 1 5 2 2\n",
        "source,target,rating,lat,lon\na,b,3,5.5,-70.1\nb,c,-2,6.5,-71.2\nc,a,1,7.5,-72.3\n",
        "a,b,c,note\n" + "1,2,-1,x\n1,3,1,y\n" * 100 + "2,3,1,z\n",
        "# part1\n1 2 1\n2 3 -1\n# part2\n3 1 1\n",
    ],
)
def test_what_only_resembles_a_misreading(read_text, text):
    assert sizes_of(read_text(text)) == (3, 3, 1)
