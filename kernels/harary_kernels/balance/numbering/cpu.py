"""The NumPy twin of `numbering.cu`."""

import numpy as np


def graphbplus_keys(vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    vertex, nearest = np.arange(vertices), np.full(vertices, vertices, np.int32)
    np.minimum.at(nearest, source, target)
    np.minimum.at(nearest, target, source)
    return np.minimum(vertex, nearest) << 32 | np.maximum(vertex, nearest) << 1 | (vertex > nearest)
