"""Launches `numbering.cu`."""

import cupy as cp

from ...runtime.arrays.gpu import sequence
from ...runtime.device import Array
from ...runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "numbering.cu")


def graphbplus_keys(vertices: int, source: Array, target: Array) -> Array:
    nearest, keys = sequence(vertices, vertices, 0), cp.empty(vertices, cp.int64)
    _KERNELS.launch("find_nearest", len(source), len(source), source, target, nearest)
    _KERNELS.launch("make_keys", vertices, vertices, nearest, keys)
    return keys
