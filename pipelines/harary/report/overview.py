"""A folder's partitions as the report reads them: their names, their figures and their series."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from ..core.arrays import filled, numbers_of, whole
from ..core.many import starts_of
from ..graphs.regrouping import WINDOW_KEYS
from ..graphs.series import in_series, window_axis
from .contents import Contents, largest
from .wording import LONGEST_NAME, shown


class Overview:
    """A series runs along the windows, or else along the last key with an order. Otherwise all are one."""

    def __init__(self, contents: Contents) -> None:
        self.contents, self.table = contents, contents.saved.table("overview")
        self.keys: list[str] = contents.summary["partitions"]["keys"]
        config = contents.summary["config"]
        self.has_windows = bool(config.get("window"))
        self.axis = window_axis(bool(config.get("cumulative")))
        if not self.has_windows:
            self.axis = tuple(key for key in self.keys if _is_ordered(self.table[key]))[-1:]

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each partition's first row among the nodes, and then their end."""
        saved = self.contents.saved
        if "nodes_rows" not in saved.schema("fingerprints").names:  # all have failed
            return np.zeros(len(self) + 1, np.int64)
        return starts_of(filled(saved.table("fingerprints", ["nodes_rows"])[0]))

    def rows(self, partition: int) -> np.ndarray:
        """A partition's rows among the nodes."""
        return np.arange(self.starts[partition], self.starts[partition + 1])

    @cached_property
    def x(self) -> np.ndarray:
        """Each partition's place along its series, as a number or a time."""
        return _values(self.table[self.axis[0]]) if self.axis else np.arange(len(self))

    @cached_property
    def series(self) -> np.ndarray:
        """Each partition's series, by number."""
        number = np.zeros(len(self), np.int64)
        if self.axis:
            order, is_first = in_series(self.table.select(self.keys), self.axis, np.arange(len(self)))
            number[order] = np.cumsum(is_first) - 1
        return number

    @property
    def series_count(self) -> int:
        return int(self.series.max()) + 1

    def largest_series(self, count: int) -> list[np.ndarray]:
        """The partitions, in order, of each of the `count` series with the most edges."""
        edges = np.bincount(self.series, np.nan_to_num(self.figure("edges")))
        members = (np.flatnonzero(self.series == each) for each in np.sort(largest(count, edges)))
        return [each[np.argsort(self.x[each], kind="stable")] for each in members]

    def figure(self, name: str, per: str | None = None) -> np.ndarray:
        """A column of the overview, or its ratio to the column `per`. NaN stands for null."""
        if name not in self.table.column_names:
            return np.full(len(self), np.nan)
        values = numbers_of(whole(self.table[name].cast(pa.float64(), safe=False)))
        known = filled(self.table[name].is_valid()) == 1
        return np.where(known, values, np.nan) / (np.maximum(self.figure(per), 1) if per else 1)

    def label(self, partition: int) -> str:
        """A partition by all its keys."""
        return ", ".join(filter(None, [self.series_label(partition), self.place(partition)]))

    def series_label(self, partition: int) -> str:
        """The keys that a partition shares with its series, or without an axis all its keys."""
        own = WINDOW_KEYS if self.has_windows else self.axis
        return ", ".join(self._key_text(key, partition) for key in self.keys if key not in own)

    def place(self, partition: int) -> str:
        """Where a partition stands in its series."""
        if self.has_windows:
            return self.period(partition, partition)
        return "".join(self._key_text(key, partition) for key in self.axis)

    def period(self, first: int, last: int) -> str:
        """The time from one window to another, both included, as in `1982` or `2020 Q1 - 2021 Q3`."""
        starts, ends, are_quarters = self._windows
        texts = [str(each).replace("T", " ") for each in (starts[first], ends[last])]
        if are_quarters:
            texts = [f"{each[:-3]} Q{(int(each[-2:]) + 2) // 3}" for each in texts]
        return " \N{EN DASH} ".join(dict.fromkeys(texts))

    @cached_property
    def _windows(self) -> tuple[np.ndarray, np.ndarray, bool]:
        """The first and the last year, month or day of each window, and whether the months make quarters.

        A window that starts or ends within a day goes by its place on the axis alone.
        """
        bounds = np.stack([_values(self.table[key]) for key in WINDOW_KEYS])
        unit = next(each for each in "YMDms" if (bounds.astype(f"M8[{each}]") == bounds).all())
        bounds = bounds.astype(f"M8[{unit}]")
        if unit in "ms":
            return self.x.astype(bounds.dtype), self.x.astype(bounds.dtype), False
        return bounds[0], bounds[1] - 1, unit == "M" and not (bounds.view(np.int64) % 3).any()

    def _key_text(self, key: str, partition: int) -> str:
        value: Any = self.table[key][int(partition)].as_py()
        if hasattr(value, "hour"):
            return f"{value:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
        if isinstance(value, str) and value.strip():
            return shown(value, LONGEST_NAME)
        value = "null" if value is None else "empty" if isinstance(value, str) else value
        return shown(f"{key} {value}", LONGEST_NAME)


def _is_ordered(column: pa.ChunkedArray) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_timestamp, pa.types.is_date)
    return (
        not column.null_count and any(is_kind(column.type) for is_kind in kinds) and len(column.unique()) > 2
    )


def _values(column: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_temporal(column.type):
        return filled(column.cast(pa.timestamp("us"), safe=False).cast(pa.int64())).view("M8[us]")
    return filled(column)
