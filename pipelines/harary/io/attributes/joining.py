"""Puts a table of attributes in the order of a graph's vertices."""

import os
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import text_array
from ...core.errors import InputError
from ...core.graph import SignedGraph
from ...core.messages import warn
from ...core.result import Result
from ...core.tables import DESCRIPTION, arrow, described
from ...storage.export.cells import as_text
from .keys import PART, first_repeat, keys_of, part_column
from .reading import SOURCE

# Kept free whichever analyses have run, because a later one may add its columns to the folder.
OWN_COLUMNS = frozenset(
    ("node", "part", "degree", "component", "status", "status_error", "influence", "camp", "mate", "cluster")
) | {"contracted_to", "contracted_to_part"}
EXAMPLES = 3


def join_attributes(graph: SignedGraph, attributes: pa.Table) -> Result:
    """The columns of `attributes`, whose first holds the ids, with a row for each vertex of `graph`."""
    source = os.fsdecode((attributes.schema.metadata or {}).get(SOURCE, b"the attributes"))
    ids = attributes.column(0).combine_chunks()
    part = None if graph.part is None else part_column(attributes)
    rows = _row_of_each_vertex(graph, ids, part, source)
    columns = attributes.remove_column(0)
    columns = (columns if part is None else columns.drop_columns(PART)).take(rows)

    names = _free_names(columns.column_names)
    renamed = {old: new for old, new in zip(columns.column_names, names, strict=True) if old != new}
    for old, new in renamed.items():
        warn(f"{source}: the name {old!r} is taken in nodes.parquet, so that column is {new!r} there.")
    matched = len(rows) - rows.null_count
    key = attributes.column_names[0]
    if matched < len(ids):
        warn(_unmatched_warning(graph, ids, rows, source))
    if pc.index(as_text(graph.ids), text_array([key])[0]).as_py() >= 0:
        warn(f"{source}: {key!r} in the first row is a vertex. Is the header missing?")
    summary = {
        "key": key,
        "columns": names,
        "renamed": renamed,
        "matched": matched,
        "unmatched_rows": len(ids) - matched,
        "unmatched_nodes": graph.node_count - matched,
    }
    headline = f"The attributes cover {matched:,} of {graph.node_count:,} vertices."
    pairs = {
        renamed.get(each.name, each.name): (columns[each.name], _description(each)) for each in columns.schema
    }
    return Result(graph, headline, summary, described(**pairs))


def _row_of_each_vertex(graph: SignedGraph, ids: pa.Array, part: pa.Array | None, source: str) -> pa.Array:
    keys = keys_of(ids, part)
    if repeat := first_repeat(keys):
        cause = f"the id {ids[repeat[0]].as_py()!r} has two rows; `part` counts only with --bipartite"
        raise InputError(source, cause)
    rows = pc.index_in(keys_of(graph.ids, None if part is None else arrow(graph.part)), keys)
    found = rows.drop_null()
    if graph.part is not None and (repeat := first_repeat(found)):
        raise InputError(
            source,
            f"the id {ids[found[repeat[0]].as_py()].as_py()!r} is both a source and a target of this "
            "bipartite graph. Add a column `part` with 0 for a source and 1 for a target",
        )
    return rows


def _free_names(names: Sequence[str]) -> list[str]:
    """`names`, prefixed where taken. Case does not count, as it does not in SQL."""
    given = {name.lower() for name in names}
    taken, free = set(OWN_COLUMNS), []
    for name in names:
        new = name
        while new.lower() in taken or (new != name and new.lower() in given):
            new = f"attribute_{new}"
        taken.add(new.lower())
        free.append(new)
    return free


def _description(field: pa.Field) -> str:
    own = (field.metadata or {}).get(DESCRIPTION, b"").decode(errors="replace")
    return own or f"The column {field.name!r} of the joined attributes"


def _unmatched_warning(graph: SignedGraph, ids: pa.Array, rows: pa.Array, source: str) -> str:
    used = rows.drop_null()
    unmatched = ids.filter(pc.invert(pc.is_in(arrow(np.arange(len(ids), dtype=np.int32)), used)))
    message = (
        f"{source}: {len(unmatched):,} of {len(ids):,} ids name no vertex, such as {_examples(unmatched)}."
    )
    return message if len(used) else f"{message} The graph's ids are like {_examples(graph.ids)}."


def _examples(ids: pa.Array) -> str:
    return ", ".join(repr(str(each)[:40]) for each in ids[:EXAMPLES].to_pylist())
