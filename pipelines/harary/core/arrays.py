"""Moves values between Python, NumPy and Arrow without importing pandas, as `pa.array` and `to_numpy` do."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from .tables import arrow


def chunks_of(column: pa.Array | pa.ChunkedArray) -> list[pa.Array]:
    """The parts of `column`: at least one."""
    return (column.chunks or [pa.nulls(0, column.type)]) if isinstance(column, pa.ChunkedArray) else [column]


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`column` in one piece."""
    chunks = chunks_of(column)
    return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)


def numbers_of(array: pa.Array) -> np.ndarray:
    """A read-only view of a numeric Arrow array. The value in place of a null is arbitrary."""
    kind = "f" if pa.types.is_floating(array.type) else "i" if pa.types.is_signed_integer(array.type) else "u"
    dtype = np.dtype(f"{kind}{array.type.byte_width}")
    if len(array) == 0:
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)


def flags_of(array: pa.Array) -> np.ndarray:
    """A Boolean Arrow array without nulls as a NumPy array."""
    return numbers_of(array.cast(pa.uint8())).view(bool)


def text_array(texts: Sequence[str]) -> pa.Array:
    """`texts` as an Arrow array."""
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def bytes_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of a `large_string` array, and the offset of each text among them, with one for the end."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, texts.offset * 8)
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def integer_range(start: int, stop: int) -> pa.Array:
    """The ids `start` to `stop` - 1."""
    return arrow(np.arange(start, stop, dtype=np.int64))
