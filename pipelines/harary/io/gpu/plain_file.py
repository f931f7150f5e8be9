"""The fastest way into cuDF: a plain file goes to the GPU as it is, and is screened there.

Plain means uncompressed ASCII with line feeds, and without quotes or comments below its first block. The
host, which would take longer to look at the bytes than the GPU takes to parse them, only passes them on.
"""

from collections.abc import Iterator

import cupy as cp
import numpy as np
import pylibcudf as plc

from ...core.arrays import text_array
from ...core.messages import Advance, progress
from ...core.options.reading import BLANKS
from ..formats.text.blocks import TextFile
from ..formats.text.dialect import Dialect
from ..open import InputFile
from ..table.collecting import RowBatch
from ..table.values import ValueReader
from .copying import copy_to_gpu
from .text import DeviceText, parse_with_cudf

SPAN_BYTES = 512 << 20


def parse_plain_file(
    text_file: TextFile, line_count: int, dialect: Dialect, values: ValueReader
) -> list[RowBatch] | None:
    """The rows after the first `line_count` lines, or None unless all of them are plain and valid."""
    file = text_file.file
    head_lines = file.head.split(b"\n", line_count)
    if file.compression or len(head_lines) <= line_count or b"\r" in file.head:
        return None
    if text_file.encoding not in (None, "utf-8", "cp1252"):
        return None
    batches: list[RowBatch] = []
    with progress(f"Reading {file.name}", file.stored.size, "bytes") as advance:
        for text in _spans(file, len(file.head) - len(head_lines[-1]), advance):
            batch = (
                parse_with_cudf(text, line_count + 1, dialect, values) if _is_plain(text, dialect) else None
            )
            if batch is None or _may_repeat_header(batch, dialect):
                return None
            batches.append(batch)
            line_count += len(batch.lines)
    return batches


def _is_plain(text: DeviceText, dialect: Dialect) -> bool:
    syntax = dialect.syntax
    odd = "\0\r\x1a" + syntax.quote + syntax.comments + "\t" * (syntax.separator == BLANKS)
    return not text.count(odd) and not text.census[128:].any() and int(text.codes[-1]) == ord("\n")


def _may_repeat_header(batch: RowBatch, dialect: Dialect) -> bool:
    """Where there are signs, a repeated header has already failed as one."""
    (segment,) = batch.source.segments
    if dialect.header is None or dialect.columns.sign is not None or not isinstance(segment, plc.Column):
        return False
    name = plc.Column.from_arrow(text_array([dialect.names[dialect.columns.source] if dialect.names else ""]))
    return bool(plc.search.contains(segment, name).to_arrow()[0].as_py())


def _spans(file: InputFile, start: int, advance: Advance) -> Iterator[DeviceText]:
    """`file` from `start` on, in long runs of whole lines, unless a line is longer than one copy."""
    while (size := min(SPAN_BYTES, file.stored.size - start)) > 0:
        codes = cp.empty(size + 1, cp.uint8)
        filled, segment = copy_to_gpu(file, start, codes[:size], advance)
        if size < SPAN_BYTES and not segment.endswith(b"\n"):
            codes[filled : filled + 1].set(np.frombuffer(b"\n", np.uint8))
            filled += 1
        elif b"\n" in segment:
            filled -= len(segment) - segment.rfind(b"\n") - 1
        start += filled
        yield DeviceText.of(codes[:filled])
