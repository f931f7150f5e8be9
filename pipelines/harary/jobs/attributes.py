"""The step that adds the user's own table of attributes to the nodes."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from ..core.analysis import Findings
from ..core.columns import from_arrow
from ..core.graph import GRAPH_COLUMNS, SignedGraph
from ..core.messages import warn
from ..graphs.logs import Log
from ..io.attributes import rows_by_vertex
from .registry import ANALYSES


def join_attributes(
    graph: SignedGraph | Log, attributes: pa.Table, source: object, keys: Sequence[str] = ()
) -> Findings:
    """The columns of `attributes`, whose first holds the ids, with a row for each vertex of `graph`."""
    table, matched = rows_by_vertex(graph, attributes, source)
    names, columns = _free_names(table.column_names, keys), {}
    for name, (own, column) in zip(names, from_arrow(table).items(), strict=True):
        columns[name] = replace(
            column, description=column.description or f"The column {own!r} of the joined attributes"
        )
        if name != own:
            warn(f"{source}: the name {own!r} is taken in nodes.parquet, so that column is {name!r} there.")
    summary = {
        "key": attributes.column_names[0],
        "columns": names,
        "renamed": {own: name for own, name in zip(table.column_names, names, strict=True) if own != name},
        "matched": matched,
        "unmatched_rows": len(attributes) - matched,
        "unmatched_nodes": len(graph.ids) - matched,
    }
    return Findings(
        f"The attributes cover {matched:,} of {len(graph.ids):,} vertices.", summary, {"nodes": columns}
    )


def _free_names(names: Sequence[str], keys: Sequence[str]) -> list[str]:
    """`names`, prefixed where taken. Case does not count, as it does not in SQL."""
    given = {name.lower() for name in names}
    # The names of all analyses are kept free, because a later job may add its columns to the folder.
    taken, free = (
        set(GRAPH_COLUMNS["nodes"]).union(*(each.columns.get("nodes", ()) for each in ANALYSES.values())),
        [],
    )
    taken.update(key.lower() for key in keys)
    for name in names:
        new = name
        while new.lower() in taken or (new != name and new.lower() in given):
            new = f"attribute_{new}"
        taken.add(new.lower())
        free.append(new)
    return free
