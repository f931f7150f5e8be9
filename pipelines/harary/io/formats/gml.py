"""GML (Himsolt, 1997). Vertices are known by their labels if all have different ones, or else by their ids.

NetworkX's parser is not used: it reads igraph's `weight -1e-05` as -1, and gives neither order nor lines.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from ...core.arrays import TEXT, text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..limits import MAX_LINES_IN_ROW
from ..table.ids import ids_from_text
from .attributed import Edge, read_edges
from .text.blocks import TextFile
from .text.records import text_lines

_TOKEN = re.compile(r'"[^"]*+"?|#.*|[\[\]]|[^\s\[\]"]++')
_START = re.compile(r'(?i)(?:\s++|#.*+|(?:creator|version|comment)\s++(?:"[^"]*+"|\S++))*+graph\s*+\[')


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return bool(_START.match(text.start))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    labels: dict[str, str] = {}
    graph: dict[str, str] = {}
    listed = read_edges(text.name, _edges(text, labels, graph), options)
    numbers, names = text_array(list(labels)), list(labels.values())
    are_named = len(set(names) - {""}) == len(names)
    if not are_named and any(names):
        listed.warnings.append(f"Labels in {text.name} are missing or repeated, so ids are the nodes' own.")
    ids, ends = ids_from_text(text_array(names) if are_named else numbers), []
    for end in (listed.source, listed.target):
        ends.append(pc.index_in(end.cast(TEXT), numbers))
        for row in pc.indices_nonzero(ends[-1].is_null())[:1].to_pylist() if len(end) else ():
            raise listed.place_of(row).error(f"no node has the id {excerpt(str(end[row].as_py()))}")
    listed.detected["directed"] = graph.get("directed") == "1"
    return replace(listed, source=ids.take(ends[0]), target=ids.take(ends[1]), vertices=ids)


def _edges(text: TextFile, labels: dict[str, str], graph: dict[str, str]) -> Iterator[Edge]:
    """On the way it fills `labels`, by each node's id, and the `graph`'s own keys."""
    lists: list[tuple[str, int, dict[str, str]]] = []  # those that are open: key, line and contents
    key, line, seen = None, 1, False
    for line, token in _tokens(text):
        if key is None and token == "]" and lists:
            kind, start, found = lists.pop()
            if len(lists) == 1 and lists[0][0] == "graph" and kind == "edge":
                yield Edge(start, found.pop("source", ""), found.pop("target", ""), found)
            elif len(lists) == 1 and lists[0][0] == "graph" and kind == "node":
                if found.get("id", "") in labels or not found.get("id"):
                    raise InputError(text.name, "this node has no id of its own", start)
                labels[found["id"]] = found.get("label") or found.get("name", "")
        elif key is None and token[0].isalpha():
            key = token
        elif key is None or token == "]":
            raise InputError(
                text.name, f"{excerpt(token)} stands where GML has a {'value' if key else 'key'}", line
            )
        elif token == "[":
            is_graph = not lists and key.casefold() == "graph"
            if is_graph and seen:
                raise InputError(
                    text.name, "a second graph starts here; save each in a file of its own", line
                )
            lists.append((key.casefold(), line, graph if is_graph else {}))
            key, seen = None, seen or is_graph
        else:
            if lists:
                lists[-1][2][key] = html.unescape(token.strip('"'))
            key = None
    if lists or key:
        raise InputError(text.name, "is cut short: a GML list is not closed", line)


def _tokens(text: TextFile) -> Iterator[tuple[int, str]]:
    held: list[str] = []  # the lines of a string that is still open
    number = 0
    for number, line in text_lines(text):
        if held and '"' not in line and len(held) < MAX_LINES_IN_ROW:
            held.append(line)
            continue
        tokens, is_long, held = _TOKEN.findall(" ".join([*held, line])), len(held) == MAX_LINES_IN_ROW, []
        if tokens and tokens[-1].count('"') == 1 and tokens[-1][0] == '"':
            held = [tokens.pop()]
            if is_long:
                break
        yield from ((number, token) for token in tokens if token[0] != "#")
    if held:
        raise InputError(text.name, "a quote is opened and never closed", number)
