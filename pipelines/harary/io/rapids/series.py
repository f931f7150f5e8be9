"""Columns of ids in cuDF: joining them, renumbering them, and finding repeated pairs."""

from collections.abc import Sequence
from itertools import groupby

import cudf
import cupy as cp
import pyarrow as pa

from harary_kernels.runtime.device import Array, Device

from ...core.arrays import chunks_of, whole
from ...core.errors import UsageError
from ..edge_list import Ids
from ..ids import in_one_type
from ..limits import MAX_ROWS
from ..numbering import split_like


def concatenate(parts: Sequence[Ids]) -> cudf.Series:
    """Arrow and cuDF columns as one series, in the type that `ids.in_one_type` would give."""
    series: list[cudf.Series] = []
    for is_series, run in groupby(
        (part for part in parts if len(part)), lambda part: isinstance(part, cudf.Series)
    ):
        if is_series:
            series += run
        else:
            chunks = in_one_type([chunk for part in run for chunk in chunks_of(part)])
            series.append(cudf.Series.from_arrow(whole(pa.chunked_array(chunks))))
    if not series:
        return cudf.Series(cp.empty(0, cp.int64))
    if sum(map(len, series)) > MAX_ROWS:
        raise UsageError(
            f"a cuDF column holds at most {MAX_ROWS:,} ids, and there are more; give --reader arrow"
        )
    kind = _common_type(series)
    return cudf.concat([each.astype(kind) for each in series], ignore_index=True)


def rank_ids(columns: Sequence[Ids], device: Device) -> tuple[pa.Array, list[Array]]:
    """The `numbering.Ranker` for cuDF."""
    joined = concatenate(columns)
    if len(joined) == 0:
        return pa.nulls(0, pa.int64()), [cp.empty(0, cp.int32) for _ in columns]
    positions, distinct = cudf.factorize(joined, sort=True)
    (ids,) = in_one_type([whole(distinct.to_arrow())])
    return ids, split_like(columns, positions.astype(cp.int32))


def first_rows(vertices: int, source: Array, target: Array) -> Array:
    """`harary_kernels.pairs.first_rows` by cuDF's stable deduplication."""
    pair = cp.minimum(source, target).astype(cp.int64) * vertices + cp.maximum(source, target)
    if len(pair) == 0:
        return source
    rows = cudf.DataFrame({"pair": pair, "row": cp.arange(len(pair), dtype=cp.int32)})
    leading = rows.drop_duplicates("pair", keep="first", ignore_index=True)
    first = cp.arange(len(pair), dtype=cp.int32)
    if len(leading) < len(rows):
        matched = rows.merge(leading.rename(columns={"row": "first"}), on="pair")
        first[matched["row"].to_cupy()] = matched["first"].to_cupy()
    return first


def _common_type(series: list[cudf.Series]) -> str | type:
    if any(each.dtype.kind not in "iu" for each in series):
        return str
    if all(each.dtype != "uint64" or int(each.max()) < 2**63 for each in series):
        return "int64"
    return "uint64" if all(int(each.min()) >= 0 for each in series) else str
