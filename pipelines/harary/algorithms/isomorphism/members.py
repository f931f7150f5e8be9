"""Takes from each graph as read what a mapping must preserve: its rows, parts and labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ...core.arrays import numbers_of
from ...core.errors import InputError, UsageError
from ...core.graph import Rows, SignedGraph
from ...core.options.comparing import IsomorphicOptions
from ...graphs.building import merge_arcs
from .batch import Member

LABEL = "label"


def members_of(graphs: Sequence[SignedGraph], options: IsomorphicOptions) -> list[Member]:
    if options.labels and len(options.labels) != len(graphs):
        raise UsageError(
            f"labels needs a table for each of the {len(graphs)} inputs, not {len(options.labels)}"
        )
    labels: Sequence[Any] = _label_numbers(graphs, options.labels) if options.labels else [0] * len(graphs)
    return [
        Member(sizes_in(graph), 2 * label + _part(graph), _rows(graph, options.directed))
        for graph, label in zip(graphs, labels, strict=True)
    ]


def sizes_in(graph: SignedGraph) -> np.ndarray:
    """The vertices of each graph that one input holds."""
    return np.array([graph.node_count]) if graph.origin.sizes is None else graph.origin.sizes


def _part(graph: SignedGraph) -> np.ndarray:
    return np.zeros(graph.node_count, np.int32) if graph.part is None else graph.part.astype(np.int32)


def _rows(graph: SignedGraph, directed: bool) -> Rows:
    """All rows that have a sign, loops and conflicts included, unless `duplicates` says to merge them."""
    xp, rows, time = graph.device.xp, graph.rows, graph.time
    if not rows.sign.all():
        time = None if time is None else time[to_host(rows.sign) != 0]
        rows = Rows(*(column[rows.sign != 0] for column in rows))
    has_directions = directed and graph.origin.detected.get("directed", True)
    if graph.options.duplicates is not None and len(rows.sign):
        if not has_directions:
            rows = rows._replace(source=xp.minimum(*rows[:2]), target=xp.maximum(*rows[:2]))
        rows = merge_arcs(graph, rows, time)
    if directed and not has_directions:
        back = rows._replace(source=rows.target, target=rows.source)
        rows = Rows(*(xp.concatenate(both) for both in zip(rows, back, strict=True)))
    return rows


def _label_numbers(graphs: Sequence[SignedGraph], paths: Sequence[Path]) -> list[np.ndarray]:
    """A number for each vertex of each input, equal where their labels are. No label is a label too."""
    labels = [labels_of(each, path) for each, path in zip(graphs, paths, strict=True)]
    numbers = numbers_of(pa.concat_arrays(labels).dictionary_encode(null_encoding="encode").indices)
    return np.split(numbers, np.cumsum([len(each) for each in labels[:-1]], dtype=np.int64))


def labels_of(graph: SignedGraph, path: Path) -> pa.Array:
    from ...io.attributes import read_attributes, rows_by_vertex

    if len(sizes_in(graph)) > 1:
        raise InputError(graph.origin.name, "holds several graphs, and a table of labels is for one")
    columns, matched = rows_by_vertex(graph, read_attributes(path), path)
    if LABEL not in columns.column_names and columns.num_columns > 1:
        raise InputError(path, f"has several columns beside the ids, and none is named {LABEL!r}")
    if matched == 0:
        raise InputError(path, f"labels no vertex of {graph.origin.name}")
    column = columns[LABEL if LABEL in columns.column_names else 0]
    try:
        return column.cast(pa.large_string()).combine_chunks()
    except pa.ArrowException:
        raise InputError(path, f"the labels are {column.type}; they must be numbers or text") from None
