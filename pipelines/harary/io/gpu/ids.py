"""Columns of ids on the GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cupy as cp
import pyarrow as pa
import pylibcudf as plc

from harary_kernels.runtime.device import Array

from ...core.arrays import TEXT, arrow, chunks_of, numbers_of
from ..edge_list import Ids
from ..table.ids import in_one_type


@dataclass(frozen=True)
class DeviceIds:
    """Ids in segments, which are never joined, so that their number has no limit."""

    segments: list[Any]  # CuPy arrays of int64 or uint64, and libcudf's columns of text; none is empty

    @classmethod
    def joined(cls, columns: Sequence[Ids]) -> "DeviceIds":
        """Arrow's columns are copied to the GPU."""
        return cls([segment for column in columns for segment in _segments_of(column)])

    def __len__(self) -> int:
        return sum(map(length_of, self.segments))

    def to_arrow(self) -> pa.ChunkedArray:
        chunks = [segment.to_arrow() if is_text(segment) else arrow(segment) for segment in self.segments]
        return pa.chunked_array(in_one_type(chunks))


def as_text(integers: Array) -> plc.Column:
    return plc.strings.convert.convert_integers.from_integers(plc.Column.from_cuda_array_interface(integers))


def _segments_of(column: Ids) -> list[Any]:
    if isinstance(column, DeviceIds):
        return column.segments
    chunks = [chunk for chunk in in_one_type(chunks_of(column)) if len(chunk)]
    return [
        plc.Column.from_arrow(each) if each.type == TEXT else cp.asarray(numbers_of(each)) for each in chunks
    ]


def is_text(segment: Any) -> bool:
    return isinstance(segment, plc.Column)


def length_of(segment: Any) -> int:
    return int(segment.size() if is_text(segment) else len(segment))
