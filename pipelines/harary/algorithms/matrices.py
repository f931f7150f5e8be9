"""SciPy's sparse matrices and solvers, or CuPy's, which have the same names."""

from importlib import import_module
from typing import Any

import numpy as np

from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import GPU, Array, Device

from ..core.errors import InputError
from ..core.graph import SignedGraph

MAX_GPU_EDGES = 2**30 - 1  # CuPy numbers a matrix's entries in 32 bits


def solvers(device: Device) -> Any:
    return import_module(f"{_package(device)}.linalg")


def adjacency(graph: SignedGraph, values: Array) -> Any:
    """The symmetric matrix with a float64 value for each edge."""
    if graph.device == GPU and graph.edge_count > MAX_GPU_EDGES:
        raise InputError(graph.origin.name, f"a sparse matrix holds at most {MAX_GPU_EDGES:,} edges on a GPU")
    csr, shape = graph.csr, (graph.node_count, graph.node_count)
    offsets = csr.offsets.astype(np.int32) if len(csr.heads) < 2**31 else csr.offsets
    return import_module(_package(graph.device)).csr_matrix(
        (gather(values, csr.edges), csr.heads, offsets), shape
    )


def _package(device: Device) -> str:
    return "cupyx.scipy.sparse" if device == GPU else "scipy.sparse"
