"""An output folder as the report reads it: nodes a column at a time, and edges a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.threads import thread_count

from ..core.arrays import arrow, filled
from ..core.slices import in_threads, over_ranges
from ..storage.saved import SavedResult
from .ids import SortedIds
from .page import Name
from .wording import LONGEST_NAME, shown

Found = TypeVar("Found")

PARTS = ("source", "target")
BATCH = 2**20  # edges
EDGES_AT_ONCE = 2**24  # in all threads together
FIRST_CANDIDATES = 2**12  # of a batch, whose ends are looked up before any others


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

    def load(self, *names: str) -> None:
        """Read the ids and those of these columns of numbers that the nodes have, side by side."""
        reads = [
            (self.node_column, "node"),
            *((self.nodes, each) for each in names if each in self.node_columns),
        ]
        list(in_threads(lambda read: read[0](read[1]), reads, thread_count()))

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

    def count_edges(self, column: str, test: Callable[[np.ndarray], np.ndarray]) -> int:
        """How many edges pass `test` of a numeric or Boolean column, which has `NO_VALUE` for null."""
        return sum(self._over_edges(lambda edges: int(np.count_nonzero(test(filled(edges[0])))), [column]))

    def sum_edges(self, column: str, term: Callable[[np.ndarray, np.ndarray, np.ndarray], Any]) -> Any:
        """The sum over batches of edges of `term` of their `ends` and of their values in `column`."""
        rows = max(BATCH, *(each.lookups_at_once for each in self._end_ids))
        columns = ["source", "target", column]
        return sum(self._over_edges(lambda edges: term(*self.ends(edges), filled(edges[2])), columns, rows))

    def ties(self, group: np.ndarray, groups: int) -> np.ndarray:
        """The positive and the negative arcs from each group to each. A negative `group` is none."""
        group, side = np.maximum(group, -1).astype(np.int16) + 1, groups + 1

        def count(source: np.ndarray, target: np.ndarray, sign: np.ndarray) -> np.ndarray:
            cell = ((sign < 0) * side + group[source]) * side + group[target]
            return np.bincount(cell, minlength=2 * side**2).reshape(2, side, side)[:, 1:, 1:]

        one_way = np.zeros((2, groups, groups), np.int64) + self.sum_edges("sign", count)
        return one_way + one_way.transpose(0, 2, 1)

    def largest_edges(
        self, count: int, key: str, flag: str | None = None, among: Sequence[np.ndarray | None] = (None,)
    ) -> list[pa.Table]:
        """The edges with the largest `key` above 0, of those with `flag` set. Ties go to the earlier.

        There is a table for each of `among`, which is a mask of the nodes that holds both ends, or None.
        """
        columns = ["source", "target", "sign", key, *filter(None, [flag])]
        empty = pa.Table.from_batches([], self.saved.schema("edges")).select(columns)
        best, _ = [empty] * len(among), self._end_ids

        def contenders(edges: pa.Table) -> Iterator[pa.Table]:
            """Only earlier batches have entered `best`, so an edge must beat its last."""
            values = filled(edges[key]) * (filled(edges[flag]) == 1) if flag else filled(edges[key])
            for held, mask in zip(list(best), among, strict=True):
                rows = np.flatnonzero(values > (held[key][-1].as_py() if len(held) == count else 0))
                tried = count if mask is None else FIRST_CANDIDATES
                while True:
                    chosen = edges.take(arrow(rows[largest(tried, values[rows])]))
                    if mask is not None:
                        chosen = chosen.filter(
                            arrow(np.logical_and(*(mask[end] for end in self.ends(chosen))))
                        )
                    if len(chosen) >= count or tried >= len(rows):
                        break
                    tried *= 16
                yield chosen[:count]

        for found in self._over_edges(lambda edges: list(contenders(edges)), columns):
            for index, own in enumerate(found):
                both = pa.concat_tables([best[index], own])
                best[index] = both.take(arrow(largest(count, filled(both[key]))))
        return best

    def ends(self, edges: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """The row among the nodes of each source and each target."""
        sources, targets = self._end_ids
        return sources.rows_of(edges["source"]), targets.rows_of(edges["target"])

    @cached_property
    def _end_ids(self) -> tuple[SortedIds, SortedIds]:
        ids = self.node_column("node")
        if not self._bipartite:
            return (both := SortedIds(ids, 0)), both
        sources = int(np.count_nonzero(self.nodes("part") == 0))
        return SortedIds(ids[:sources], 0), SortedIds(ids[sources:], sources)

    def _over_edges(
        self, function: Callable[[pa.Table], Found], columns: list[str], rows: int = BATCH
    ) -> Iterator[Found]:
        """`function` of about this many `rows` at a time, in threads, while the next are decoded."""

        def tables() -> Iterator[pa.Table]:
            held: list[pa.RecordBatch] = []
            for batch in self.saved.batches("edges", columns, BATCH):
                held.append(batch.select(columns))
                if sum(map(len, held)) >= rows:
                    yield pa.Table.from_batches(held)
                    held = []
            if held:
                yield pa.Table.from_batches(held)

        return in_threads(function, tables(), min(thread_count(), -(-EDGES_AT_ONCE // rows)))

    @property
    def _bipartite(self) -> bool:
        return "part" in self.node_columns

    @cached_property
    def name_columns(self) -> list[str]:
        keys = self.summary.get("partitions", {}).get("keys", ())
        own = [column for column in self.node_columns if column not in keys]
        return [column for usual in ("name", "label") for column in own if column.lower() == usual]


def largest(
    count: int,
    values: np.ndarray,
    tie_break: np.ndarray | None = None,
    among: np.ndarray | None = None,
    direction: int = 1,
) -> np.ndarray:
    """The positions of the `count` largest values in the mask `among`, in order, or with -1 of the least.

    Ties go to the larger `tie_break`, and then to the earlier.
    """

    def keys_at(rows: np.ndarray) -> list[np.ndarray]:
        return [direction * values[rows], *([] if tie_break is None else [tie_break[rows]])]

    def leaders(some: slice) -> np.ndarray:
        rows = np.arange(some.start, some.stop) if among is None else some.start + np.flatnonzero(among[some])
        return rows[_leaders(count, *keys_at(rows))]

    ahead = np.concatenate(over_ranges(leaders, len(values)))
    return ahead[np.lexsort([ahead, *(-key for key in reversed(keys_at(ahead)))])[:count]]


def _leaders(count: int, *keys: np.ndarray) -> np.ndarray:
    """The positions of the `count` largest, in no order. Each of `keys` breaks the ties of those before."""
    values = keys[0]
    if not 0 < count < len(values):
        return np.arange(min(count, len(values)))
    floor = np.partition(values, -count)[-count]
    above, tied = np.flatnonzero(values > floor), np.flatnonzero(values == floor)
    left = count - len(above)
    return np.concatenate(
        [above, tied[_leaders(left, *(key[tied] for key in keys[1:]))] if keys[1:] else tied[:left]]
    )
