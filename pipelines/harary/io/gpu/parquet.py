"""Decodes Parquet columns of numbers with libcudf, a few row groups at a time."""

from collections.abc import Sequence

import cupy as cp
import pylibcudf as plc

from harary_kernels.runtime.device import GPU

from ...core.messages import progress
from ...core.options.reading import ReadOptions
from ..edge_list import Columns, EdgeList
from ..open import InputFile
from .columns import Segment, read_segments
from .copying import DeviceBytes, copy_to_gpu

SEGMENT_BYTES = 1 << 30
MEMORY_SHARE = 0.3  # that the file may take. It is copied whole, so that its checksum is of the same bytes


def read_parquet(
    file: InputFile, header: Sequence[str], columns: Columns, options: ReadOptions
) -> EdgeList | None:
    """The edges of a Parquet file, or None if Arrow has to look at it."""
    if file.stored.size > MEMORY_SHARE * GPU.free_bytes():
        return None
    try:
        segments = _decode(file, {header[index]: index for index in columns.fetched})
    except (RuntimeError, ValueError, TypeError, KeyError):
        return None
    return read_segments(file.name, header, segments, columns, options)


def _decode(file: InputFile, wanted: dict[str, int]) -> list[Segment]:
    stored, segments = DeviceBytes(cp.empty(file.stored.size, cp.uint8)), []
    with progress(f"Reading {file.name}", stored.size, "bytes") as advance:
        copy_to_gpu(file, 0, stored.codes, advance)
    builder = plc.io.parquet.ParquetReaderOptions.builder(plc.io.SourceInfo([stored]))
    settings = builder.use_pandas_metadata(False).column_names(list(wanted)).build()
    reader = plc.io.parquet.ChunkedParquetReader(
        settings, chunk_read_limit=SEGMENT_BYTES, pass_read_limit=2 * SEGMENT_BYTES
    )
    while reader.has_next():
        chunk = reader.read_chunk()
        named = dict(zip(chunk.column_names(include_children=False), chunk.columns, strict=True))
        segments.append({index: named[name] for name, index in wanted.items()})
    return list(segments)
