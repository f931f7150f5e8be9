"""Launches `routing.cu`."""

from collections.abc import Callable

import cupy as cp

from ....runtime.arrays import gather
from ....runtime.device import Array
from ....runtime.launch import WARP, CudaModule
from ..searches import Searches, WarpMemory
from . import STRIDE, Residual

_KERNELS = CudaModule(__file__, "routing.cu")
_ENTRY_WORDS = 4


def path_finder(graph: Residual, size: int, reach: int) -> Callable[[Searches], object]:
    """The wave that has scanned less goes on, so neither takes much more than half of the reach."""
    vertices, warps = len(graph.spans), min(size, _KERNELS.resident_threads("find_paths") // WARP)
    entries = min(reach // 2 + STRIDE + 1, vertices)
    memory = WarpMemory.make(warps, min(2 * entries, vertices), 2 * entries * _ENTRY_WORDS)
    return lambda batch: _KERNELS.launch("find_paths", memory.warps * WARP, graph, batch, memory, STRIDE)


def remove(graph: Residual, edges: Array) -> None:
    ends = gather(graph.ends.view(cp.int64).ravel(), edges).view(cp.int32) if len(edges) else edges
    _KERNELS.launch("remove_edges", len(ends), graph, len(ends), edges, ends, cp.argsort(ends))
