"""Launches `arrays.cu`."""

import cupy as cp
import numpy as np

from ..device import Array
from ..launch import BLOCK, WARP, CudaModule

_KERNELS = CudaModule(__file__, "arrays.cu")
_TILE = 8 * BLOCK


class Selected:
    """The `Selection` of `selection.cuh`: three bits for each flag."""

    def __init__(self, flags: Array) -> None:
        self.length, words = len(flags), -(-len(flags) // WARP)
        self.words, counts = cp.empty(words, cp.uint32), cp.empty(words, cp.int32)
        _KERNELS.launch("pack_flags", len(flags), len(flags), flags, self.words, counts)
        self.before, self.count = offsets_of(counts)

    def indices(self) -> Array:
        result = cp.empty(self.count, cp.int32)
        _KERNELS.launch("list_selected", self.length, self, result)
        return result

    def take(self, values: Array) -> Array:
        if self.count == self.length:
            return values
        result = cp.empty(self.count, values.dtype)
        _KERNELS.launch("take_selected", self.length, self, values.itemsize, _bytes(values), _bytes(result))
        return result

    def spread(self, values: Array) -> Array:
        if self.count == self.length:
            return values
        result = cp.zeros(self.length, values.dtype)
        _KERNELS.launch("spread_selected", self.length, self, values.itemsize, _bytes(values), _bytes(result))
        return result

    def ranks(self, indices: Array) -> Array:
        result = cp.empty(len(indices), cp.int32)
        _KERNELS.launch("rank_selected", len(indices), self, len(indices), indices, result)
        return result


def offsets_of(counts: Array) -> tuple[Array, int]:
    """For each of the int32 `counts`, as int64, the sum of those before it; and the sum of all."""
    size, tiles = len(counts), -(-len(counts) // _TILE)
    sums, offsets = cp.zeros(tiles + 1, cp.uint64), cp.empty(size, cp.int64)
    _KERNELS.launch("sum_tiles", tiles * BLOCK, size, counts, sums[1:])
    before = np.cumsum(sums.get())
    sums.set(before)
    _KERNELS.launch("scan_tiles", tiles * BLOCK, size, counts, sums, offsets)
    return offsets, int(before[-1])


def gather(values: Array, indices: Array) -> Array:
    size, result = len(indices), cp.empty(len(indices), values.dtype)
    _KERNELS.launch("gather", size, size, indices, values.itemsize, _bytes(values), _bytes(result))
    return result


def scatter(values: Array, indices: Array, length: int) -> Array:
    size, result = len(indices), cp.zeros(length, values.dtype)
    _KERNELS.launch("scatter", size, size, indices, values.itemsize, _bytes(values), _bytes(result))
    return result


def sequence(length: int, start: int, step: int) -> Array:
    result = cp.empty(length, cp.int32)
    _KERNELS.launch("sequence", length, length, start, step, result)
    return result


def within(values: Array, lowest: int, highest: int) -> Array:
    result = cp.empty(len(values), bool)
    _KERNELS.launch("within", len(values), len(values), values, lowest, highest, result)
    return result


def extremes(values: Array) -> tuple[int, int]:
    shift, found = 0 if values.dtype == cp.uint64 else 2**63, cp.zeros(2, cp.uint64)
    _KERNELS.launch_resident(
        "extremes", len(values), len(values), values.itemsize, _bytes(values), shift, found
    )
    not_least, greatest = found.get().tolist()
    return 2**64 - 1 - not_least - shift, greatest - shift


def _bytes(values: Array) -> Array:
    return cp.ascontiguousarray(values).view(cp.uint8) if len(values) else None
