"""`ManyGraphs`: graphs side by side as one, so that one pass over the device serves them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from .graph import Edges, Rows, SignedGraph


@dataclass(frozen=True, eq=False)
class ManyGraphs:
    """Each graph's vertices, rows and edges are consecutive in `union`, and in their own order.

    Each array of starts has the total at its end. All but `union` are on the host.
    """

    union: SignedGraph
    vertex_starts: np.ndarray
    row_starts: np.ndarray

    def __len__(self) -> int:
        return len(self.vertex_starts) - 1

    @cached_property
    def edge_starts(self) -> np.ndarray:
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

        return SignedGraph(
            union.ids[vertices],
            None if union.part is None else union.part[vertices],
            Rows._make(own(union.rows, rows)),
            Edges._make(own(union.edges, edges)),
            union.origin,
            union.options,
            None if union.time is None else union.time[rows],
        )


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
    """Of each run of flags or integers."""
    return np.diff(starts_of(values)[starts])
