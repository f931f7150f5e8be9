"""Random graphs in random dialects come back the same, and damaged files give a graph or a clear error."""

import csv
import gzip
import io
import json
import random

import networkx as nx
import pyarrow as pa
import pytest
from pyarrow import parquet

from harary.core.errors import InputError
from packers import PACKERS
from views import rows_of

NAMES = [
    "NA",
    "null",
    "007",
    "7",
    "Zoë",
    "a#1",
    "x y",
    "Doe, J",
    'the "One"',
    "a;b",
    " pad ",
    "1e3",
    "-",
    "l\nf",
]
HEADERS = [("source", "target", "sign"), ("From Node ID", "To Node ID", "Weight"), ("src", "dst", "rating")]
SPELLINGS = {
    "integer": {-3: "-3", 0: "0", 1: "1"},
    "plus": {-1: "\N{EN DASH}1", 2: "+2"},
    "point": {-0.5: "-.5", 0.001: "1e-3", 2.25: "2.25"},
    "comma": {-0.5: "-0,5", 2.25: "2,25", 3: "3"},
    "bare": {-1: "-", 1: "+"},
    "words": {-1: "Negative", 1: "positive"},
}


def random_rows(rng, values):
    ids = rng.choice([range(50), range(-9, 9), [rng.getrandbits(64) for _ in range(9)], NAMES])
    rows = [(rng.choice(ids), rng.choice(ids), rng.choice(values)) for _ in range(rng.choice([2, 9, 300]))]
    return [(ids[0], ids[1], min(values)), *rows]


def random_file(rng, rows, spelling):
    """The bytes of `rows` in a random dialect."""
    table = [[u, v, spelling[value]] for u, v, value in rows]
    if rng.random() < 0.3:
        table = [[*row, 1400000000 + index] for index, row in enumerate(table)]
    has_header = rng.random() < 0.6
    if has_header:
        order = rng.sample(range(len(table[0])), len(table[0]))
        table = [[row[index] for index in order] for row in [(*rng.choice(HEADERS), "time"), *table]]
        if rng.random() < 0.3:
            table = [[index - 1 if index else "", *row] for index, row in enumerate(table)]
    separator = rng.choice(",;\t| ")
    has_names = isinstance(rows[0][0], str)
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC, *[csv.QUOTE_MINIMAL] * 2 * (not has_names)])
    if separator == " " and table[0][0] == "":
        quoting = csv.QUOTE_ALL
    padded = separator if separator == "\t" else rng.choice([separator, separator, separator + " "])
    lines = ["Trust survey", ""] if has_header and rng.random() < 0.3 else []
    noise = rng.choice([0, 0, 0.01, 0.3])
    for row in table:
        if rng.random() < noise:
            lines.append(rng.choice(["", "  ", '# a "note', "% 1 2 3"]))
        lines.append(padded.join(written(field, separator, quoting) for field in row))
    end = rng.choice(["\n", "\r\n", "\r"])
    text = end.join(lines) + rng.choice(["", end, 2 * end])
    data = text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return PACKERS[rng.choice(list(PACKERS))](data) if rng.random() < 0.2 else data


def written(field, separator, quoting):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, quoting=quoting).writerow([field, 0])
    return buffer.getvalue().rpartition(separator)[0]


def check_round_trip(read_text, seed):
    rng = random.Random(seed)
    spelling = rng.choice(list(SPELLINGS.values()))
    rows = random_rows(rng, list(spelling))
    assert rows_of(read_text(random_file(rng, rows, spelling))) == rows, f"seed {seed}"


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_random_dialects_round_trip(read_text, small_blocks, first_seed):
    for seed in range(first_seed, first_seed + 50):
        check_round_trip(read_text, seed)


def sound_files():
    rows = [(u, (3 * u + 1) % 7, (-1) ** u) for u in range(7)]
    network = nx.Graph([(str(u), str(v), {"weight": value}) for u, v, value in rows])
    lines = "".join(f"{u + 1} {v + 1} {value}\n" for u, v, value in rows)
    table = pa.BufferOutputStream()
    parquet.write_table(pa.table({"u": list("abc"), "v": [1, 2, 3], "sign": [1.0, -1, 1]}), table)
    texts = [
        'Title\n,source,target,sign\n0,"a, é",b,-0.5\n1,b,c,+\n# note\n2,c,d,1\n',
        "% sym signed\n% 7 7 7\n" + lines,
        "MULTICUT\n" + lines,
        "%%MatrixMarket matrix coordinate real general\n7 7 7\n" + lines,
        "%%MatrixMarket matrix array real symmetric\n2 2\n0\n-1\n0\n",
        ",a,b,c,d\na,0,1,0,0\nb,1,0,-1,0\nc,0,-1,0,0\nd,0,0,0,0\n",
        "0 1 0 0\n1 0 -1 0\n0 -1 0 0\n0 0 0 0\n",
        "\n".join(nx.generate_pajek(network)),
        "\n".join(nx.generate_graphml(network)),
        "".join(json.dumps({"u": u, "v": v, "sign": value}) + "\n" for u, v, value in rows),
    ]
    packed = [pack(lines.encode()) for pack in PACKERS.values()]
    return [
        *(text.encode() for text in texts),
        lines.encode("utf-16"),
        table.getvalue().to_pybytes(),
        *packed,
    ]


def damaged(rng, data):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        end = rng.choice([start, start + 1, start + 1, start + rng.randrange(30), len(data)])
        junk = [b"", rng.randbytes(1), b'"', b"\n", b",", b" ", b"\0", b"-", b"9" * 25, b"0", data[:start]]
        data = data[:start] + rng.choice(junk) + data[end:]
    return gzip.compress(data) if rng.random() < 0.05 else data


def check_damage(read_text, data, seed):
    rng = random.Random(seed)
    options = {"bad_rows": rng.choice(["error", "skip"]), "bipartite": rng.random() < 0.1}
    try:
        graph = read_text(damaged(rng, data), **options)
    except InputError as error:
        assert "input" in error.source and len(error.cause) < 1000
    else:
        assert graph.origin.counts["rows"] == len(rows_of(graph)) >= graph.edge_count


def test_damaged_files_give_a_graph_or_a_clear_error(read_text):
    for index, data in enumerate(sound_files()):
        assert read_text(data).edge_count
        for seed in range(30):
            check_damage(read_text, data, 1000 * index + seed)


ODD_FIELDS = [
    '"',
    '""',
    '"a"',
    '" a"',
    '"a,b"',
    '"a""b"',
    'a"b',
    '"a"b',
    ' "a"',
    "",
    " ",
    "#",
    "#a",
    "%",
    "007",
    "-0",
]
ODD_FIELDS += [
    "a b",
    "\t",
    "\N{NO-BREAK SPACE}1",
    "\ufeff1",
    "+1",
    "1.",
    "1e2",
    "0x1",
    "nan",
    "0,5",
    "\x1a",
    "é",
    '"\n"',
]


def outcome(read_text, content, options):
    try:
        graph = read_text(content, **options)
    except InputError as error:
        return error.line, error.cause
    return rows_of(graph), graph.origin.counts, graph.origin.bad_rows


def check_fast_path(read_text, monkeypatch, seed):
    rng = random.Random(seed)
    separator = rng.choice(",\t ")
    rows = [[rng.choice("123") for _ in range(4)] for _ in range(4)]
    for _ in range(rng.choice([1, 2])):
        row, start = rng.choice(rows), rng.randrange(5)
        row[start : start + rng.choice([0, 1, 1, 1, 2])] = [rng.choice(ODD_FIELDS)]
    content = "".join(separator.join(row) + "\n" for row in [["u", "v", "sign", "note"], *rows])
    # The heading is one block and the rows are another, as in a large file.
    monkeypatch.setattr("harary.io.open.streams.FIRST_CHUNK_BYTES", len("u v sign note\n"))
    options = {"separator": separator, "format": "edges", "bad_rows": "skip"}
    found = outcome(read_text, content, options)
    with monkeypatch.context() as patch:
        patch.setattr("harary.io.formats.text.block_parser._is_plain_text", lambda data: False)
        assert found == outcome(read_text, content, options | {"reader": "arrow"}), repr(content)


def test_the_fast_readers_agree_with_the_strict_splitter(read_text, monkeypatch):
    for seed in range(250):
        check_fast_path(read_text, monkeypatch, seed)
