"""Launches `pairs.cu`."""

import os

import cupy as cp

from ...runtime.device import Array
from ...runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "pairs.cu")


def first_rows(vertices: int, source: Array, target: Array) -> Array:
    rows, key = len(source), int.from_bytes(os.urandom(8))  # so that no file can be made to collide
    table, first = cp.zeros(min(2 * rows, 2**32 - 1), cp.uint32), cp.empty(rows, cp.int32)
    _KERNELS.launch("enter_rows", rows, rows, source, target, key, len(table), table, first)
    _KERNELS.launch("read_first_rows", rows, rows, table, first)
    return first
