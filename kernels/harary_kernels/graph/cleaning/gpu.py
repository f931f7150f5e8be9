"""Launches `cleaning.cu`."""

import cupy as cp
import numpy as np

from ...runtime.arrays.gpu import sequence
from ...runtime.device import Array
from ...runtime.launch import CudaModule
from . import FATES

_KERNELS = CudaModule(__file__, "cleaning.cu")


def weigh(value: Array, shift: float, sign_of_zero: int) -> tuple[Array, Array]:
    weight, sign = cp.empty(len(value), cp.float64), cp.empty(len(value), cp.int8)
    _KERNELS.launch("weigh", len(value), len(value), value, shift, sign_of_zero, weight, sign)
    return weight, sign


def sort_out(
    source: Array, target: Array, weight: Array, sign: Array, first: Array
) -> tuple[Array, Array, np.ndarray]:
    rows, counts = len(first), cp.zeros(len(FATES), cp.int32)
    leads, repeats = cp.empty(rows, bool), cp.empty(rows, bool)
    _KERNELS.launch("sort_out", rows, rows, source, target, weight, sign, first, leads, repeats, counts)
    return leads, repeats, counts.get()


def count_repeats(edge_sign: Array, edge: Array, sign: Array) -> tuple[Array, Array]:
    rows, conflict = sequence(len(edge_sign), 1, 0), cp.zeros(len(edge_sign), bool)
    _KERNELS.launch("count_repeats", len(edge), len(edge), edge, sign, edge_sign, rows, conflict)
    return rows, conflict


def are_negative(sign: Array) -> Array:
    negative = cp.empty(len(sign), bool)
    _KERNELS.launch("are_negative", len(sign), len(sign), sign, negative)
    return negative
