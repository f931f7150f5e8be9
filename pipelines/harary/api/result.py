"""`Result`: what a Python call gives for an analysis of one graph, or of its partitions."""

from collections.abc import Collection
from functools import cached_property
from html import escape
from typing import Any

import pyarrow as pa

from ..core import conversions
from ..core.columns import Columns, to_arrow
from ..core.graph import SignedGraph
from ..core.options.base import reject_unknown
from ..jobs.registry import ANALYSES
from ..storage.saved import SHARED, SavedResult


class Result:
    """The tables and figures of one analysis. Tables beyond `nodes` and `edges` are attributes too.

    Columns stay on the graph's device until a table is asked for. With `by` or `window`, each table starts
    with the keys, `overview` is one of them, `summary` is the section `partitions`, and there is no `graph`.
    """

    graph: SignedGraph
    headline: str  # the answer in a sentence or two
    summary: dict[str, Any]  # the analysis's section of summary.json
    timings: dict[str, float]  # seconds
    config: dict[str, Any]  # the job that gave it, as summary.json has it

    def __init__(
        self, saved: SavedResult, name: str, graph: SignedGraph | None, steps: Collection[str]
    ) -> None:
        """A folder may hold more than the call's own `steps`. For one graph, the rest is left out."""
        whole, self._saved, self._name = saved.summary, saved, name
        self.timings, self.config = whole["timings"], whole["config"]
        self.headline, self.summary = (
            whole["analyses"][name]["headline"],
            whole.get("partitions", whole[name]),
        )
        self._own = [record for step, record in whole["analyses"].items() if step in steps]
        self._others = [record for step, record in whole["analyses"].items() if graph and step not in steps]
        hidden = {table for record in self._others for table in record["tables"]} | {
            *["bad_rows"] * bool(graph)
        }
        self._table_names = [table for table in saved.table_names if table not in hidden]
        if graph:
            self.graph = graph
        else:
            self.tables  # noqa: B018  # read now, since a later job may write the folder again

    @cached_property
    def nodes(self) -> pa.Table:
        """A row for each vertex, as in `nodes.parquet`."""
        return to_arrow(self._columns("nodes"))

    @cached_property
    def edges(self) -> pa.Table:
        """A row for each edge, as in `edges.parquet`."""
        return to_arrow(self._columns("edges"))

    @cached_property
    def tables(self) -> dict[str, pa.Table]:
        """The tables beside `nodes` and `edges`, by name."""
        return {name: to_arrow(self._columns(name)) for name in self._table_names if name not in SHARED}

    @property
    def node_columns(self) -> pa.Table | None:
        """The columns that the call added to `nodes`."""
        return self._added_to("nodes")

    @property
    def edge_columns(self) -> pa.Table | None:
        """The columns that the call added to `edges`."""
        return self._added_to("edges")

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
        reject_unknown([table], self._table_names, kind="table")
        hidden = {name for record in self._others for name in record["columns"].get(table, ())}
        return {name: column for name, column in self._saved.columns(table).items() if name not in hidden}

    def _added_to(self, table: str) -> pa.Table | None:
        names = [name for record in self._own for name in record["columns"][table]]
        return self._saved.table(table, names) if names else None

    def __getattr__(self, name: str) -> pa.Table:
        if name in vars(self).get("_table_names", ()):
            return self.tables[name]
        raise AttributeError(f"this result has no table or attribute {name!r}")

    def __repr__(self) -> str:
        return f"{self.headline}\nTables: {', '.join(self._table_names)}"

    def _repr_html_(self) -> str:
        from ..report import charts_of

        rows = "".join(
            f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>"
            for name, value in self.summary.items()
        )
        charts = "".join(
            f'<figure style="display:inline-block"><figcaption>{escape(chart.title)}</figcaption>'
            f'<img src="{chart.image}" alt="{escape(chart.title)}"></figure>'
            for chart in charts_of(self._saved, [ANALYSES[self._name]]).values()
        )
        return f"<p>{escape(repr(self)).replace(chr(10), '<br>')}</p><table>{rows}</table>{charts}"
