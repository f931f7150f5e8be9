"""Sorts rows by their pairs, and arcs by their ends, with libcudf's stable radix sort.

The kernels of `keys.cu` make its keys and read its order. It sorts a bucket at a time, because it takes some
40 bytes for each key, and because a column holds at most 2^31 - 1 keys, fewer than a large graph has arcs.
"""

from itertools import pairwise

import cupy as cp
import numpy as np
import pylibcudf as plc

from ...runtime.arrays.gpu import Selected, offsets_of, sequence
from ...runtime.device import Array
from ...runtime.gpu_memory import release_idle
from ...runtime.launch import CudaModule
from ..connectivity import count_degrees

_KERNELS = CudaModule(__file__, "keys.cu")

KEYS_IN_BUCKET = 2**24
MAX_BUCKETS = 32  # each takes a pass over all rows


def first_rows(source: Array, target: Array) -> Array:
    """For each row, the first with the same ends, as `pairs.first_rows` defines it."""
    size, buckets = len(source), _bucket_count(len(source))
    first, flags = sequence(size, 0, 1), cp.empty(size, bool)
    for bucket in range(buckets):
        _KERNELS.launch("flag_rows", size, size, source, target, buckets, bucket, flags)
        rows = Selected(flags).indices()
        keys = cp.empty(len(rows), cp.int64)
        _KERNELS.launch("key_rows", len(rows), len(rows), rows, source, target, keys)
        _KERNELS.launch("point_at_first", len(rows), len(rows), rows, keys, _sorted_order(keys), first)
    return first


def sort_arcs(vertices: int, source: Array, target: Array) -> tuple[Array, ...]:
    """The offsets, heads and edges of a `Csr`."""
    offsets, _ = offsets_of(count_degrees(vertices + 1, source, target))
    return offsets, *arcs_by_tail(offsets, source, target)


def arcs_by_tail(
    offsets: Array, source: Array, target: Array, last: Array | None = None
) -> tuple[Array, Array]:
    """The head and the edge of each arc, in order of tail, head and edge.

    `offsets` counts the arcs before each vertex. Heads that `last` flags come after a tail's other heads.
    """
    size, done = 2 * len(source), 0
    buckets = _bucket_count(size)
    starts = cp.searchsorted(offsets, cp.asarray(np.arange(buckets) * size // buckets)).tolist()
    heads, edges, flags = cp.empty(size, cp.int32), cp.empty(size, cp.int32), cp.empty(size, bool)
    for start, stop in pairwise([*starts, len(offsets)]):
        _KERNELS.launch("flag_arcs", size, size, source, target, start, stop, flags)
        arcs = Selected(flags).indices()
        count, keys = len(arcs), cp.empty(len(arcs), cp.int64)
        _KERNELS.launch("key_arcs", count, count, arcs, source, target, last, keys)
        _KERNELS.launch("store_arcs", count, count, arcs, keys, _sorted_order(keys), done, heads, edges)
        done += count
    return heads, edges


def _bucket_count(keys: int) -> int:
    if keys <= KEYS_IN_BUCKET:
        return 1
    release_idle()  # libcudf cannot allocate from CuPy's pool
    return min(-(-keys // KEYS_IN_BUCKET), MAX_BUCKETS)


def _sorted_order(keys: Array) -> Array | None:
    if not len(keys):
        return None
    table = plc.Table([plc.Column.from_cuda_array_interface(keys)])
    order = plc.sorting.stable_sorted_order(table, [plc.types.Order.ASCENDING], [plc.types.NullOrder.AFTER])
    return cp.asarray(order.data()).view(cp.int32)
