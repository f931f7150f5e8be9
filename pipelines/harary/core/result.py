"""What an analysis of one graph is given, and what it returns."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from .graph import SignedGraph
from .options.running import ClusterOptions, RunOptions
from .tables import side_by_side

if TYPE_CHECKING:
    from ..execution.checkpoint import Checkpoint


@dataclass(frozen=True)
class Context:
    """The surroundings of one analysis. Its device is the graph's."""

    running: RunOptions = field(default_factory=RunOptions)
    client: Any = None  # a Dask client, if the work is to be spread
    checkpoint: "Checkpoint | None" = None  # where progress is saved, if there is an output folder
    cluster: ClusterOptions = field(default_factory=ClusterOptions)


@dataclass(eq=False, repr=False)
class Result:
    """The tables and figures of one analysis. Tables beyond `nodes` and `edges` are attributes too."""

    graph: SignedGraph
    headline: str  # the answer in a sentence or two
    summary: dict[str, Any]  # the analysis's section of summary.json
    node_columns: pa.Table | None = None  # a row for each vertex of the graph, in its order
    edge_columns: pa.Table | None = None  # a row for each edge of the graph, in its order
    tables: dict[str, pa.Table] = field(default_factory=dict)  # by file name, less ".parquet"
    timings: dict[str, float] = field(default_factory=dict)  # seconds

    @cached_property
    def nodes(self) -> pa.Table:
        return side_by_side(self.graph.node_table(), self.node_columns)

    @cached_property
    def edges(self) -> pa.Table:
        return side_by_side(self.graph.edge_table(), self.edge_columns)

    def __getattr__(self, name: str) -> pa.Table:
        if name in self.__dict__.get("tables", ()):
            return self.tables[name]
        raise AttributeError(f"this result has no table or attribute {name!r}")

    def __repr__(self) -> str:
        return f"{self.headline}\nTables: {', '.join(['nodes', 'edges', *self.tables])}"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>"
            for name, value in self.summary.items()
        )
        return f"<p>{escape(repr(self)).replace(chr(10), '<br>')}</p><table>{rows}</table>"
