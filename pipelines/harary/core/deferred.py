"""`Deferred`: the values of a column that stay in their files until a slice of them is needed."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from .arrays import arrow, chunks_of

Reader: TypeAlias = Callable[[], pa.Table]
"""Reads some rows of a table. It can be pickled, and equal readers give the same rows."""


@dataclass(frozen=True)
class Span:
    """Some rows of one column of what `reader` gives. Without a reader they are null."""

    reader: Reader | None
    column: str
    rows: range

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: slice) -> "Span":
        return replace(self, rows=self.rows[rows])


@dataclass(frozen=True, eq=False)
class Repeated:
    """Each of `values` from its start to the next."""

    values: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return int(self.starts[-1] - self.starts[0])

    def __getitem__(self, rows: slice) -> "Repeated":
        start, stop = self.starts[0] + rows.start, self.starts[0] + rows.stop
        first, last = np.searchsorted(self.starts, start, "right") - 1, np.searchsorted(self.starts, stop)
        return Repeated(self.values[first:last], self.starts[first : last + 1].clip(start, stop))


class Deferred:
    """Values of one `type`, in runs that are `Span`, `Repeated` or Arrow arrays. A slice reads nothing."""

    def __init__(self, runs: Iterable[Any], type: pa.DataType) -> None:
        self.runs, self.type = [run for run in runs if len(run)], type
        self._starts = [0, *accumulate(map(len, self.runs))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, rows: slice) -> "Deferred":
        (start, stop, _), starts = rows.indices(len(self)), self._starts
        met = range(bisect_right(starts, start) - 1, bisect_left(starts, stop) * (start < stop))
        return Deferred(
            (
                self.runs[at][max(start - starts[at], 0) : min(stop, starts[at + 1]) - starts[at]]
                for at in met
            ),
            self.type,
        )

    @property
    def readers(self) -> set[Reader]:
        return {run.reader for run in self.runs if isinstance(run, Span) and run.reader}

    def load(self, read: Callable[[Reader], pa.Table]) -> pa.ChunkedArray:
        """All values. `read` gives the table of a reader."""

        def values_of(run: Any) -> Any:
            if isinstance(run, Repeated):
                return arrow(np.repeat(run.values, np.diff(run.starts)))
            if not isinstance(run, Span):
                return run
            if run.reader is None:
                return pa.nulls(len(run), self.type)
            return read(run.reader)[run.column][run.rows.start : run.rows.stop]

        chunks = [chunk.cast(self.type) for run in self.runs for chunk in chunks_of(values_of(run))]
        return pa.chunked_array(chunks, self.type)
