"""Launches `histograms.cu`."""

import cupy as cp
import numpy as np

from ..device import Array
from ..launch import CudaModule

_KERNELS = CudaModule(__file__, "histograms.cu")


def count_true(flags: Array) -> int:
    return int(count_bytes(cp.ascontiguousarray(flags).view(cp.uint8))[1:].sum())


def count_negative(sign: Array) -> int:
    return int(count_bytes(cp.ascontiguousarray(sign).view(cp.uint8))[-1])


def count_bytes(codes: Array) -> np.ndarray:
    counts = cp.zeros(256, cp.uint64)
    _KERNELS.launch_resident("count_bytes", codes.size, codes.size, cp.ascontiguousarray(codes), counts)
    return counts.get().view(np.int64)


def count_each(values: Array, length: int) -> Array:
    counts = cp.zeros(length, cp.uint64)
    _KERNELS.launch("count_each", len(values), len(values), cp.ascontiguousarray(values, cp.int32), counts)
    return counts.view(cp.int64)


def sum_each(values: Array, amounts: Array, length: int) -> Array:
    sums = cp.zeros(length)
    _KERNELS.launch("sum_each", len(values), len(values), values, amounts, sums)
    return sums
