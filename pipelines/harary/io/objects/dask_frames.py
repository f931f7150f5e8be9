"""Reads a Dask or dask-cudf frame, a partition at a time."""

import hashlib
import sys
from typing import Any

import pyarrow as pa

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import Schema
from ..packing import packed, with_facts
from ..table.columns import choose_columns
from ..table.keys import checked
from ..table.typed import SAMPLE_ROWS, read_columns, sample_of
from .python_values import arrow_column

NAME = "Dask frame"


def is_dask_frame(source: Any) -> bool:
    return "dask.dataframe" in sys.modules and isinstance(source, sys.modules["dask.dataframe"].DataFrame)


def with_index(frame: Any) -> Any:
    """`frame` with its index as the last column, if that has a name, as after `set_index`."""
    name = frame.index.name
    return frame if name is None or name in frame.columns else frame.reset_index()[[*frame.columns, name]]


def schema_of(options: ReadOptions, number: int, partition: Any) -> Schema | None:
    """The columns to read, unless `partition` has no rows to go by."""
    labels, start = list(partition.columns), partition.head(SAMPLE_ROWS)
    header = None if labels == list(range(len(labels))) else list(map(str, labels))
    sample = [sample_of(_column(start, index)) for index in range(len(labels))]
    return Schema(header, choose_columns(NAME, header, sample, options)) if len(start) else None


def read_partition(options: ReadOptions, schema: Schema, number: int, partition: Any) -> pa.Table:
    """The `packed` rows of a partition with the facts `digest`, or the facts `error`."""
    name = name_of(number)
    try:
        listed = read_columns(
            name, schema.names or [], lambda index: _column(partition, index), schema.columns, options
        )
    except InputError as error:
        return with_facts(error=(error.source, error.cause, error.line), digest="")
    listed.detected = {"format": NAME} | listed.detected
    table, digest = packed(name, checked(name, listed, options)), hashlib.sha256()
    for batch in table.to_batches():
        digest.update(batch.serialize())
    return with_facts(table, digest=digest.hexdigest())


def name_of(number: int) -> str:
    return f"{NAME}, partition {number}"


def _column(partition: Any, index: int) -> pa.Array:
    series = partition.iloc[:, index]
    return series.to_arrow() if hasattr(series, "to_pylibcudf") else arrow_column(series)
