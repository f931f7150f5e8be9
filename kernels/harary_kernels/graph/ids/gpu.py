"""Launches `ids.cu`."""

from collections.abc import Sequence

import cupy as cp
import numpy as np

from ...runtime.arrays.gpu import Selected
from ...runtime.device import Array, to_host
from ...runtime.launch import CudaModule

_KERNELS = CudaModule(__file__, "ids.cu")


def rank_by_table(pieces: Sequence[Array], lowest: int, span: int, ranks: Sequence[Array]) -> np.ndarray:
    flags, start = cp.zeros(span, bool), lowest % 2**64
    for piece in pieces:
        _KERNELS.launch("mark_ids", len(piece), len(piece), piece.view(cp.uint64), start, flags)
    used = Selected(flags)
    for piece, result in zip(pieces, ranks, strict=True):
        _KERNELS.launch("rank_ids", len(piece), len(piece), piece.view(cp.uint64), start, used, result)
    ids = cp.empty(used.count, cp.uint64)
    _KERNELS.launch("list_ids", span, start, used, ids)
    return to_host(ids).view(pieces[0].dtype)
