"""Reads typed columns on the GPU. Those with something to report or convert are left to Arrow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cupy as cp
import numpy as np
import pyarrow as pa
import pylibcudf as plc

from harary_kernels.runtime.histograms import count_true

from ...core.libcudf import as_cupy
from ...core.options.reading import ReadOptions
from ..edge_list import Columns, EdgeList, Schema
from ..table.collecting import Collector, RowBatch
from ..table.typed import plain, weights_agree
from ..table.values import ValueReader, Values
from .ids import DeviceIds
from .text import lengths_of, read_values

Segment = Mapping[int, plc.Column]
"""Consecutive rows: the columns in use, by their positions."""


def read_segments(
    name: str, header: Sequence[str], segments: list[Segment], columns: Columns, options: ReadOptions
) -> EdgeList | None:
    """The edges of all `segments`, which it uses up, or None if Arrow has to look at them.

    The extra columns go to the host, in the types that cuDF gives them.
    """
    if not segments or any(
        each.null_count() or not each.size() for segment in segments for each in segment.values()
    ):
        return None
    sign, weight = columns.sign, columns.unused_weight
    if (
        sign is not None
        and weight is not None
        and not options.sign_map
        and all(_agree(segment[sign], segment[weight]) for segment in segments)
    ):
        columns = columns._replace(sign=weight, unused_weight=None)
    types = {_type_name(segments[0][end]) for end in columns.used[:2]}
    collector, rows = Collector(name, options, Schema(header, columns), "row"), 0
    while segments:
        segment = segments.pop(0)
        source, target = _ids(segment[columns.source]), _ids(segment[columns.target])
        values = None if columns.sign is None else _values(segment[columns.sign], collector.values)
        if source is None or target is None or (sign is not None and values is None):
            return None
        lines = range(rows + 1, (rows := rows + len(source)) + 1)
        collector.add_batch(
            RowBatch(source, target, values, lines, [plain(segment[at].to_arrow()) for at in columns.extra])
        )
    id_type = pa.type_for_alias(*types) if len(types) == 1 and "string" not in types else None
    return replace(collector.finish(), id_type=id_type)


def _type_name(column: plc.Column) -> str:
    return str(column.type().id().name.lower())


def _is_one_of(column: plc.Column, *kinds: str) -> bool:
    return _type_name(column).startswith(kinds)


def _agree(sign: plc.Column, weight: plc.Column) -> bool:
    are_numbers = all(_is_one_of(each, "int", "uint", "float") for each in (sign, weight))
    return are_numbers and weights_agree(as_cupy(sign, np.float64), as_cupy(weight, np.float64))


def _ids(column: plc.Column) -> DeviceIds | None:
    if _is_one_of(column, "int", "uint"):
        return DeviceIds([as_cupy(column, np.uint64 if _is_one_of(column, "uint64") else np.int64)])
    return DeviceIds([column]) if _is_one_of(column, "string") and lengths_of(column)[0] else None


def _values(column: plc.Column, reader: ValueReader) -> Values | None:
    if not _is_one_of(column, "int", "uint", "float", "bool"):
        return read_values(column, reader) if _is_one_of(column, "string") else None
    if _is_one_of(column, "bool") and reader.of_flags != (0, 1):
        return None
    numbers = as_cupy(column, np.float64)
    is_finite = not _is_one_of(column, "float") or count_true(cp.isfinite(numbers)) == len(numbers)
    return Values(numbers, {}) if is_finite else None
