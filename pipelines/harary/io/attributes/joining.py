"""Puts a table of attributes in the order of a graph's vertices."""

from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import arrow, text_array
from ...core.cells import as_text
from ...core.errors import InputError
from ...core.messages import warn
from .keys import PART, first_repeat, keys_of, part_column

EXAMPLES = 3


class Vertices(Protocol):
    """The vertices of a graph or of a log."""

    @property
    def ids(self) -> pa.Array: ...

    @property
    def part(self) -> np.ndarray | None: ...


def rows_by_vertex(graph: Vertices, attributes: pa.Table, source: object) -> tuple[pa.Table, int]:
    """The columns after the ids, with a row for each vertex of `graph`, and how many vertices have one."""
    key, ids = attributes.column_names[0], attributes.column(0).combine_chunks()
    part = None if graph.part is None else part_column(attributes)
    rows = _row_of_each_vertex(graph, ids, part, source)
    matched = len(rows) - rows.null_count
    if matched < len(ids):
        warn(_unmatched_warning(graph, ids, rows, source))
    if pc.index(as_text(graph.ids), text_array([key])[0]).as_py() >= 0:
        warn(f"{source}: {key!r} in the first row is a vertex. Is the header missing?")
    columns = attributes.remove_column(0)
    return (columns if part is None else columns.drop_columns(PART)).take(rows), matched


def _row_of_each_vertex(graph: Vertices, ids: pa.Array, part: pa.Array | None, source: object) -> pa.Array:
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


def _unmatched_warning(graph: Vertices, ids: pa.Array, rows: pa.Array, source: object) -> str:
    used = rows.drop_null()
    unmatched = ids.filter(pc.invert(pc.is_in(arrow(np.arange(len(ids), dtype=np.int32)), used)))
    message = (
        f"{source}: {len(unmatched):,} of {len(ids):,} ids name no vertex, such as {_examples(unmatched)}."
    )
    return message if len(used) else f"{message} The graph's ids are like {_examples(graph.ids)}."


def _examples(ids: pa.Array) -> str:
    return ", ".join(repr(str(each)[:40]) for each in ids[:EXAMPLES].to_pylist())
