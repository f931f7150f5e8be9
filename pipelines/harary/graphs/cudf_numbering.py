"""Numbers the ids that libcudf has parsed, where they are."""

from collections.abc import Sequence
from typing import Any

import cupy as cp
import numpy as np
import pyarrow as pa
import pylibcudf as plc

from harary_kernels.runtime.arrays import extremes, scatter
from harary_kernels.runtime.device import Array, Device

from ..core.arrays import TEXT
from ..core.libcudf import as_cupy
from ..io.edge_list import Ids
from ..io.gpu.ids import DeviceIds, as_text, is_text, length_of
from . import numbering

_EQUAL = plc.types.NullEquality.EQUAL


def rank_ids(columns: Sequence[Ids], device: Device) -> tuple[pa.Array, list[Array]]:
    """The `numbering.Ranker` that hashes and sorts text with libcudf."""
    if not (pieces := DeviceIds.joined(columns).segments):
        return numbering.rank_ids(columns, device)
    if integers := _in_one_integer_type(pieces):
        ids, positions = numbering.rank_integers(integers)
    else:
        ids, positions = _rank_texts([piece if is_text(piece) else as_text(piece) for piece in pieces])
    return ids, numbering.split_like(columns, positions)


def _in_one_integer_type(pieces: list[Any]) -> list[Array]:
    """`pieces` in the type that `in_one_type` would give, or nothing if that is text."""
    for kind in () if any(map(is_text, pieces)) else (np.int64, np.uint64):
        if all(piece.dtype == kind or extremes(piece.view(np.int64))[0] >= 0 for piece in pieces):
            return [piece.view(kind) for piece in pieces]
    return []


def _rank_texts(pieces: list[plc.Column]) -> tuple[pa.Array, Array]:
    groups, found = list(numbering.in_groups(pieces, length_of)), list[plc.Column]()
    any_one, nans = plc.stream_compaction.DuplicateKeepOption.KEEP_ANY, plc.types.NanEquality.ALL_EQUAL
    for group in groups:
        found = list(
            plc.stream_compaction.distinct(_table([*found, *group]), [0], any_one, _EQUAL, nans).columns()
        )
    ids = plc.sorting.sort(_table(found), [plc.types.Order.ASCENDING], [plc.types.NullOrder.AFTER])
    positions, start = cp.empty(sum(map(length_of, pieces)), np.int32), 0
    for group in groups:
        row, position = (as_cupy(each, np.int32) for each in plc.join.inner_join(_table(group), ids, _EQUAL))
        positions[start : start + len(row)] = scatter(position, row, len(row))
        start += len(row)
    return ids.columns()[0].to_arrow().cast(TEXT), positions


def _table(pieces: list[plc.Column]) -> plc.Table:
    return plc.Table([pieces[0] if len(pieces) == 1 else plc.concatenate.concatenate(pieces)])
