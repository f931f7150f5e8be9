"""Launches `connectivity.cu`."""

import cupy as cp

from ...runtime.device import Array
from ...runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "connectivity.cu")


def label_components(vertices: int, source: Array, target: Array) -> Array:
    parent = cp.arange(vertices, dtype=cp.int32)
    _KERNELS.launch("unite_edges", len(source), len(source), source, target, parent)
    _KERNELS.launch("point_at_roots", vertices, vertices, parent)
    return parent
