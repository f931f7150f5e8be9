"""Launches `nulls.cu`."""

from ..runtime.device import Array
from ..runtime.launch import CudaModule
from . import Permutation

_KERNELS = CudaModule(__file__, "nulls.cu")
_EDGES_PER_WARP = 32


def shuffle(permutation: Permutation, keys: Array, rows: Array) -> None:
    _KERNELS.launch("shuffle", _threads(rows), permutation, len(keys), keys, rows)


def toss(chances: Array, keys: Array, rows: Array) -> None:
    _KERNELS.launch("toss", _threads(rows), len(chances), chances, len(keys), keys, rows)


def _threads(rows: Array) -> int:
    return int(-(-len(rows) // _EDGES_PER_WARP) * _EDGES_PER_WARP * rows.shape[1])
