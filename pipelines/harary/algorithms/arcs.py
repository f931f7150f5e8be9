"""A graph's rows with their directions: one arc for each ordered pair, and the pairs that these arcs join."""

from typing import NamedTuple

import numpy as np

from harary_kernels.graph.pairs import first_rows
from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.device import Array, to_host

from ..core.graph import Rows, SignedGraph
from ..graphs.building import merge_arcs


class Arcs(NamedTuple):
    """In the order of their first rows, without loops. A dyad is a pair with an arc either way or both."""

    source: Array
    target: Array
    sign: Array
    dyad: Array  # each arc's
    low: Array  # each dyad's lower vertex
    high: Array


def arcs_of(graph: SignedGraph) -> Arcs:
    """Rows with the same source and the same target are merged as `duplicates` says."""
    device, vertices = graph.device, graph.node_count
    rows = Rows._make(map(device.put, graph.rows))
    proper = select(rows.source != rows.target)
    rows = Rows._make(map(proper.take, rows))
    time = None if graph.time is None else graph.time[to_host(proper.indices())]
    source, target, _, sign = merge_arcs(graph, rows, time)
    first = first_rows(vertices, source, target)
    leading = select(first == device.xp.arange(len(first), dtype=np.int32))
    low, high = (
        gather(pick(source, target), leading.indices()) for pick in (device.xp.minimum, device.xp.maximum)
    )
    return Arcs(source, target, sign, leading.ranks(first), low, high)


def ties_of(graph: SignedGraph) -> Arcs:
    """`arcs_of`, unless the input says that it has no directions: then each edge is a tie both ways."""
    if graph.origin.detected.get("directed", True):
        return arcs_of(graph)
    xp, edges = graph.device.xp, graph.edges
    source, target, sign = map(graph.device.put, (edges.source, edges.target, edges.sign))
    dyad = xp.arange(len(sign), dtype=np.int32)
    both = (xp.concatenate(each) for each in ((source, target), (target, source), (sign, sign), (dyad, dyad)))
    return Arcs._make((*both, xp.minimum(source, target), xp.maximum(source, target)))
