"""Cleans one graph in shares, each of which has all rows of its pairs, and joins their edges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.arrays import gather, sorted_order
from harary_kernels.runtime.device import CPU, Device

from ..core.arrays import numbers_of, whole
from ..core.devices import worker_device
from ..core.errors import InputError
from ..core.graph import NO_ROWS, Edges, Origin, SignedGraph
from ..core.many import starts_of
from ..io.edge_list import EdgeList
from ..io.limits import MAX_ROWS
from .building import about_ids, build_graph, number_rows
from .routing import POSITION, Route, log_of
from .row_map import NO_EDGE, trace_rows
from .warnings import about_conflicts


class Share(NamedTuple):
    graph: SignedGraph  # on the host, and without its rows
    positions: np.ndarray  # of each edge's first row in the input


def cleaned_share(route: Route, rows: pa.Table) -> Share | None:
    """The edges of one bucket's `rows`, which are in the input's order, from the worker's device."""
    if not len(rows):
        return None
    with worker_device(route.device).pooled():
        graph = build_graph(log_of(route, rows))
        edge = trace_rows(graph)[0]
    # Edges are in the order of their first rows.
    is_first = edge > np.maximum.accumulate(np.r_[NO_EDGE, edge[:-1]])
    graph = replace(graph, rows=NO_ROWS, time=None)
    return Share(graph.to(CPU), numbers_of(whole(rows[POSITION]))[is_first])


def joined_shares(route: Route, origin: Origin, shares: Sequence[Share], device: Device) -> SignedGraph:
    """The graph of all `shares` on `device`. `origin` is the input's, before cleaning."""
    graphs, options = [each.graph for each in shares], route.reading.options
    if (count := sum(each.edge_count for each in graphs)) > MAX_ROWS:
        raise InputError(origin.name, f"has {count:,} edges, and the limit is {MAX_ROWS:,}")
    cuts = [len(each.ids) if each.part is None else int(np.searchsorted(each.part, 1)) for each in graphs]
    sides = [[each.ids[:cut] for each, cut in zip(graphs, cuts, strict=True)]]
    sides += [[each.ids[cut:] for each, cut in zip(graphs, cuts, strict=True)]]
    listed = EdgeList(
        pa.chunked_array(sides[0]), pa.chunked_array(sides[1]), None, bipartite=origin.detected["bipartite"]
    )
    ids, part, *numbers = number_rows(
        origin.name, listed, options.model_copy(update={"reader": "arrow"}), CPU
    )
    split = [
        np.split(each, starts_of(np.array(list(map(len, side))))[1:-1])
        for each, side in zip(numbers, sides, strict=True)
    ]
    vertices = [np.concatenate(each) for each in zip(*split, strict=True)]
    order = sorted_order(device.put(np.concatenate([each.positions for each in shares])))

    def column(name: str) -> np.ndarray:
        own = [getattr(each.edges, name) for each in graphs]
        return np.concatenate(list(map(np.take, vertices, own)) if name in ("source", "target") else own)

    edges = Edges._make(gather(device.put(column(name)), order) for name in Edges._fields)
    counts = Counter[str]()
    for each in graphs:
        counts.update(each.origin.counts)
    origin = about_ids(origin, ids := ids.cast(route.id_type), edges.source, edges.target, options)
    origin = replace(
        origin,
        detected=graphs[0].origin.detected,
        counts=dict(counts) | origin.counts,
        warnings=(*origin.warnings, *about_conflicts(counts["conflicting_pairs"], options)),
    )
    return SignedGraph(ids, part, NO_ROWS, edges, origin, options)
