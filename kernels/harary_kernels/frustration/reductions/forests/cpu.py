"""The twin of `forests.cu`."""

import numpy as np

from ....graph.connectivity.cpu import find_root, unite
from ....runtime.jit import in_place


def mark_forest(vertices: int, source: np.ndarray, target: np.ndarray, taken: np.ndarray) -> None:
    _mark_forest(np.arange(vertices, dtype=np.int32), source, target, taken)


@in_place
def _mark_forest(parent: np.ndarray, source: np.ndarray, target: np.ndarray, taken: np.ndarray) -> None:
    for edge in range(len(source)):
        if find_root(parent, source[edge]) != find_root(parent, target[edge]):
            unite(parent, source[edge], target[edge])
            taken[edge] = True
