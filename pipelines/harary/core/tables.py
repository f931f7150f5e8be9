"""Arrow tables whose columns carry their descriptions, made from arrays on either device."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

DESCRIPTION = b"description"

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


def described(**columns: tuple[Any, str]) -> pa.Table:
    """A table from `name=(values, description)` pairs. Parquet keeps the descriptions as field metadata."""
    arrays = [arrow(values) for values, _ in columns.values()]
    fields = [
        pa.field(name, array.type, metadata={DESCRIPTION: description})
        for (name, (_, description)), array in zip(columns.items(), arrays, strict=True)
    ]
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def side_by_side(*tables: pa.Table | None) -> pa.Table:
    """The columns of equally long tables as one table. Of two columns with one name, the later wins."""
    columns = {
        field.name: (field, column)
        for table in tables
        if table is not None
        for field, column in zip(table.schema, table.columns, strict=True)
    }
    schema = pa.schema([field for field, _ in columns.values()])
    return pa.Table.from_arrays([column for _, column in columns.values()], schema=schema)


def _bitmap(flags: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
