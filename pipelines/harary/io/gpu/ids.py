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
    """Ids in pieces, which are never joined, so that their number has no limit."""

    pieces: list[Any]  # CuPy arrays of int64 or uint64, and libcudf's columns of text; none is empty

    @classmethod
    def joined(cls, columns: Sequence[Ids]) -> "DeviceIds":
        """Arrow's columns are copied to the GPU."""
        return cls([piece for column in columns for piece in _pieces_of(column)])

    def __len__(self) -> int:
        return sum(map(length_of, self.pieces))

    def to_arrow(self) -> pa.ChunkedArray:
        chunks = [piece.to_arrow() if is_text(piece) else arrow(piece) for piece in self.pieces]
        return pa.chunked_array(in_one_type(chunks))


def as_text(integers: Array) -> plc.Column:
    return plc.strings.convert.convert_integers.from_integers(plc.Column.from_cuda_array_interface(integers))


def _pieces_of(column: Ids) -> list[Any]:
    if isinstance(column, DeviceIds):
        return column.pieces
    chunks = [chunk for chunk in in_one_type(chunks_of(column)) if len(chunk)]
    return [
        plc.Column.from_arrow(each) if each.type == TEXT else cp.asarray(numbers_of(each)) for each in chunks
    ]


def is_text(piece: Any) -> bool:
    return isinstance(piece, plc.Column)


def length_of(piece: Any) -> int:
    return int(piece.size() if is_text(piece) else len(piece))
