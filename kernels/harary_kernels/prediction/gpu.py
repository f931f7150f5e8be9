"""Launches `paths.cu`."""

from ..graph.csr import Csr
from ..runtime.device import Array
from ..runtime.launch import WARP, CudaModule

_KERNELS = CudaModule(__file__, "paths.cu")


def count_paths(csr: Csr, ties: Array, source: Array, target: Array, counts: Array) -> None:
    _KERNELS.launch("count_paths", WARP * len(source), csr, ties, len(source), source, target, counts)
