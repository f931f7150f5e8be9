"""Launches `poles.cu`."""

from ...graph.csr import Csr
from ...runtime.launch import BLOCK, CudaModule
from . import Searches, Sweep

_KERNELS = CudaModule(__file__, "poles.cu")


def sweep(csr: Csr, searches: Searches, own: Sweep) -> None:
    _KERNELS.launch("sweep", searches.number * BLOCK, csr, searches, own)
