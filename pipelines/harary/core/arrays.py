"""Moves values between Python, NumPy and Arrow without importing pandas, as `pa.array` and `to_numpy` do."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

TEXT = pa.large_string()
ENCODED = pa.dictionary(pa.int32(), TEXT)
NO_VALUE = -1
_CHUNK = 2**21


def arrow(values: Any, valid: Any = None) -> pa.Array:
    """A NumPy, CuPy or Arrow array as an Arrow array, null wherever the mask `valid` is false."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    host = np.ascontiguousarray(to_host(values))
    if host.dtype.kind not in "iufb":
        return pa.array(host, mask=None if valid is None else ~to_host(valid))
    # pa.array would import pandas, which takes longer than a small analysis.
    data = _bitmap(host) if host.dtype.kind == "b" else pa.py_buffer(host)
    validity = None if valid is None else _bitmap(to_host(valid))
    return pa.Array.from_buffers(pa.from_numpy_dtype(host.dtype), len(host), [validity, data])


def take(values: pa.Array, indices: pa.Array) -> pa.Array | pa.ChunkedArray:
    """`values.take(indices)`, in chunks on all cores if it is long."""
    if len(indices) <= _CHUNK:
        return values.take(indices)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        chunks = [indices.slice(start, _CHUNK) for start in range(0, len(indices), _CHUNK)]
        return pa.chunked_array(list(pool.map(values.take, chunks)))


def chunks_of(column: pa.Array | pa.ChunkedArray) -> list[pa.Array]:
    """The parts of `column`: at least one."""
    return (column.chunks or [pa.nulls(0, column.type)]) if isinstance(column, pa.ChunkedArray) else [column]


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`column` in one piece."""
    chunks = chunks_of(column)
    return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)


def decoded(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """`column` as plain text if it is `ENCODED`, and otherwise as it is."""
    return column.cast(TEXT) if column.type == ENCODED else column


def numbers_of(array: pa.Array) -> np.ndarray:
    """A read-only view of a numeric Arrow array. The value in place of a null is arbitrary."""
    kind = "f" if pa.types.is_floating(array.type) else "i" if pa.types.is_signed_integer(array.type) else "u"
    dtype = np.dtype(f"{kind}{array.type.byte_width}")
    if len(array) == 0:
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)


def filled(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A column of numbers or flags as a NumPy array, with `NO_VALUE` for null."""
    numbers = whole(column).cast(pa.int8()) if column.type == pa.bool_() else whole(column)
    if numbers.null_count:
        numbers = numbers.fill_null(arrow(np.array([NO_VALUE])).cast(numbers.type)[0])
    return numbers_of(numbers)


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


def _bitmap(flags: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
