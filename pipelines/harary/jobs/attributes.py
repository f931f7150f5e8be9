"""The step that adds the user's own table of attributes to the nodes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.analysis import Findings
from ..core.arrays import arrow, numbers_of, whole
from ..core.columns import Columns, deferred, from_arrow, loaded, row_count, sliced, to_arrow
from ..core.graph import GRAPH_COLUMNS
from ..core.messages import warn
from ..core.options.output import AttributeOptions
from ..io.attributes import read_attributes, rows_by_vertex
from ..io.attributes.joining import Vertices
from ..io.attributes.keys import keys_of
from ..storage.format_1 import GRAPH
from ..storage.step_results import StepResult
from .job import ATTRIBUTES
from .planning import Wanted
from .registry import ANALYSES
from .rerun import Step

ROWS_AT_ONCE = 2**22


class _Vertices(NamedTuple):
    """The distinct vertices of all partitions, those that have gone included."""

    ids: pa.Array
    part: np.ndarray | None


def read_table(step: Step | None) -> pa.Table | None:
    """The user's table, if it may be needed. It is read before the graph, so that a mistake costs no work."""
    if step is None or not isinstance(step.options, AttributeOptions) or step.outdated:
        return None
    assert step.options.attributes is not None
    return read_attributes(step.options.attributes, step.options.attributes_key)


def attribute_result(wanted: Wanted, table: pa.Table | None, graphs: StepResult) -> StepResult:
    """The attributes of each row of the `graphs`' nodes: as stored if those are the same, or else joined."""
    step, stored = wanted.plan.steps[ATTRIBUTES], wanted.stored
    if (
        step.record
        and stored
        and (not wanted.job.is_split or stored.fingerprints(GRAPH) == graphs.fingerprints)
    ):
        return stored.result(ATTRIBUTES)
    if table is None or not isinstance(step.options, AttributeOptions):
        wanted.rerun.refuse_outdated(ATTRIBUTES, step)
    source, keys, nodes = step.options.attributes, wanted.keys.column_names, graphs.tables.get("nodes")
    if not keys or nodes is None:  # one graph, or every partition failed
        found = join_attributes(wanted.read.vertices, table, source, keys)
        return StepResult(graphs.fingerprints, found.tables if nodes else {}, graphs.starts, findings=found)
    slices = list(sliced({name: nodes[name] for name in ("node", "part") if name in nodes}, ROWS_AT_ONCE))
    distinct = to_arrow(slices[0])[:0]
    for rows in map(to_arrow, loaded(slices)):
        codes = numbers_of(_keys_in(both := pa.concat_tables([distinct, rows])).dictionary_encode().indices)
        distinct = both.take(arrow(np.unique(codes, return_index=True)[1]))
    part = numbers_of(whole(distinct["part"])) if "part" in nodes else None
    found = join_attributes(_Vertices(whole(distinct["node"]), part), table, source, keys)
    own, known = to_arrow(found.tables["nodes"]), _keys_in(distinct)
    columns = deferred(
        own.schema, [(partial(_attributes_of, each, known, own), row_count(each)) for each in slices]
    )
    return StepResult(graphs.fingerprints, {"nodes": columns}, graphs.starts, findings=found)


def _keys_in(nodes: pa.Table) -> pa.Array:
    return keys_of(whole(nodes["node"]), whole(nodes["part"]) if "part" in nodes.column_names else None)


def _attributes_of(nodes: Columns, keys: pa.Array, attributes: pa.Table) -> pa.Table:
    """The rows for some `nodes`, from `attributes` that have a row for each of `keys`."""
    return attributes.take(pc.index_in(_keys_in(to_arrow(nodes)), keys))


def join_attributes(
    graph: Vertices, attributes: pa.Table, source: object, keys: Sequence[str] = ()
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
