"""Reads cuDF frames where they are. Only a frame with something to report or convert goes to the host."""

import io
from collections.abc import Sequence
from dataclasses import replace

import cudf
import cupy as cp
import pyarrow as pa

from harary_kernels.runtime.histograms import count_true

from ...core.options.reading import ReadOptions
from ..collecting import Collector, RowBatch
from ..columns import choose_columns
from ..edge_list import Columns, EdgeList
from ..exchange.frames import read_pandas
from ..streams import InputFile
from ..tabular import SAMPLE_ROWS, read_columns, sample_of, weights_agree
from ..values import ValueReader, Values
from .text import read_values


def read_frame(name: str, frame: cudf.DataFrame, options: ReadOptions) -> EdgeList:
    if options.format == "matrix":
        return read_pandas(name, frame.to_pandas(), options)
    header = [str(label) for label in frame.columns]
    series = [frame[label].reset_index(drop=True) for label in frame.columns]
    sample = [sample_of(each.head(SAMPLE_ROWS).to_arrow()) for each in series]
    is_numbered = list(frame.columns) == list(range(len(header)))
    columns = choose_columns(name, None if is_numbered else header, sample, options)
    listed = _on_device(name, header, dict(enumerate(series)), columns, options)
    if listed is not None:
        return listed
    return read_columns(name, header, lambda index: series[index].to_arrow(), columns, options)


def read_parquet(
    file: InputFile, header: Sequence[str], columns: Columns, options: ReadOptions
) -> EdgeList | None:
    """The edges of a Parquet file, or None if Arrow has to look at it."""
    wanted = [index for index in columns if index is not None]
    try:
        data = io.BytesIO(file.read_at(0, file.stored.size))
        frame = cudf.read_parquet(
            data, columns=[header[index] for index in wanted], use_pandas_metadata=False
        )
        series = {index: frame[header[index]].reset_index(drop=True) for index in wanted}
    except (RuntimeError, ValueError, TypeError, KeyError):
        return None
    return _on_device(file.name, header, series, columns, options)


def _on_device(
    name: str, header: Sequence[str], series: dict[int, cudf.Series], columns: Columns, options: ReadOptions
) -> EdgeList | None:
    series = {index: _plain(series[index]) for index in columns if index is not None}
    source, target = series[columns.source], series[columns.target]
    if (
        len(source) == 0
        or any(each.null_count for each in series.values())
        or not all(map(_are_ids, (source, target)))
    ):
        return None
    if columns.sign is not None and columns.unused_weight is not None and not options.sign_map:
        sign, weight = series[columns.sign], series[columns.unused_weight]
        if {sign.dtype.kind, weight.dtype.kind} <= set("iuf") and weights_agree(
            sign.to_cupy(), weight.to_cupy()
        ):
            columns = Columns(columns.source, columns.target, columns.unused_weight)
    collector = Collector(name, options, signed=columns.sign is not None, unit="row")
    values = None if columns.sign is None else _values(series[columns.sign], collector.values)
    if columns.sign is not None and (values is None or count_true(~cp.isfinite(values.numbers))):
        return None
    collector.add_batch(RowBatch(source, target, values, range(1, len(source) + 1)))
    id_type = _arrow_type(source) if source.dtype == target.dtype and source.dtype.kind in "iu" else None
    listed = collector.finish(columns=columns.described(header))
    return replace(listed, id_type=id_type, warnings=columns.warnings(header))


def _plain(series: cudf.Series) -> cudf.Series:
    return (
        series.astype(series.dtype.categories.dtype)
        if isinstance(series.dtype, cudf.CategoricalDtype)
        else series
    )


def _arrow_type(series: cudf.Series) -> pa.DataType:
    return series.head(1).to_arrow().type


def _is_text(series: cudf.Series) -> bool:
    return _arrow_type(series) in (pa.string(), pa.large_string())


def _are_ids(series: cudf.Series) -> bool:
    return series.dtype.kind in "iu" or (_is_text(series) and bool(series.str.byte_count().min() > 0))


def _values(series: cudf.Series, reader: ValueReader) -> Values | None:
    if series.dtype.kind in "iufb":
        return Values(series.to_cupy().astype(cp.float64), {})
    return read_values(series, reader) if _is_text(series) else None
