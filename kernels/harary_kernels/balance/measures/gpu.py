"""Launches `measures.cu`."""

import cupy as cp

from ...runtime.device import Array
from ...runtime.launch import CudaModule
from . import Cloud, Measures

_KERNELS = CudaModule(__file__, "measures.cu")


def measure(cloud: Cloud, source: Array, target: Array, negative: Array, degree: Array) -> Measures:
    vertices, edges, at_vertex = len(degree), len(source), cp.zeros(len(degree), cp.uint64)
    measures = Measures(
        *(cp.empty(vertices, cp.float64) for _ in range(2)), *(cp.empty(edges, cp.uint32) for _ in range(3))
    )
    _KERNELS.launch("measure_edges", edges, edges, source, target, negative, cloud, measures, at_vertex)
    _KERNELS.launch("measure_vertices", vertices, vertices, degree, at_vertex, cloud, measures)
    return measures
