"""The step that adds the user's own table of attributes to the nodes."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ..core.analysis import Findings
from ..core.arrays import arrow, whole
from ..core.columns import from_arrow
from ..core.errors import UsageError
from ..core.graph import GRAPH_COLUMNS, SignedGraph
from ..core.messages import warn
from ..core.options.output import AttributeOptions
from ..graphs.logs import Log
from ..io.attributes import read_attributes, rows_by_vertex
from ..io.attributes.keys import keys_of
from ..storage.format_1 import GRAPH
from ..storage.step_results import StepResult
from .job import ATTRIBUTES
from .planning import Wanted
from .registry import ANALYSES
from .rerun import Step


def read_table(step: Step | None) -> pa.Table | None:
    """The user's table, if it may be needed. It is read before the graph, so that a mistake costs no work."""
    if step is None or not isinstance(step.options, AttributeOptions) or step.outdated:
        return None
    assert step.options.attributes is not None
    return read_attributes(step.options.attributes, step.options.attributes_key)


def attribute_result(wanted: Wanted, table: pa.Table | None, graphs: StepResult) -> StepResult:
    """The attributes of each row of the `graphs`' nodes: as stored if those are the same, or else joined."""
    step, stored, vertices = wanted.plan.steps[ATTRIBUTES], wanted.stored, wanted.read.vertices
    if (
        step.record
        and stored
        and (not wanted.job.is_split or stored.fingerprints(GRAPH) == graphs.fingerprints)
    ):
        return stored.result(ATTRIBUTES)
    if table is None or not isinstance(step.options, AttributeOptions):
        raise UsageError(wanted.rerun.refusal("attributes that new partitions cannot get", step.outdated))
    found = _join(vertices, table, step.options.attributes, wanted.keys.column_names)
    columns, nodes = found.tables["nodes"], graphs.tables.get("nodes")
    if nodes is None:  # every partition failed
        return StepResult([], {}, {}, findings=found)
    if isinstance(vertices, Log):
        own, known = nodes["node"].to_arrow(), vertices.ids
        if vertices.part is not None:
            own, known = (
                keys_of(whole(own), whole(nodes["part"].to_arrow())),
                keys_of(known, arrow(vertices.part)),
            )
        rows = pc.index_in(own, known)
        columns = {name: replace(each, values=each.values.take(rows)) for name, each in columns.items()}
    return StepResult(graphs.fingerprints, {"nodes": columns}, graphs.starts, findings=found)


def _join(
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
