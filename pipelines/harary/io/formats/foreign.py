"""Formats that Harary knows and does not read. Each is refused by name, with a way to convert it."""

import re
from collections import Counter

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..table.ids import is_integer
from ..table.values import is_number, is_sign_word
from .text.blocks import TextFile


def _networkx(reader: str) -> str:
    return f"in Python, give harary.read the graph from networkx.{reader}, or save that as GraphML"


_WRITE_CSV = "save its table of edges as CSV or Parquet"
_BY_FIRST_BYTES = {
    rb"RD[ABX][23]\n|[ABX]\n\0\0\0[\2\3]|A\n[23]\n[0-9]{6}\n": (
        "R data",
        'in R, save the table with write.csv, or a graph with write_graph(g, "g.graphml", "graphml")',
    ),
    rb"\xd0\xcf\x11\xe0": ("an Excel workbook (XLS) or another office document", "save the sheet as CSV"),
    rb"MATLAB 7\.3": ("a MATLAB 7.3 file", "in MATLAB, save it again with save(name, '-v7')"),
    rb"\x89HDF": ("an HDF5 file", _WRITE_CSV),
    rb"FEA1\0": (
        "a Feather file of version 1",
        "in Python, give harary.read the table from pyarrow.feather.read_table",
    ),
    rb"SQLite format 3": ("an SQLite database", _WRITE_CSV),
    rb"<stata_dta>|\$FL2": ("a Stata or SPSS file", _WRITE_CSV),
    rb"\x80[\2-\5][\x95c(\]}]": (
        "a Python pickle",
        "if you trust it, load it in Python and give harary.read the object",
    ),
    rb"\xe2\x9b\xbe gt": ("a graph-tool file", 'in graph-tool, save it with g.save("g.graphml")'),
}
_PREAMBLE = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*+>)*+"
_BY_FIRST_WORDS = {
    rf"(?s){_PREAMBLE}<gexf\b": ("GEXF", f"export it from Gephi as GraphML; or {_networkx('read_gexf')}"),
    rf"(?s){_PREAMBLE}<graph\s": ("XGMML", "export it from Cytoscape as GraphML"),
    r'(?i)(?:\s++|(?://|#).*+|/\*(?s:.*?)\*/)*+(?:strict\s++)?(?:di)?graph\s*+(?:"[^"]*+"|\w*+)\s*+\{': (
        "Graphviz's DOT",
        f"convert it with Graphviz's gv2gml; or {_networkx('nx_pydot.read_dot')}",
    ),
    r"\s*+(?!1\b)[0-9]++ *+[\r\n]++ *+[0-9]++ ++[0-9]++ *+[\r\n]++(?:(?: *+-?[0-9]++){3} *+[\r\n]++){2}": (
        "an OR-Library file of several instances",
        "save each instance, from its line of two counts on, as a file of its own",
    ),
    r"(?:#.*+\s*+)*+LEDA\.GRAPH": ("a LEDA graph", _networkx("read_leda")),
    r"(?i)\s*+nodedef>": ("GUESS's GDF", "export it from Gephi as GraphML"),
    r"(?i)\s*+\*(node|tie) data": ("NetDraw's VNA", "export it from Gephi as GraphML"),
    r'\s*+\{\s*+"(?:directed|multigraph|nodes|links|edges|elements)"\s*+:(?:[^{}]|\{[^{}]*+\})*?\[': (
        "a graph as one JSON document, not JSON Lines",
        _networkx("node_link_graph"),
    ),
}
_LGL = "an LGL file", "in Python, give harary.read the graph from igraph.Graph.Read_Lgl"
_ADJACENCY = "an adjacency list", f"{_networkx('read_adjlist')}; if it is an edge list, give --format edges"


def refuse_foreign(text: TextFile) -> None:
    kinds = [kind for start, kind in _BY_FIRST_BYTES.items() if re.match(start, text.file.head)]
    kinds += [kind for start, kind in _BY_FIRST_WORDS.items() if re.match(start, text.start)]
    if kinds:
        raise _refusal(text, *kinds[0])
    if text.name.lower().endswith(".parquet") and b"\0" in text.file.head:
        raise InputError(text.name, "is not a whole Parquet file: its first bytes are damaged or missing")


def refuse_lists(text: TextFile, options: ReadOptions) -> None:
    """Lists of neighbours have no mark of their own, so this is only for what would be read as edges."""
    lines = [line.split() for line in text.start.splitlines()[:200] if line.strip()]
    if options.columns or options.separator or options.skip_lines or options.bad_rows == "skip":
        return
    if _is_lgl(text, lines):
        raise _refusal(text, *_LGL)
    if _is_adjacency_list(text, lines):
        raise _refusal(text, *_ADJACENCY)


def _refusal(text: TextFile, what: str, advice: str) -> InputError:
    return InputError(text.name, f"is {what}, which Harary does not read: {advice}")


def _is_lgl(text: TextFile, lines: list[list[str]]) -> bool:
    """`# vertex`, and below it a line for each neighbour and perhaps a weight."""
    heads, rows = [line for line in lines if line[0] == "#"], [line for line in lines if line[0] != "#"]
    if not rows or lines[0][0] != "#" or {*map(len, heads)} != {2} or max(map(len, rows)) > 2:
        return False
    if set("".join(row[0] for row in rows)) & set(",;|") or not all(
        is_number(row[1]) for row in rows if row[1:]
    ):
        return False
    recur = {head[1] for head in heads[1:]} & {row[0] for row in rows}
    return bool(recur) or text.name.lower().endswith(".lgl") or all(len(row) == 1 for row in rows)


def _is_adjacency_list(text: TextFile, lines: list[list[str]]) -> bool:
    """A line for each vertex, with its neighbours after it."""
    if text.name.lower().endswith("adjlist") or any(line[:2] == ["#", "GMT"] for line in lines[:3]):
        return True
    rows = [line for line in lines if line[0][0] not in "#%"]
    if len(rows) > 1 and all(row[0].endswith(":") or row[1:2] == [":"] for row in rows):
        return True
    rows = [re.split(r"[\s,;]+", " ".join(row).strip(",;")) for row in rows]
    firsts, later, widths = (
        {row[0] for row in rows},
        [each for row in rows for each in row[1:]],
        Counter(map(len, rows)),
    )
    if any(
        is_sign_word(each) or (is_number(each) and not (is_integer(each) and each[0] != "-"))
        for each in later
    ):
        return False
    is_ragged = len(widths) > 2 and max(widths) > 2 and 4 * max(widths.values()) <= 3 * len(rows)
    recur = all(map(is_integer, [*firsts, *later])) or 2 * sum(each in firsts for each in later) > len(later)
    return is_ragged and len(firsts) == len(rows) and recur
