"""Sorts arcs by tail and head with one stable radix sort."""

import cupy as cp

from ...runtime.device import Array


def sort_arcs(vertices: int, source: Array, target: Array) -> tuple[Array, ...]:
    """Offsets, heads and edges."""
    keys = cp.empty((len(source), 2), cp.int64)
    keys[:, 0] = source.astype(cp.int64) << 32 | target
    keys[:, 1] = target.astype(cp.int64) << 32 | source
    order = cp.argsort(keys.ravel())
    keys = keys.ravel()[order]
    offsets = cp.searchsorted(keys, cp.arange(vertices + 1, dtype=cp.int64) << 32)
    return offsets.astype(cp.int64, copy=False), keys.astype(cp.int32), (order >> 1).astype(cp.int32)
