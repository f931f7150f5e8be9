"""Links each row to the last earlier one of the same vertex, on the host."""

import numpy as np

from .runtime.jit import in_place

NO_ROW = -1


def earlier_rows(vertex: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each row, the last one before it in `order` that has its `vertex`, or `NO_ROW`. All are int64."""
    earlier = np.empty(len(vertex), np.int64)
    _link(vertex, order, np.full(vertex.max(initial=0) + 1, NO_ROW), earlier)
    return earlier


@in_place
def _link(vertex: np.ndarray, order: np.ndarray, last: np.ndarray, earlier: np.ndarray) -> None:
    for row in order:
        earlier[row], last[vertex[row]] = last[vertex[row]], row
