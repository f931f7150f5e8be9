"""Launches `forests.cu`."""

import cupy as cp

from ....runtime.arrays.gpu import sequence
from ....runtime.device import Array
from ....runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "forests.cu")


def mark_forest(vertices: int, source: Array, target: Array, taken: Array) -> None:
    parent, edges, grew = sequence(vertices, 0, 1), len(source), True
    while grew:
        earliest, joined = sequence(vertices, edges, 0), cp.zeros(1, bool)
        _KERNELS.launch("find_exits", edges, edges, source, target, parent, earliest)
        _KERNELS.launch(
            "take_exits", vertices, vertices, edges, source, target, earliest, parent, taken, joined
        )
        grew = joined.get()[0]
