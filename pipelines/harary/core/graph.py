"""`SignedGraph`: the vertices, the rows as read, and the cleaned edges, on the host or on a GPU."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.graph.connectivity import count_degrees, rank_components
from harary_kernels.graph.csr import Csr, build_csr
from harary_kernels.runtime.arrays import extremes
from harary_kernels.runtime.device import Array, Device, device_of
from harary_kernels.runtime.histograms import count_negative

from . import conversions
from .arrays import arrow
from .columns import Column, Columns, described, to_arrow
from .options.reading import ReadOptions

GRAPH_COLUMNS = {
    "nodes": {
        "node": "The vertex's id, as in the input",
        "part": "0 for a source id, 1 for a target id",
        "degree": "Edges at the vertex after cleaning",
        "component": "Connected component; 0 is the largest",
    },
    "edges": {
        "source": "One end, as in the row that gave the edge",
        "target": "The other end",
        "sign": "+1 or -1",
        "weight": "The value less the threshold; of several rows, their mean or as duplicates says",
        "rows": "Input rows that named this pair",
        "conflict": "Whether those rows differ in sign",
    },
    "rows": {
        "row": "The row's position among those of the input, from 0",
        "edge": "The row, from 0, of the edge that it is part of, among its graph's edges",
        "fate": "edge, repeated, loop, dropped_zero, dropped_pair or bad_row",
        "source": "That edge's source",
        "target": "That edge's target",
    },
    "bad_rows": {
        "file": "The input that holds the row",
        "line": "Its line in a text file, or its position in a table, from 1",
        "cause": "Why it cannot be read",
        "text": "The start of the row as it was found",
    },
}

PROJECTION_COLUMNS = {
    "source": "The end that comes first among the nodes",
    "weight": "(Agreements - disagreements) / common, less the agreement threshold; in a backbone, the sign",
    "rows": "0, since no input row names a pair of a projection",
    "common": "The neighbours of both ends in the two-mode graph",
    "p_value": "In a backbone: twice the chance of so many agreements, or so few, under the null model",
}


class Rows(NamedTuple):
    """The valid rows in file order, loops, directions and repeats included."""

    source: Array  # int32 vertex
    target: Array  # int32 vertex
    weight: Array  # float64: the value after the sign map, less the threshold
    sign: Array  # int8: +1 or -1, or 0 for a row that `zeros="drop"` or `min_abs` removes


NO_ROWS = Rows(None, None, None, None)  # of a graph whose analyses need only its edges


class Edges(NamedTuple):
    """The cleaned, undirected edges, in the order of their first rows."""

    source: Array  # int32 vertex
    target: Array  # int32 vertex
    weight: Array  # float64
    sign: Array  # int8: +1 or -1
    rows: Array  # int32: the rows that named this pair
    conflict: Array  # bool: those rows differ in sign


class Projection(NamedTuple):
    """What a projected graph has beside its edges, which are also its rows."""

    common: Array  # int32 per edge
    p_value: np.ndarray | None  # per edge of a backbone, on the host
    thresholds: np.ndarray  # that were subtracted in each of the graphs that stand side by side
    two_mode: "SignedGraph"  # on the host
    vertex_starts: np.ndarray  # of those graphs in `two_mode`


class ValueRange(NamedTuple):
    """The sign column's values over the whole input, after the sign map and before the threshold."""

    lowest: float
    highest: float
    suggestion: str  # an option that would make some of them negative and others positive


@dataclass(frozen=True)
class Origin:
    """Where a graph came from, and what reading it found."""

    name: str  # the path, or a phrase such as "pandas frame"
    checksum: str | None = None  # of the files' bytes; None for an object in memory
    detected: dict[str, Any] = field(default_factory=dict)  # format and dialect, fit for JSON
    counts: dict[str, int] = field(default_factory=dict)  # rows read, and rows dropped by cause
    warnings: tuple[str, ...] = ()
    bad_rows: pa.Table | None = None  # what `bad_rows="skip"` passed over
    sizes: np.ndarray | None = None  # of a file that holds several graphs: the vertices of each, in turn
    skipped: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # bad rows' positions, from 0
    values: ValueRange | None = None  # None without a sign column or without rows
    mixed_modes: str = ""  # why its sources and targets seem to be two kinds of vertex, if they do


def positions_as_read(rows: np.ndarray, skipped: np.ndarray) -> np.ndarray:
    """Where these valid rows stand among all rows, of which those at `skipped` are bad."""
    return rows + np.searchsorted(skipped - np.arange(len(skipped)), rows, side="right")


@dataclass(frozen=True, eq=False, repr=False)
class SignedGraph:
    """A signed graph, as `harary.read` returns it.

    Vertex `v` is the user's `ids[v]`. Vertices are in ascending order of (part, id), text by its bytes.
    """

    ids: pa.Array
    part: np.ndarray | None  # int8 on the host, for a bipartite graph: 0 for sources, 1 for targets
    rows: Rows
    edges: Edges
    origin: Origin
    options: ReadOptions
    time: np.ndarray | None = None  # on the host, if read with `time`: each row's microseconds since 1970
    projection: Projection | None = None  # if read with `project`

    @property
    def device(self) -> Device:
        """Where the rows and edges are."""
        return device_of(self.edges.source)

    @property
    def node_count(self) -> int:
        """The vertices, isolated ones included."""
        return len(self.ids)

    @property
    def edge_count(self) -> int:
        """The edges after cleaning."""
        return len(self.edges.source)

    @property
    def ratings(self) -> Rows:
        """The rows, as what each source makes of its target. A tie of a projection goes both ways."""
        if not self.options.project:
            return self.rows
        back = self.rows._replace(source=self.rows.target, target=self.rows.source)
        return Rows._make(
            device_of(both[0]).xp.concatenate(both) for both in zip(self.rows, back, strict=True)
        )

    @cached_property
    def negative_edge_count(self) -> int:
        """Those of them that are negative."""
        return count_negative(self.edges.sign)

    @cached_property
    def csr(self) -> Csr:
        """The adjacency lists, built at first use."""
        return build_csr(self.node_count, self.edges.source, self.edges.target)

    @cached_property
    def degree(self) -> Array:
        """The cleaned edges at each vertex, as int32."""
        return count_degrees(self.node_count, self.edges.source, self.edges.target)

    @cached_property
    def component(self) -> Array:
        """Each vertex's component as int32: 0 has the most vertices, and a tie goes to the earlier row."""
        return rank_components(self.node_count, self.edges.source, self.edges.target)

    @property
    def summary(self) -> dict[str, int]:
        """The `graph` section of `summary.json`."""
        return {
            "nodes": self.node_count,
            "edges": self.edge_count,
            "negative_edges": self.negative_edge_count,
            "components": extremes(self.component)[1] + 1 if self.node_count else 0,
        }

    def to(self, device: Device) -> "SignedGraph":
        """This graph on `device`."""
        if device == self.device:
            return self
        edges = Edges._make(map(device.put, self.edges))
        if self.projection:
            projection = self.projection._replace(common=device.put(self.projection.common))
            return replace(self, rows=Rows(*edges[:4]), edges=edges, projection=projection)
        rows = Rows._make(None if each is None else device.put(each) for each in self.rows)
        return replace(self, rows=rows, edges=edges)

    def ids_of(self, vertices: Array, valid: Array | None = None) -> pa.Array:
        """The user's ids of `vertices`, null wherever the mask `valid` is false."""
        return self.ids.take(arrow(vertices, valid))

    def node_columns(self) -> Columns:
        """The columns with which `nodes.parquet` starts."""
        part = {} if self.part is None else {"part": self.part}
        columns = {"node": self.ids, **part, "degree": self.degree, "component": self.component}
        return described(columns, GRAPH_COLUMNS["nodes"])

    def edge_columns(self) -> Columns:
        """The columns with which `edges.parquet` starts."""
        edges = self.edges._asdict()
        edges |= {end: Column(edges[end], ids=self.ids) for end in ("source", "target")}
        declared = GRAPH_COLUMNS["edges"]
        if self.projection:
            edges, declared = edges | self.projection._asdict(), declared | PROJECTION_COLUMNS
        return described({name: edges[name] for name in declared if edges[name] is not None}, declared)

    def node_table(self) -> pa.Table:
        """The vertices: `node`, `part` if the graph is bipartite, `degree` and `component`."""
        return to_arrow(self.node_columns())

    def edge_table(self) -> pa.Table:
        """The same as `to_arrow`."""
        return to_arrow(self.edge_columns())

    def to_arrow(self) -> pa.Table:
        """The cleaned edges: `source`, `target`, `sign`, `weight`, `rows` and `conflict`.

        A projection adds `common`, and a backbone `p_value`.
        """
        return self.edge_table()

    def to_pandas(self) -> Any:
        """The table of `to_arrow` as a pandas frame."""
        return conversions.to_pandas(self.edge_columns())

    def to_polars(self) -> Any:
        """The table of `to_arrow` as a Polars frame."""
        return conversions.to_polars(self.edge_columns())

    def to_cudf(self) -> Any:
        """The table of `to_arrow` as a cuDF frame."""
        return conversions.to_cudf(self.edge_columns())

    def to_scipy(self) -> Any:
        """The symmetric matrix of weights as a `csr_array`, whose row `v` is the vertex `ids[v]`."""
        return conversions.to_scipy(self.edges, self.node_count)

    def to_networkx(self) -> Any:
        """A `networkx.Graph` with every vertex, and with `weight` and `sign` on each edge."""
        return conversions.to_networkx(self.edges, self.ids, self.part)

    def to_cugraph(self) -> Any:
        """An undirected, weighted `cugraph.Graph`."""
        return conversions.to_cugraph(self.edge_columns(), self.ids, self.part, self.degree)

    def __repr__(self) -> str:
        return (
            f"<SignedGraph {self.origin.name}: {self.node_count:,} vertices, {self.edge_count:,} edges, "
            f"{self.negative_edge_count:,} negative, on the {self.device.name.upper()}>"
        )
