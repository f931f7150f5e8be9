"""`ManyGraphs`: graphs side by side as one, so that one pass over the device serves them all."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from harary_kernels.runtime.device import Device, to_host
from harary_kernels.runtime.histograms import count_true

from .columns import Column, Columns, described
from .graph import Edges, Rows, SignedGraph

GRAPH_FIGURES = {
    "rows": "Valid input rows",
    "nodes": "Vertices",
    "edges": "Edges after cleaning",
    "negative_edges": "Those of them that are negative",
    "components": "Connected components",
    "conflicting_pairs": "Edges whose rows differ in sign",
}


@dataclass(frozen=True, eq=False)
class ManyGraphs:
    """Each graph's vertices, rows and edges are consecutive in `union`, and in their own order.

    Each array of starts has the total at its end. All but `union` are on the host.
    """

    union: SignedGraph
    vertex_starts: np.ndarray
    row_starts: np.ndarray  # of the input's rows; a projection has its edges in their place
    positions: np.ndarray | None = None  # of a log's partitions, for a row map: where each row was read

    @classmethod
    def of(cls, graph: SignedGraph) -> "ManyGraphs":
        """The batch of one graph."""
        return cls(graph, np.array([0, graph.node_count]), np.array([0, graph.origin.counts.get("rows", 0)]))

    def to(self, device: Device) -> "ManyGraphs":
        return self if device == self.union.device else replace(self, union=self.union.to(device))

    def tables(self) -> dict[str, Columns]:
        """The columns with which `nodes` and `edges` start."""
        nodes = self.union.node_columns()
        if len(self) > 1:
            nodes["component"] = replace(nodes["component"], values=self.component)
        return {"nodes": nodes, "edges": self.union.edge_columns()}

    def overview(self) -> Columns:
        """The graph's own columns of the overview."""
        columns, projection = described(self.figures(), GRAPH_FIGURES), self.union.projection
        if projection and projection.p_value is None:
            columns["subtracted"] = Column(projection.thresholds, "The agreement threshold, or the mean")
        return columns

    def figures(self) -> dict[str, np.ndarray]:
        """The `GRAPH_FIGURES` of each graph. Those of a single graph are counted on its device."""
        union, sizes = self.union, {"rows": np.diff(self.row_starts), "nodes": np.diff(self.vertex_starts)}
        if len(self) == 1:
            counts = {name: np.array([count]) for name, count in union.summary.items()}
        else:
            counts = {
                "edges": np.diff(self.edge_starts),
                "negative_edges": sums_within(to_host(union.edges.sign) < 0, self.edge_starts),
                "components": np.diff(self.component_starts),
            }
        return sizes | counts | {"conflicting_pairs": self._conflicts()}

    def _conflicts(self) -> np.ndarray:
        """The pairs of each graph whose rows differ in sign. Those of a projection are of its two modes."""
        if projection := self.union.projection:
            return ManyGraphs(projection.two_mode, projection.vertex_starts, self.row_starts)._conflicts()
        if len(self) == 1:
            return np.array([count_true(self.union.edges.conflict)])
        return sums_within(to_host(self.union.edges.conflict), self.edge_starts)

    def __len__(self) -> int:
        return len(self.vertex_starts) - 1

    @cached_property
    def edge_starts(self) -> np.ndarray:
        if len(self) == 1:
            return np.array([0, self.union.edge_count])
        return starts_of(to_host(self.union.degree))[self.vertex_starts] // 2

    @cached_property
    def component_starts(self) -> np.ndarray:
        return starts_of(np.bincount(self._owners, minlength=len(self)))

    @cached_property
    def component_in_turn(self) -> np.ndarray:
        """Each vertex's component, as int32. Those of each graph follow those of the one before."""
        number = np.empty(len(self._owners), np.int32)
        number[np.argsort(self._owners, kind="stable")] = np.arange(len(number), dtype=np.int32)
        return number[to_host(self.union.component)]

    @cached_property
    def component(self) -> np.ndarray:
        """Each vertex's component as its own graph numbers them."""
        firsts = self.component_starts[:-1].astype(np.int32)
        return self.component_in_turn - np.repeat(firsts, np.diff(self.vertex_starts))

    @cached_property
    def _owners(self) -> np.ndarray:
        """The graph of each of the union's components."""
        component = to_host(self.union.component)
        owners = np.empty(component.max() + 1, np.int64)
        owners[component] = np.repeat(np.arange(len(self)), np.diff(self.vertex_starts))
        return owners

    def __getitem__(self, index: int) -> SignedGraph:
        union = self.union
        if len(self) == 1:
            return union
        vertices, rows, edges = (
            slice(int(starts[index]), int(starts[index + 1]))
            for starts in (self.vertex_starts, self.row_starts, self.edge_starts)
        )

        def own(columns: Rows | Edges, span: slice) -> list[Any]:
            ends = [end[span] - vertices.start for end in columns[:2]]
            return [*ends, *(column[span].copy() for column in columns[2:])]

        own_edges = Edges._make(own(union.edges, edges))
        return SignedGraph(
            union.ids[vertices],
            None if union.part is None else union.part[vertices],
            Rows._make(own_edges[:4] if union.projection else own(union.rows, rows)),
            own_edges,
            union.origin,
            union.options,
            None if union.time is None else union.time[rows],
        )


@dataclass(frozen=True, eq=False)
class Compared:
    """The graphs of a comparison, as a batch of one subject."""

    graphs: list[SignedGraph]

    def __len__(self) -> int:
        return 1

    def __getitem__(self, index: int) -> list[SignedGraph]:
        return self.graphs

    def to(self, device: Device) -> "Compared":
        return Compared([graph.to(device) for graph in self.graphs])


@dataclass(frozen=True)
class ManyFindings:
    """What an analysis found in `ManyGraphs`. `nodes` and `edges` have a row for each of the union's."""

    tables: dict[str, dict[str, Any]]
    starts: dict[str, np.ndarray]  # of each graph's rows in the other tables
    figures: dict[str, np.ndarray]  # the numbers of each graph's summary
    done: np.ndarray  # false for a graph that is left to `run`


def starts_of(counts: np.ndarray) -> np.ndarray:
    """Where runs of these lengths start, and then where the last ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def sums_within(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The sum of each run of `values`, which are flags or integers."""
    return np.diff(starts_of(values)[starts])
