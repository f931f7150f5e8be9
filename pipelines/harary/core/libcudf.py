"""Hands columns to libcudf and back. Those that are on the GPU never leave it."""

import cupy as cp
import numpy as np
import pyarrow as pa
import pylibcudf as plc

from harary_kernels.runtime.device import GPU, Array

from .arrays import whole
from .columns import Column, SentIds


def as_cupy(column: plc.Column, dtype: type) -> Array:
    """A column of numbers without nulls, as a CuPy array that shares its memory if it has this type."""
    wanted = plc.DataType(plc.TypeId[np.dtype(dtype).name.upper()])
    typed = column if column.type().id() == wanted.id() else plc.unary.cast(column, wanted)
    if not typed.size():
        return cp.empty(0, dtype)
    memory = cp.cuda.UnownedMemory(typed.data().ptr, typed.data().size, typed)
    return cp.ndarray(
        typed.size(), dtype, cp.cuda.MemoryPointer(memory, typed.offset() * np.dtype(dtype).itemsize)
    )


def _from_arrow(values: pa.Array) -> plc.Column:
    """libcudf's times have no zone, and are written as UTC."""
    is_time = pa.types.is_timestamp(values.type)
    return plc.Column.from_arrow(values.view(pa.timestamp(values.type.unit)) if is_time else values)


def upload(column: Column, sent_ids: SentIds) -> plc.Column:
    """A libcudf column, which may share memory with Harary's. It sends only ids that `sent_ids` lacks."""
    if isinstance(column.values, pa.Array | pa.ChunkedArray) or not len(column):
        return _from_arrow(whole(column.to_arrow()))
    made = plc.Column.from_cuda_array_interface(GPU.put(column.numbers()))
    if column.ids is not None:
        if id(column.ids) not in sent_ids:
            sent_ids.setdefault(id(column.ids), plc.Table([_from_arrow(column.ids)]))
        unchecked = plc.copying.OutOfBoundsPolicy.DONT_CHECK
        (made,) = plc.copying.gather(sent_ids[id(column.ids)], made, unchecked).columns()
    if column.valid is None:
        return made
    valid = plc.Column.from_cuda_array_interface(GPU.put(column.valid))
    return made.with_mask(*plc.transform.bools_to_mask(valid))
