"""`EdgeList`: what every format and object is read into, before vertices are numbered and rows cleaned."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Array, to_host

from ..core.arrays import arrow, decoded
from ..core.errors import InputError

EXCERPT_LENGTH = 60
ROLES = ("source", "target", "sign")

Ids: TypeAlias = Any
"""Integer or text ids without nulls: an Arrow array, chunked or not, or `gpu.ids.DeviceIds`."""


def on_host(ids: Ids) -> pa.Array | pa.ChunkedArray:
    return ids if isinstance(ids, pa.Array | pa.ChunkedArray) else ids.to_arrow()


class Place(NamedTuple):
    """Where a row is: on a line of a text file, or at a position, from 1, in a table."""

    file: str
    number: int
    unit: str = "line"

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}"

    def error(self, cause: str) -> InputError:
        return InputError(self.file, cause, self.number) if self.unit == "line" else InputError(self, cause)


class Places:
    """The `Place` of each row, in runs of lines. A run has one index into `files`, or one for each row."""

    def __init__(self, files: Sequence[tuple[str, str]], runs: Sequence[tuple[Any, Any]]) -> None:
        self.files, self.runs = files, runs  # each file is a name and a unit
        self._starts = [0, *accumulate(len(lines) for _, lines in runs)]

    @classmethod
    def of(cls, name: str, unit: str, *lines: Any) -> "Places":
        """The places of rows that one file has on these ranges or arrays of `lines`."""
        return cls([(name, unit)], [(0, each) for each in lines])

    @classmethod
    def joined(cls, parts: Sequence["Places"]) -> "Places":
        firsts = accumulate((len(each.files) for each in parts), initial=0)
        runs = [
            (first + file, lines)
            for each, first in zip(parts, firsts, strict=False)
            for file, lines in each.runs
        ]
        return cls([file for each in parts for file in each.files], runs)

    def __call__(self, row: int) -> Place:
        run = bisect_right(self._starts, row) - 1
        (file, lines), row = self.runs[run], row - self._starts[run]
        name, unit = self.files[file[row] if np.ndim(file) else file]
        return Place(name, int(lines[row]), unit)

    @cached_property
    def columns(self) -> tuple[np.ndarray, np.ndarray]:
        """The file and the line of each row."""
        files, lines = np.empty(self._starts[-1], np.int32), np.empty(self._starts[-1], np.int64)
        for (file, own), start in zip(self.runs, self._starts, strict=False):
            rows = slice(start, start + len(own))
            files[rows], lines[rows] = file, np.arange(own.start, own.stop) if isinstance(own, range) else own
        return files, lines

    def take(self, rows: np.ndarray) -> "Places":
        return Places(self.files, [(self.columns[0][rows], self.columns[1][rows])])


def excerpt(text: str) -> str:
    """The start of `text` in quotes, fit for a message."""
    return repr(text[:EXCERPT_LENGTH]) + "..." * (len(text) > EXCERPT_LENGTH)


class Columns(NamedTuple):
    """Positions from 0."""

    source: int
    target: int
    sign: int | None
    unused_weight: int | None = None  # a weight column that was passed over for the sign column
    extra: tuple[int, ...] = ()  # those of `ReadOptions.extra_columns`

    @property
    def fetched(self) -> list[int]:
        """All that a reader of typed columns may ask for, each once."""
        return list(dict.fromkeys(index for index in (*self[:4], *self.extra) if index is not None))

    @property
    def used(self) -> tuple[int, ...]:
        return (self.source, self.target) if self.sign is None else (self.source, self.target, self.sign)


class Schema(NamedTuple):
    """The columns of a table, and those in use."""

    names: Sequence[str] | None
    columns: Columns

    def name_of(self, index: int | None) -> str:
        return self.names[index] if self.names and index is not None else ""

    def described(self) -> dict[str, Any]:
        """Each used column's name, or its number from 1."""
        roles = zip(ROLES, self.columns.used, strict=False)
        return {"columns": {role: self.names[index] if self.names else index + 1 for role, index in roles}}

    def warnings(self) -> list[str]:
        sign, weight = map(self.name_of, (self.columns.sign, self.columns.unused_weight))
        cause = f"The values come from the column {excerpt(sign)}, and {excerpt(weight)} is not used"
        return [f"{cause}; --columns chooses otherwise."] if weight else []


class BadRow(NamedTuple):
    place: Place
    cause: str
    text: str


@dataclass
class EdgeList:
    """The valid rows of one input, in its order and with its own ids."""

    source: Ids
    target: Ids
    value: Array | None  # float64 and finite; None if the input has no signs
    vertices: pa.Array | None = None  # ids that are vertices even if no row names them
    target_vertices: pa.Array | None = None  # the same for the targets' part, if it differs
    bipartite: bool = False  # the input itself says that sources and targets are separate
    id_type: pa.DataType | None = None  # the integer type that a typed input gave its ids
    positions: tuple[int, ...] | None = None  # of the columns that were read from delimited text
    detected: dict[str, Any] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)  # what was passed over, by cause
    warnings: list[str] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    sizes: Array | None = None  # of a collection: the vertices of each of its graphs, in turn
    locate: Places | None = None
    skipped: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # see `Origin`
    extra: list[pa.ChunkedArray] = field(default_factory=list)  # text or `ENCODED`, unless they have types
    extra_names: list[str] = field(default_factory=list)
    marks: dict[str, Any] = field(default_factory=dict)  # of a range of lines: see `values.decimal_mark`

    def __len__(self) -> int:
        return len(self.source)

    def keep(self, rows: np.ndarray) -> None:
        """Drop all but the rows of these indices, which keep their places, and go to the host."""
        columns = (
            each.take(arrow(rows)) for each in (on_host(self.source), on_host(self.target), *self.extra)
        )
        self.source, self.target, *self.extra = map(decoded, columns)
        self.value = None if self.value is None else to_host(self.value)[rows]
        self.locate = self.locate and self.locate.take(rows)

    def places(self, name: str) -> Places:
        """Where each row is in the input `name`."""
        return self.locate or Places.of(name, "row", range(1, len(self) + 1))

    def place_of(self, row: int, name: str = "") -> Place:
        """Where the row of index `row` is in the input `name`."""
        return self.places(name)(row)
