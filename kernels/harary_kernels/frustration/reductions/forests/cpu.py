"""The twin of `forests.cu`."""

import numpy as np

from ....graph.connectivity.cpu import find_root, unite
from ....runtime.jit import serial


@serial
def mark_forest(vertices: int, source: np.ndarray, target: np.ndarray, taken: np.ndarray) -> None:
    parent = np.arange(vertices, dtype=np.int32)
    for edge in range(len(source)):
        if find_root(parent, source[edge]) != find_root(parent, target[edge]):
            unite(parent, source[edge], target[edge])
            taken[edge] = True
