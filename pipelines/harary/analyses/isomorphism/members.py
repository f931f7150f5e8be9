"""Takes from each graph as read what a mapping must preserve: its rows, parts and labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.graph.pairs import first_rows

from ...core.arrays import numbers_of
from ...core.errors import InputError
from ...core.graph import Rows, SignedGraph
from ...core.options.reading import ReadOptions
from ...io.cleaning import RepeatedPairError, merge_rows
from .batch import Member
from .inputs import Input
from .options import IsomorphicOptions

LABEL = "label"


def members_of(inputs: Sequence[Input], options: IsomorphicOptions) -> list[Member]:
    labels: Sequence[Any] = _label_numbers(inputs, options.labels) if options.labels else [0] * len(inputs)
    return [
        Member(each.sizes, 2 * label + _part(each.graph), _rows(each, options.directed))
        for each, label in zip(inputs, labels, strict=True)
    ]


def _part(graph: SignedGraph) -> np.ndarray:
    return np.zeros(graph.node_count, np.int32) if graph.part is None else graph.part.astype(np.int32)


def _rows(given: Input, directed: bool) -> Rows:
    """All rows that have a sign, loops and conflicts included, unless `duplicates` says to merge them."""
    xp, rows = given.graph.device.xp, given.graph.rows
    if not rows.sign.all():
        rows = Rows(*(column[rows.sign != 0] for column in rows))
    has_directions = directed and given.graph.origin.detected.get("directed", True)
    if given.reading.duplicates is not None and len(rows.sign):
        rows = _merged(rows, given.graph, given.reading, has_directions)
    if directed and not has_directions:
        back = rows._replace(source=rows.target, target=rows.source)
        rows = Rows(*(xp.concatenate(both) for both in zip(rows, back, strict=True)))
    return rows


def _merged(rows: Rows, graph: SignedGraph, reading: ReadOptions, directed: bool) -> Rows:
    """One row for each pair. Unlike in cleaning, loops stay, and with `directed` a pair is ordered."""
    xp, vertices = graph.device.xp, graph.node_count
    source, target = rows[:2] if directed else (xp.minimum(*rows[:2]), xp.maximum(*rows[:2]))
    first = first_rows(2 * vertices, source, target + vertices)
    try:
        edges, _ = merge_rows(rows, xp.ones(len(first), bool), first, reading)
    except RepeatedPairError as error:
        ends = " and ".join(repr(graph.ids[int(end[error.args[0]])].as_py()) for end in rows[:2])
        raise InputError(
            graph.origin.name, f"two rows join {ends}, which --duplicates error forbids"
        ) from None
    return Rows(*edges[:4])


def _label_numbers(inputs: Sequence[Input], paths: Sequence[Path]) -> list[np.ndarray]:
    """A number for each vertex of each input, equal where their labels are. No label is a label too."""
    labels = [_labels(each, path) for each, path in zip(inputs, paths, strict=True)]
    numbers = numbers_of(pa.concat_arrays(labels).dictionary_encode(null_encoding="encode").indices)
    return np.split(numbers, np.cumsum([len(each) for each in labels[:-1]], dtype=np.int64))


def _labels(given: Input, path: Path) -> pa.Array:
    from ...io.attributes import join_attributes, read_attributes

    if len(given.sizes) > 1:
        raise InputError(given.name, "holds several graphs, and a table of labels is for one")
    joined = join_attributes(given.graph, read_attributes(path))
    columns = joined.node_columns
    assert columns is not None
    if LABEL not in columns.column_names and columns.num_columns > 1:
        raise InputError(path, f"has several columns beside the ids, and none is named {LABEL!r}")
    if joined.summary["matched"] == 0:
        raise InputError(path, f"labels no vertex of {given.name}")
    column = columns[LABEL if LABEL in columns.column_names else 0]
    try:
        return column.cast(pa.large_string()).combine_chunks()
    except pa.ArrowException:
        raise InputError(path, f"the labels are {column.type}; they must be numbers or text") from None
