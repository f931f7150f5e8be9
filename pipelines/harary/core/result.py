"""`Result`: what a Python call gives for an analysis of one graph."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any

import pyarrow as pa

from . import conversions
from .columns import Columns, from_arrow, side_by_side, to_arrow
from .graph import SignedGraph
from .options.base import reject_unknown


class _OnDemand:
    """A field that is given `Columns` or an Arrow table, and becomes the table when it is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, result: object, columns: Columns | pa.Table | None) -> None:
        vars(result)[self._name] = columns

    def __get__(self, result: object, owner: type) -> pa.Table | None:
        held = {} if result is None else vars(result)
        if isinstance(held.get(self._name), dict):
            held[self._name] = to_arrow(held[self._name])
        return held.get(self._name)


@dataclass(eq=False, repr=False)
class Result:
    """The tables and figures of one analysis. Tables beyond `nodes` and `edges` are attributes too.

    The columns of the vertices and edges stay on the graph's device until a table is asked for.
    """

    graph: SignedGraph
    headline: str  # the answer in a sentence or two
    summary: dict[str, Any]  # the analysis's section of summary.json
    node_columns: _OnDemand = _OnDemand()  # what it adds to the vertices, in the graph's order
    edge_columns: _OnDemand = _OnDemand()  # likewise for the edges
    tables: dict[str, pa.Table] = field(default_factory=dict)  # by file name, less ".parquet"
    timings: dict[str, float] = field(default_factory=dict)  # seconds
    config: dict[str, Any] = field(default_factory=dict)  # the job that gave it, as summary.json has it

    @cached_property
    def nodes(self) -> pa.Table:
        """A row for each vertex, as in `nodes.parquet`."""
        return to_arrow(self._columns("nodes"))

    @cached_property
    def edges(self) -> pa.Table:
        """A row for each edge, as in `edges.parquet`."""
        return to_arrow(self._columns("edges"))

    def to_pandas(self, table: str = "nodes") -> Any:
        """One of the tables as a pandas frame."""
        return conversions.to_pandas(self._columns(table))

    def to_polars(self, table: str = "nodes") -> Any:
        """One of the tables as a Polars frame."""
        return conversions.to_polars(self._columns(table))

    def to_cudf(self, table: str = "nodes") -> Any:
        """One of the tables as a cuDF frame. Columns that are on the GPU do not pass through the host."""
        return conversions.to_cudf(self._columns(table))

    def _columns(self, table: str) -> Columns:
        reject_unknown([table], ["nodes", "edges", *self.tables], kind="table")
        if table in self.tables:
            return from_arrow(self.tables[table])
        name = "node_columns" if table == "nodes" else "edge_columns"
        own = vars(self)[name]
        return side_by_side(
            getattr(self.graph, name)(), from_arrow(own) if isinstance(own, pa.Table) else own or {}
        )

    def __getattr__(self, name: str) -> pa.Table:
        if name in self.__dict__.get("tables", ()):
            return self.tables[name]
        raise AttributeError(f"this result has no table or attribute {name!r}")

    def __repr__(self) -> str:
        return f"{self.headline}\nTables: {', '.join(['nodes', 'edges', *self.tables])}"

    def _repr_html_(self) -> str:
        """The call that made it leaves `_charts_of`, since the report is a higher layer."""
        rows = "".join(
            f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>"
            for name, value in self.summary.items()
        )
        charts = "".join(
            f'<figure style="display:inline-block"><figcaption>{escape(chart.title)}</figcaption>'
            f'<img src="{chart.image}" alt="{escape(chart.title)}"></figure>'
            for chart in vars(self).get("_charts_of", lambda _: ())(self)
        )
        return f"<p>{escape(repr(self)).replace(chr(10), '<br>')}</p><table>{rows}</table>{charts}"
