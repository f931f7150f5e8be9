"""GraphML with every column of the nodes and the edges, written a batch of rows at a time.

Gephi drops an edge whose `weight` is zero and warns of each negative one, so that column is `signed_weight`.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import bytes_of, text_array
from ...core.cells import ROWS_AT_ONCE, as_text, is_number, joined
from ...core.errors import InputError
from ...core.messages import progress
from ..saved import SavedResult

OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
# XML 1.0 has no way to write these characters. Unicode has a picture for each of the controls.
STAND_INS = {chr(code): chr(0x2400 + code) for code in range(32) if chr(code) not in ENTITIES}
STAND_INS |= dict.fromkeys("\ufffe\uffff", "\N{REPLACEMENT CHARACTER}")

Columns = dict[str, pa.Array]


def write_graphml(saved: SavedResult, path: str | os.PathLike[str]) -> None:
    """Write the graph in `saved`. In a bipartite graph an id is `part:node`."""
    bipartite = "part" in saved.schema("nodes").names
    _check_ids(saved, bipartite)
    rows = sum(saved.summary["tables"][name]["rows"] for name in ("nodes", "edges"))
    with Path(path).open("wb") as sink, progress("Writing GraphML", rows, "vertices and edges") as advance:
        node_keys = _keys("node", _node_data(_no_rows(saved, "nodes")))
        edge_keys = _keys("edge", _edge_data(_no_rows(saved, "edges")))
        sink.write(f'{OPENING}{node_keys}{edge_keys}<graph edgedefault="undirected">\n'.encode())
        done = 0
        for lines in _elements(saved, bipartite):
            sink.write(bytes_of(lines)[0].data)
            advance(done := done + len(lines))
        sink.write(b"</graph>\n</graphml>\n")


def _elements(saved: SavedResult, bipartite: bool) -> Iterator[pa.Array]:
    for batch in saved.batches("nodes", rows=ROWS_AT_ONCE):
        yield joined(
            '<node id="', _node_ids(batch, bipartite), '">', *_data("node", _node_data(batch)), "</node>\n"
        )
    source_part, target_part = ("0:", "1:") if bipartite else ("", "")
    for batch in saved.batches("edges", rows=ROWS_AT_ONCE):
        source = (f'<edge source="{source_part}', _escaped(batch["source"]))
        target = (f'" target="{target_part}', _escaped(batch["target"]))
        yield joined(*source, *target, '">', *_data("edge", _edge_data(batch)), "</edge>\n")


def _node_ids(nodes: pa.RecordBatch | pa.Table, bipartite: bool) -> pa.Array:
    ids = _escaped(nodes["node"])
    return joined(as_text(nodes["part"]), ":", ids) if bipartite else ids


def _check_ids(saved: SavedResult, bipartite: bool) -> None:
    """Refuse the rare ids that would become one when their control characters are replaced."""
    nodes = saved.table("nodes", ["node", "part"] if bipartite else ["node"])
    if is_number(nodes["node"].type) or not _holds_any(nodes["node"], STAND_INS):
        return
    if len(pc.unique(_node_ids(nodes, bipartite))) < len(nodes):
        raise InputError(saved.path, "two ids differ only in control characters, which GraphML cannot hold")


def _no_rows(saved: SavedResult, name: str) -> pa.RecordBatch:
    schema = saved.schema(name)
    return pa.record_batch([pa.nulls(0, kind) for kind in schema.types], schema=schema)


def _node_data(nodes: pa.RecordBatch) -> Columns:
    """Every column but the id, after the `label` that Gephi shows: the user's own, their name, or the id."""
    columns = dict(zip(nodes.schema.names, nodes.columns, strict=True))
    by_lower_name = {name.lower(): name for name in columns}
    shown = [by_lower_name[name] for name in ("label", "name", "node") if name in by_lower_name]
    label = pc.coalesce(*(as_text(columns[name]) for name in shown))
    replaced = (by_lower_name.get("label"), None if "part" in columns else "node")
    return {"label": label} | {name: column for name, column in columns.items() if name not in replaced}


def _edge_data(edges: pa.RecordBatch) -> Columns:
    names = [name for name in edges.schema.names if name not in ("source", "target")]
    return {"signed_weight" if name == "weight" else name: edges[name] for name in names}


def _key_ids(element: str, columns: Columns) -> list[str]:
    """Gephi knows the label by the id of its key."""
    return [name if name == "label" else f"{element[0]}{index}" for index, name in enumerate(columns)]


def _keys(element: str, columns: Columns) -> str:
    names = _escaped(text_array(list(columns))).to_pylist()
    return "".join(
        f'<key id="{key}" for="{element}" attr.name="{name}" attr.type="{_type_name(column.type)}"/>\n'
        for key, name, column in zip(_key_ids(element, columns), names, columns.values(), strict=True)
    )


def _type_name(kind: pa.DataType) -> str:
    if pa.types.is_integer(kind) and kind != pa.uint64():
        return "long"
    return "double" if pa.types.is_floating(kind) else "boolean" if kind == pa.bool_() else "string"


def _data(element: str, columns: Columns) -> Iterator[pa.Array]:
    """A `<data>` element for each value, and nothing for a null."""
    for key, column in zip(_key_ids(element, columns), columns.values(), strict=True):
        yield pc.coalesce(joined(f'<data key="{key}">', _escaped(column), "</data>"), text_array([""])[0])


def _escaped(column: pa.Array) -> pa.Array:
    texts = as_text(column)
    if pa.types.is_floating(column.type) and not pc.all(pc.is_finite(column), min_count=0).as_py():
        return pc.replace_substring(pc.replace_substring(texts, "inf", "Infinity"), "nan", "NaN")
    if _type_name(column.type) == "string":
        for replacements in (ENTITIES, STAND_INS):
            if _holds_any(texts, replacements):
                for character, replacement in replacements.items():
                    texts = pc.replace_substring(texts, character, replacement)
    return texts


def _holds_any(texts: pa.Array, characters: dict[str, str]) -> bool:
    pattern = "[" + "".join(rf"\x{{{ord(character):x}}}" for character in characters) + "]"
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())
