"""Launches `arcs.cu`."""

from ....graph.csr import Csr
from ....runtime.arrays import gather, select
from ....runtime.device import Array
from ....runtime.launch import WARP, CudaModule
from . import Arcs

_KERNELS = CudaModule(__file__, "arcs.cu")


def place_arcs(csr: Csr, usable: Array, placed: Arcs) -> None:
    kept = select(gather(usable, csr.edges))
    _KERNELS.launch("place_arcs", (csr.vertices + 1) * WARP, csr, kept, kept.count, placed)
