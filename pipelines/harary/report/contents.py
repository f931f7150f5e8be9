"""An output folder as the report reads it: nodes a column at a time, and edges a batch at a time."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import arrow, filled, numbers_of
from ..storage.saved import SavedResult
from .page import Name
from .wording import LONGEST_NAME, shown

TABLE_SLOTS_PER_ID = 4
PARTS = ("source", "target")


class EdgeBatch(NamedTuple):
    source: np.ndarray  # rows of the nodes
    target: np.ndarray
    value: np.ndarray


class Contents:
    def __init__(self, saved: SavedResult) -> None:
        self.saved, self.summary = saved, saved.summary
        self._columns: dict[str, pa.Array] = {}
        self._numbers: dict[str, np.ndarray] = {}

    @cached_property
    def node_columns(self) -> list[str]:
        return list(self.saved.schema("nodes").names)

    def settings(self, analysis: str) -> dict[str, Any]:
        """The options with which `analysis` ran."""
        return dict(self.summary["config"]["analyses"].get(analysis, {}))

    def nodes(self, name: str) -> np.ndarray:
        """A column of non-negative numbers, with `NO_VALUE` for null."""
        if name not in self._numbers:
            self._numbers[name] = filled(self.node_column(name))
        return self._numbers[name]

    def node_column(self, name: str) -> pa.Array:
        if name not in self._columns:
            self._columns[name] = self.saved.table("nodes", [name])[name].combine_chunks()
        return self._columns[name]

    def name(self, vertex: int) -> Name:
        """The vertex in row `vertex` by its joined name or label, or else by its id."""
        node = shown(self.node_column("node")[vertex].as_py(), LONGEST_NAME)
        part = [PARTS[self.node_column("part")[vertex].as_py()]] if self._bipartite else []
        for column in self.name_columns:
            if (name := self.node_column(column)[vertex].as_py()) not in (None, ""):
                return Name(shown(name, LONGEST_NAME), " ".join([*part, "id", node]))
        return Name(node, "".join(part))

    def names(self, rows: np.ndarray) -> list[str]:
        """The vertices in these rows as a list shows them: by name or id, with the part of a bare id."""
        indices = arrow(rows)
        names = self.node_column("node").take(indices).to_pylist()
        if self._bipartite:
            names = [
                f"{PARTS[part]} {name}" for part, name in zip(self.nodes("part")[rows], names, strict=True)
            ]
        for column in reversed(self.name_columns):
            given = self.node_column(column).take(indices).to_pylist()
            names = [name if own in (None, "") else own for own, name in zip(given, names, strict=True)]
        return [shown(name, LONGEST_NAME) for name in names]

    def vertices(self, rows: np.ndarray) -> np.ndarray:
        """A small number for each of these rows, which is the same for one vertex in any partition."""
        ids = filled(self.node_column("node").take(arrow(rows)).dictionary_encode().indices)
        return 2 * ids.astype(np.int64) + self.nodes("part")[rows] if self._bipartite else ids

    def mention(self, vertex: int) -> str:
        """The vertex within a sentence, where a bare id would read as a quantity."""
        name = self.name(vertex)
        return f"vertex {name}" if name.text.lstrip("-").isdecimal() else name.text

    def end_names(self, edges: pa.Table) -> list[tuple[Name, Name]]:
        return [
            (self.name(source), self.name(target)) for source, target in zip(*self.ends(edges), strict=True)
        ]

    def edge_values(self, column: str) -> Iterator[np.ndarray]:
        """A numeric or Boolean column of the edges, with `NO_VALUE` for null."""
        return (filled(batch[column]) for batch in self.saved.batches("edges", [column]))

    def edges(self, column: str) -> Iterator[EdgeBatch]:
        """The same values, and the ends of their edges."""
        return (EdgeBatch(*self.ends(edges), filled(edges[column])) for edges in self._edge_tables([column]))

    def largest_edges(
        self, count: int, key: str, flag: str | None = None, among: np.ndarray | None = None
    ) -> pa.Table:
        """The edges with the largest `key` above 0, of those with `flag` set and both ends in the mask."""
        columns = ["sign", key, *([flag] if flag else [])]
        best = self.saved.schema("edges").empty_table().select(["source", "target", *columns])
        for edges in self._edge_tables(columns):
            eligible = filled(edges[key]) > (best[key][-1].as_py() if len(best) == count else 0)
            edges = edges.filter(eligible & (filled(edges[flag]) == 1) if flag else eligible)
            if among is not None and len(edges):
                source, target = self.ends(edges)
                edges = edges.filter(among[source] & among[target])
            edges = pa.concat_tables([best, edges])
            best = edges.take(largest(count, filled(edges[key])))
        return best

    def ends(self, edges: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """The row among the nodes of each source and each target."""
        ids = self.node_column("node")
        if not self._bipartite:
            return _positions(edges["source"], ids), _positions(edges["target"], ids)
        sources = int(np.count_nonzero(self.nodes("part") == 0))
        return _positions(edges["source"], ids[:sources]), sources + _positions(
            edges["target"], ids[sources:]
        )

    def _edge_tables(self, columns: list[str]) -> Iterator[pa.Table]:
        """The edges in pieces at least as long as the nodes, which repays the pass that `ends` makes."""
        piece: list[pa.RecordBatch] = []
        for batch in self.saved.batches("edges", ["source", "target", *columns]):
            piece.append(batch)
            if sum(map(len, piece)) >= self.summary["graph"]["nodes"]:
                yield pa.Table.from_batches(piece)
                piece = []
        if piece:
            yield pa.Table.from_batches(piece)

    @property
    def _bipartite(self) -> bool:
        return "part" in self.node_columns

    @cached_property
    def name_columns(self) -> list[str]:
        keys = self.summary.get("partitions", {}).get("keys", ())
        own = [column for column in self.node_columns if column not in keys]
        return [column for usual in ("name", "label") for column in own if column.lower() == usual]


def largest(count: int, values: np.ndarray, tie_break: np.ndarray | None = None) -> np.ndarray:
    """The positions of the `count` largest values, in order. Ties go by `tie_break`, then to the earlier."""
    floor = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    contenders = np.flatnonzero(values >= floor)
    keys = [-key[contenders] for key in (tie_break, values) if key is not None]
    return contenders[np.lexsort(keys)[:count]]


def _positions(wanted: pa.ChunkedArray, ids: pa.Array) -> np.ndarray:
    """Where each of `wanted` stands among the ascending `ids`."""
    if pa.types.is_integer(ids.type) and len(ids):
        known = numbers_of(ids)
        span = int(known[-1]) - int(known[0]) + 1
        if span <= TABLE_SLOTS_PER_ID * len(ids):
            table = np.empty(span, np.int32)
            table[known - known[0]] = np.arange(len(ids), dtype=np.int32)
            return table[filled(wanted) - known[0]]
    return filled(pc.index_in(wanted, ids))
