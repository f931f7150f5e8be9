"""The Numba twin of `cycles.cu`. Each thread takes a range of the edges."""

import numpy as np

from ...graph.signed import SignedCsr
from ...runtime.bitsets_cpu import NONE, count_bits, trees_of_word
from ...runtime.jit import in_place, in_threads, popcount, prefetch, slices

# Edges whose flips are gathered before they are counted: few enough to stay in the first-level cache.
_GATHERED = 255
_AHEAD = 12  # edges, by which rows are prefetched


def balance_cycles(graph: SignedCsr, side: np.ndarray, trees: int, negative_counts: np.ndarray) -> np.ndarray:
    rows = side.view(np.uint64)

    def count(edges: slice) -> np.ndarray:
        ends = graph.source[edges], graph.target[edges]
        flips, flipped = (
            np.zeros((rows.shape[1], 64), np.int64),
            np.empty((rows.shape[1], _GATHERED), np.uint64),
        )
        _count_states(*ends, graph.negative[edges], rows, trees, negative_counts[edges], flips, flipped)
        return flips

    parts = slices(len(graph.source))
    flips = in_threads(count, parts, work=len(graph.source) // len(parts))
    return np.sum(flips, axis=0).ravel()[:trees].astype(np.int32)


@in_place
def _count_states(
    source: np.ndarray,
    target: np.ndarray,
    negative: np.ndarray,
    side: np.ndarray,
    trees: int,
    negative_counts: np.ndarray,
    frustration: np.ndarray,
    flipped: np.ndarray,
) -> None:
    words = side.shape[1]
    for start in range(0, len(source), _GATHERED):
        gathered = min(_GATHERED, len(source) - start)
        for at in range(gathered):
            edge, states = start + at, 0
            for word in range(0, words if edge + _AHEAD < len(source) else 0, 8):
                prefetch(side, np.int64(source[edge + _AHEAD]) * words + word)
                prefetch(side, np.int64(target[edge + _AHEAD]) * words + word)
            for word in range(words):
                cut = side[source[edge], word] ^ side[target[edge], word]
                states += popcount(cut)
                flipped[word, at] = cut ^ (trees_of_word(trees, word) if negative[edge] else NONE)
            negative_counts[edge] += states
        for word in range(words):
            count_bits(flipped[word][:gathered], frustration[word])
