"""Brings the rows of a pair together with one stable radix sort, so that its first row leads them."""

import cupy as cp

from ...runtime.device import Array


def first_rows(vertices: int, source: Array, target: Array) -> Array:
    pair = cp.minimum(source, target).astype(cp.int64) * vertices + cp.maximum(source, target)
    order = cp.argsort(pair).astype(cp.int32)
    pair = pair[order]
    first = cp.empty_like(order)
    first[order] = order[cp.searchsorted(pair, pair)]
    return first
