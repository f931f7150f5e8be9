"""Launches `reductions.cu`."""

import cupy as cp

from ...graph.csr import Csr
from ...runtime.arrays import select
from ...runtime.arrays.gpu import sequence
from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule

_KERNELS = CudaModule(__file__, "reductions.cu")


def mark_dominant(csr: Csr, coupling: Array, dominant: Array) -> None:
    _KERNELS.launch("mark_dominant", csr.vertices * WARP, csr, coupling, dominant)


def adopt_better_parts(csr: Csr, coupling: Array, camp: Array, differs: Array) -> None:
    members = select(differs).indices()
    count, parent, change = len(members), sequence(csr.vertices, 0, 1), cp.zeros(csr.vertices)
    _KERNELS.launch("unite_parts", count * WARP, csr, count, members, differs, parent)
    _KERNELS.launch("price_parts", count * WARP, csr, count, members, differs, parent, coupling, camp, change)
    _KERNELS.launch("flip_parts", count, count, members, parent, change, camp)
