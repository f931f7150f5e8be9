"""Reads the start and the constraints that a user gives to `cluster`, and finds their vertices."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...algorithms.multicut.problem import Pairs
from ...algorithms.pairs import read_pairs
from ...core.arrays import NO_VALUE, filled, whole
from ...core.errors import InputError
from ...core.graph import SignedGraph
from ...core.paths import Location
from ...io.attributes import read_attributes, rows_by_vertex
from .spec import ClusteringOptions


class Given(NamedTuple):
    """As the fields of a `Problem`, on the host."""

    init: np.ndarray | None
    must_link: Pairs | None
    cannot_link: Pairs | None


def read_given(graph: SignedGraph, options: ClusteringOptions, vertices: np.ndarray) -> Given:
    """Return what the files say of these `vertices` of the graph, numbered from 0 in their order."""
    init = None if options.init is None else _read_start(options.init, graph, vertices)
    links = (
        None if file is None else _read_links(file, graph, vertices)
        for file in (options.must_link, options.cannot_link)
    )
    return Given(init, *links)


def _read_start(file: Location, graph: SignedGraph, vertices: np.ndarray) -> np.ndarray:
    """A vertex without a label starts alone."""
    columns, _ = rows_by_vertex(graph, read_attributes(file), file)
    if "cluster" not in columns.column_names and columns.num_columns != 1:
        raise InputError(file, "needs the ids and one more column, or else a column named cluster")
    column = whole(columns["cluster" if "cluster" in columns.column_names else 0])
    label = filled(pc.index_in(column, pc.unique(column).drop_null()))[vertices]
    label = np.where(label == NO_VALUE, -1 - np.arange(len(label)), label)
    return np.unique(label, return_inverse=True)[1].astype(np.int32)


def _read_links(file: Location, graph: SignedGraph, vertices: np.ndarray) -> Pairs:
    number = np.full(graph.node_count + 1, NO_VALUE, np.int32)
    number[vertices] = np.arange(len(vertices))
    pairs = read_pairs(file, graph)
    first, second = number[pairs.source], number[pairs.target]
    inside = (first != NO_VALUE) & (second != NO_VALUE)
    return first[inside], second[inside]
