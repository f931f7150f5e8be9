"""The part of a graph that an analysis covers, and the way back from it to whole columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from harary_kernels.graph.csr import Csr, build_csr
from harary_kernels.runtime.arrays import Selection, gather, select, within
from harary_kernels.runtime.device import Array

from ..core.columns import Column
from ..core.graph import SignedGraph


class Part:
    """Some of a table's rows, by a flag for each."""

    def __init__(self, flags: Array) -> None:
        self.flags = flags
        self.rows: Selection = select(flags)

    def column(self, values: Array, divisor: Any = None, ids: pa.Array | None = None) -> Column:
        """A column of the whole table that holds `values` in these rows, and null elsewhere."""
        if self.rows.count == self.rows.length:
            return Column(values, divisor=divisor, ids=ids)
        if hasattr(divisor, "dtype"):
            divisor = self.rows.spread(divisor) + ~self.flags
        return Column(self.rows.spread(values), valid=self.flags, divisor=divisor, ids=ids)


@dataclass(frozen=True, eq=False)
class Scope:
    """Some components of `graph`, with vertices and edges renumbered from 0 in the graph's own order.

    Its copies of the graph's columns are made at their first use.
    """

    graph: SignedGraph
    of_vertices: Part
    of_edges: Part

    @classmethod
    def of(cls, graph: SignedGraph, components: Literal["largest", "all"]) -> "Scope":
        return cls.around(
            graph,
            within(graph.component, 0, 0)
            if components == "largest"
            else graph.device.xp.ones(graph.node_count, bool),
        )

    @classmethod
    def around(cls, graph: SignedGraph, inside: Array) -> "Scope":
        """`inside` flags the vertices of whole components."""
        return cls(graph, Part(inside), Part(gather(inside, graph.edges.source)))

    @property
    def edge_count(self) -> int:
        return self.of_edges.rows.count

    @cached_property
    def vertices(self) -> Array:
        """The graph's vertex for each vertex here, as int32."""
        return self.of_vertices.rows.indices()

    @cached_property
    def source(self) -> Array:
        """In this numbering, as int32."""
        return self.of_vertices.rows.ranks(self.take(self.graph.edges.source))

    @cached_property
    def target(self) -> Array:
        return self.of_vertices.rows.ranks(self.take(self.graph.edges.target))

    @cached_property
    def sign(self) -> Array:
        return self.take(self.graph.edges.sign)

    @cached_property
    def weight(self) -> Array:
        return self.take(self.graph.device.put(self.graph.edges.weight, np.float64))

    @cached_property
    def csr(self) -> Csr:
        if len(self.vertices) == self.graph.node_count:
            return self.graph.csr
        return build_csr(len(self.vertices), self.source, self.target)

    def take(self, values: Array) -> Array:
        """Of a value for each of the graph's edges, those here."""
        return self.of_edges.rows.take(values)

    def node_column(self, values: Array, **how: Any) -> Column:
        """One value for each vertex here, as a column of the whole graph. `how` is as for `Part.column`."""
        return self.of_vertices.column(self.graph.device.put(values), **how)

    def edge_column(self, values: Array, **how: Any) -> Column:
        """One value for each edge here, as a column of the whole graph."""
        return self.of_edges.column(self.graph.device.put(values), **how)
