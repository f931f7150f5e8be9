"""Launches `bulk.cu`."""

import cupy as cp

from ...graph.union import DisjointUnion
from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule
from . import States

_KERNELS = CudaModule(__file__, "bulk.cu")


def balance_in_bulk(graph: DisjointUnion, side: Array, larger_side: bool, states: States) -> None:
    trees = len(states.frustration)
    parent, size = cp.empty((2, 0 if larger_side else graph.vertices, trees), cp.int32)
    threads = WARP * side.shape[1] * graph.components
    _KERNELS.launch("balance_in_bulk", threads, graph, side, trees, larger_side, parent, size, states)
