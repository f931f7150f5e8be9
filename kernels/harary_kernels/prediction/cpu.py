"""The Numba twin of `paths.cu`."""

import numpy as np

from ..graph.csr import Csr
from ..runtime.jit import in_place, in_threads
from . import TIES

PAIRS_PER_TASK = 2**12


def count_paths(
    csr: Csr, ties: np.ndarray, source: np.ndarray, target: np.ndarray, counts: np.ndarray
) -> None:
    tasks = [slice(start, start + PAIRS_PER_TASK) for start in range(0, len(source), PAIRS_PER_TASK)]
    in_threads(
        lambda own: _count(csr, ties, source[own], target[own], counts[own]), tasks, 8 * PAIRS_PER_TASK
    )


@in_place
def _ties_from(csr: Csr, ties: np.ndarray, tail: int, arc: int) -> int:
    bits = int(ties[csr.edges[arc]])
    return bits if tail < csr.heads[arc] else (bits >> 2 | bits << 2) & 15


@in_place
def _count(csr: Csr, ties: np.ndarray, source: np.ndarray, target: np.ndarray, counts: np.ndarray) -> None:
    for pair in range(len(source)):
        u, v = source[pair], target[pair]
        from_u = csr.offsets[u + 1] - csr.offsets[u] <= csr.offsets[v + 1] - csr.offsets[v]
        few, many = (u, v) if from_u else (v, u)
        low, stop = csr.offsets[many], csr.offsets[many + 1]
        for arc in range(csr.offsets[few], csr.offsets[few + 1]):
            wanted, stride = csr.heads[arc], 1
            while low + stride < stop and csr.heads[low + stride] < wanted:
                stride *= 2
            high = min(low + stride, stop)
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if csr.heads[middle] < wanted else (low, middle)
            if low < stop and csr.heads[low] == wanted:
                own, other = _ties_from(csr, ties, few, arc), _ties_from(csr, ties, many, low)
                with_u, with_v = (own, other) if from_u else (other, own)
                for kind in range(TIES * TIES):
                    counts[pair, kind] += with_u >> kind // TIES & with_v >> kind % TIES & 1
