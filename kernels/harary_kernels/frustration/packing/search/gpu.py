"""Launches `search.cu`."""

from collections.abc import Callable

from ....runtime.device import Array
from ....runtime.launch import WARP, CudaModule
from ..searches import Searches, WarpMemory
from . import UNIT, Cover

_KERNELS = CudaModule(__file__, "search.cu")
_BUCKET_WORDS, _ENTRY_WORDS = 2 * 2 * UNIT, 5


def set_lengths(cover: Cover, pressure: Array, toll: int, edges: Array) -> None:
    _KERNELS.launch("set_lengths", len(edges), cover, pressure, toll, len(edges), edges)


def cycle_finder(cover: Cover, size: int, reach: int) -> Callable[[Searches], object]:
    nodes, warps = 2 * (len(cover.offsets) - 1), min(size, _KERNELS.resident_threads("find_cycles") // WARP)
    memory = WarpMemory.make(warps, min(reach + 2, nodes), _BUCKET_WORDS + _ENTRY_WORDS * (reach + 2))
    return lambda batch: _KERNELS.launch("find_cycles", memory.warps * WARP, cover, batch, memory)
