"""Reads a user's table of pairs, in their order, and finds their vertices in a graph."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import CPU

from ..core.arrays import NO_VALUE, arrow
from ..core.cells import as_text
from ..core.errors import InputError
from ..core.graph import SignedGraph
from ..core.messages import recording, warn
from ..core.options.reading import ReadOptions
from ..core.paths import Location
from ..graphs.cleaning import weigh_rows
from ..graphs.logs import Log
from ..graphs.reading import read_log
from ..io import Source
from ..io.table.column_names import is_sign_name
from .verification.checks import vertices_of


class Pairs(NamedTuple):
    source: np.ndarray  # vertices; `node_count` for one that the graph lacks
    target: np.ndarray
    source_ids: pa.Array
    target_ids: pa.Array
    sign: np.ndarray | None


def read_pairs(file: Location, graph: SignedGraph) -> Pairs:
    """Signs, if the file has them, are mapped as the graph's are."""
    log, options = _read(file, graph.options), graph.options
    ids = log.ids.cast(graph.ids.type) if _fits(log.ids, graph.ids.type) else log.ids
    named = graph if ids.type == graph.ids.type else replace(graph, ids=as_text(graph.ids))
    keys, ends = ids if named is graph else as_text(ids), []
    for part, end in enumerate((log.source, log.target)):
        found = vertices_of(named, keys, np.full(len(keys), part))[end]
        ends.append(np.where(found == NO_VALUE, graph.node_count, found))
    if unknown := int((np.maximum(*ends) == graph.node_count).sum()):
        warn(f"{file}: pairs with a vertex that the graph lacks: {unknown:,} of {len(log):,}.")
    sign = (
        weigh_rows(log.source, log.target, log.value, options).sign if log.origin.detected["signed"] else None
    )
    return Pairs(ends[0], ends[1], ids.take(arrow(log.source)), ids.take(arrow(log.target)), sign)


def _read(file: Location, of_graph: ReadOptions) -> Log:
    """Read the pairs. A further column is passed over only if neither its name nor any value is a sign."""

    def read(**options: Any) -> Log:
        with Source(file) as source, recording([]):
            return read_log(source, ReadOptions(reader="arrow", **options), (), CPU)

    def holds_signs(column: str | int) -> bool:
        with suppress(InputError):
            return is_sign_name(str(column)) or len(read(sign_map=of_graph.sign_map, bad_rows="skip")) > 0
        return False

    try:
        return read(sign_map=of_graph.sign_map)
    except InputError:
        with Source(file) as source:
            columns = source.check(ReadOptions()).get("columns")
        if not columns or holds_signs(columns.get("sign", "")):
            raise
        return read(columns=f"{columns['source']},{columns['target']}")


def _fits(ids: pa.Array, kind: pa.DataType) -> bool:
    if pa.types.is_integer(kind) and not pa.types.is_integer(ids.type):
        return False
    try:
        ids.cast(kind)
    except pa.ArrowInvalid:
        return False
    return True
