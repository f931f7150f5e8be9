"""Launches `subgraph.cu`."""

import cupy as cp
import numpy as np

from ...graph.csr import Csr
from ...runtime.device import Array
from ...runtime.launch import CudaModule
from ...runtime.stopping import Stop
from . import Subgraph

_KERNELS = CudaModule(__file__, "subgraph.cu")


def anneal(csr: Csr, copies: int, state: Subgraph, temperatures: Array, key: np.uint64, stop: Stop) -> None:
    arrivals = cp.zeros(1, cp.uint32)
    _KERNELS.launch_resident(
        "anneal", csr.vertices, csr, state, temperatures, len(temperatures), key, arrivals
    )
