"""Columns of ids on the GPU, and their numbering."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cupy as cp
import numpy as np
import pyarrow as pa
import pylibcudf as plc

from harary_kernels.runtime.arrays import extremes, scatter
from harary_kernels.runtime.device import Array, Device

from ...core.arrays import TEXT, arrow, chunks_of, numbers_of
from ...core.libcudf import as_cupy
from .. import numbering
from ..edge_list import Ids
from ..ids import in_one_type

_EQUAL = plc.types.NullEquality.EQUAL


@dataclass(frozen=True)
class DeviceIds:
    """Ids in pieces, which are never joined, so that their number has no limit."""

    pieces: list[Any]  # CuPy arrays of int64 or uint64, and libcudf's columns of text; none is empty

    @classmethod
    def joined(cls, columns: Sequence[Ids]) -> "DeviceIds":
        """Arrow's columns are copied to the GPU."""
        return cls([piece for column in columns for piece in _pieces_of(column)])

    def __len__(self) -> int:
        return sum(map(_length, self.pieces))

    def to_arrow(self) -> pa.ChunkedArray:
        chunks = [piece.to_arrow() if _is_text(piece) else arrow(piece) for piece in self.pieces]
        return pa.chunked_array(in_one_type(chunks))


def rank_ids(columns: Sequence[Ids], device: Device) -> tuple[pa.Array, list[Array]]:
    """The `numbering.Ranker` that hashes and sorts text with libcudf."""
    if not (pieces := DeviceIds.joined(columns).pieces):
        return numbering.rank_ids(columns, device)
    if integers := _in_one_integer_type(pieces):
        ids, positions = numbering.rank_integers(integers)
    else:
        ids, positions = _rank_texts([piece if _is_text(piece) else as_text(piece) for piece in pieces])
    return ids, numbering.split_like(columns, positions)


def as_text(integers: Array) -> plc.Column:
    return plc.strings.convert.convert_integers.from_integers(plc.Column.from_cuda_array_interface(integers))


def _pieces_of(column: Ids) -> list[Any]:
    if isinstance(column, DeviceIds):
        return column.pieces
    chunks = [chunk for chunk in in_one_type(chunks_of(column)) if len(chunk)]
    return [
        plc.Column.from_arrow(each) if each.type == TEXT else cp.asarray(numbers_of(each)) for each in chunks
    ]


def _is_text(piece: Any) -> bool:
    return isinstance(piece, plc.Column)


def _length(piece: Any) -> int:
    return int(piece.size() if _is_text(piece) else len(piece))


def _in_one_integer_type(pieces: list[Any]) -> list[Array]:
    """`pieces` in the type that `in_one_type` would give, or nothing if that is text."""
    for kind in () if any(map(_is_text, pieces)) else (np.int64, np.uint64):
        if all(piece.dtype == kind or extremes(piece.view(np.int64))[0] >= 0 for piece in pieces):
            return [piece.view(kind) for piece in pieces]
    return []


def _rank_texts(pieces: list[plc.Column]) -> tuple[pa.Array, Array]:
    groups, found = list(numbering.in_groups(pieces, _length)), list[plc.Column]()
    any_one, nans = plc.stream_compaction.DuplicateKeepOption.KEEP_ANY, plc.types.NanEquality.ALL_EQUAL
    for group in groups:
        found = list(
            plc.stream_compaction.distinct(_table([*found, *group]), [0], any_one, _EQUAL, nans).columns()
        )
    ids = plc.sorting.sort(_table(found), [plc.types.Order.ASCENDING], [plc.types.NullOrder.AFTER])
    positions, start = cp.empty(sum(map(_length, pieces)), np.int32), 0
    for group in groups:
        row, position = (as_cupy(each, np.int32) for each in plc.join.inner_join(_table(group), ids, _EQUAL))
        positions[start : start + len(row)] = scatter(position, row, len(row))
        start += len(row)
    return ids.columns()[0].to_arrow().cast(TEXT), positions


def _table(pieces: list[plc.Column]) -> plc.Table:
    return plc.Table([pieces[0] if len(pieces) == 1 else plc.concatenate.concatenate(pieces)])
