"""The part of a graph that an analysis covers, and the way back from it to whole columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import pyarrow as pa

from harary_kernels.graph.csr import Csr, build_csr
from harary_kernels.runtime.device import Array, device_of

from ..core.columns import Column
from ..core.graph import SignedGraph


@dataclass(frozen=True, eq=False)
class Scope:
    """Some components of `graph`, with vertices and edges renumbered from 0 in the graph's own order."""

    graph: SignedGraph
    vertices: Array  # int32: the graph's vertex for each vertex here
    edges: Array  # int32: the graph's edge for each edge here
    source: Array  # int32, in this numbering
    target: Array
    sign: Array  # int8
    weight: Array  # float64

    @classmethod
    def of(cls, graph: SignedGraph, components: Literal["largest", "all"]) -> "Scope":
        xp, edges = graph.device.xp, graph.edges
        if components == "all":
            every = xp.arange(graph.node_count, dtype=xp.int32), xp.arange(graph.edge_count, dtype=xp.int32)
            return cls(graph, *every, edges.source, edges.target, edges.sign, edges.weight)
        inside = graph.component == 0
        number = xp.cumsum(inside, dtype=xp.int32) - 1
        kept = xp.flatnonzero(inside[edges.source]).astype(xp.int32)
        ends = number[edges.source[kept]], number[edges.target[kept]]
        vertices = xp.flatnonzero(inside).astype(xp.int32)
        return cls(graph, vertices, kept, *ends, edges.sign[kept], edges.weight[kept])

    @cached_property
    def csr(self) -> Csr:
        if len(self.vertices) == self.graph.node_count:
            return self.graph.csr
        return build_csr(len(self.vertices), self.source, self.target)

    def node_column(self, values: Array, **how: Any) -> Column:
        """One value for each vertex here, as a column of the whole graph. `how` is as for `spread`."""
        return spread(values, self.vertices, self.graph.node_count, **how)

    def edge_column(self, values: Array, **how: Any) -> Column:
        """One value for each edge here, as a column of the whole graph."""
        return spread(values, self.edges, self.graph.edge_count, **how)


def spread(
    values: Array, rows: Array, length: int, divisor: Any = None, ids: pa.Array | None = None
) -> Column:
    """A column of `length` that holds `values` at the ascending `rows`, and null elsewhere."""
    device = device_of(rows)

    def placed(given: Any, elsewhere: Any) -> Array:
        column = device.xp.full(length, elsewhere, getattr(given, "dtype", bool))
        column[rows] = given
        return column

    if len(rows) == length:
        return Column(device.put(values), divisor=divisor, ids=ids)
    divisor = placed(divisor, 1) if hasattr(divisor, "dtype") else divisor
    return Column(placed(device.put(values), 0), valid=placed(True, False), divisor=divisor, ids=ids)
