"""Launches `cycles.cu`."""

import cupy as cp

from ...graph.signed import SignedCsr
from ...runtime.device import Array
from ...runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "cycles.cu")


def balance_cycles(graph: SignedCsr, side: Array, trees: int, negative_counts: Array) -> Array:
    frustration, edges = cp.zeros(trees, cp.int32), len(graph.source)
    arrays = graph.source, graph.target, graph.negative, side
    _KERNELS.launch_resident("balance_cycles", edges, edges, *arrays, trees, negative_counts, frustration)
    return frustration
