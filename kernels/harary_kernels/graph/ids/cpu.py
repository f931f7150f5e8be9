"""The NumPy twin of `ids.cu`. Piece by piece, no temporary is as long as a column."""

from collections.abc import Sequence

import numpy as np


def rank_by_table(
    pieces: Sequence[np.ndarray], lowest: int, span: int, ranks: Sequence[np.ndarray]
) -> np.ndarray:
    used = np.zeros(span, bool)
    for piece in pieces:
        used[(piece - lowest).view(np.int64)] = True
    rank_of_slot = np.cumsum(used, dtype=np.int32) - 1
    for piece, result in zip(pieces, ranks, strict=True):
        rank_of_slot.take((piece - lowest).view(np.int64), out=result)
    return np.flatnonzero(used).astype(pieces[0].dtype) + lowest
