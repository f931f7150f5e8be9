"""Launches `connectivity.cu`."""

import cupy as cp

from ...runtime.arrays.gpu import sequence
from ...runtime.device import Array
from ...runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "connectivity.cu")


def label_components(vertices: int, source: Array, target: Array) -> Array:
    parent = sequence(vertices, 0, 1)
    _KERNELS.launch("unite_edges", len(source), len(source), source, target, parent)
    _KERNELS.launch("point_at_roots", vertices, vertices, parent)
    return parent


def measure_components(label: Array, source: Array) -> tuple[Array, Array]:
    vertices, edges = len(label), len(source)
    size, first_edge, keys = (
        cp.zeros(vertices, cp.int32),
        sequence(vertices, edges, 0),
        cp.empty(vertices, cp.int64),
    )
    _KERNELS.launch("count_members", vertices, vertices, label, size)
    _KERNELS.launch("find_first_edges", edges, edges, source, label, first_edge)
    _KERNELS.launch("make_keys", vertices, vertices, size, first_edge, keys)
    return size, keys


def count_degrees(vertices: int, source: Array, target: Array) -> Array:
    degree = cp.zeros(vertices, cp.int32)
    _KERNELS.launch("count_degrees", len(source), len(source), source, target, degree)
    return degree
