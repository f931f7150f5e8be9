"""The Numba twin of `rounds.cuh`."""

import numpy as np

from ..graph.csr import Csr
from ..runtime.hashing import mix64
from ..runtime.jit import in_place


@in_place
def wins(csr: Csr, moves: np.ndarray, none: int, key: np.uint64, vertex: int) -> bool:
    rank = mix64(~key ^ np.uint64(vertex))
    for arc in range(csr.offsets[vertex], csr.offsets[vertex + 1]):
        head = csr.heads[arc]
        if moves[head] != none and mix64(~key ^ np.uint64(head)) > rank:
            return False
    return True
