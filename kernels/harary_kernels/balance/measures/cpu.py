"""The NumPy twin of `measures.cu`."""

import numpy as np

from . import Cloud, Measures


def measure(
    cloud: Cloud, source: np.ndarray, target: np.ndarray, negative: np.ndarray, degree: np.ndarray
) -> Measures:
    halves, states = (2 * cloud.majority + cloud.ties).view(np.uint32), cloud.states.astype(np.int64)
    authority = halves[source] + halves[target]
    agreement, at_vertex = authority - 2 * cloud.negative.view(np.uint32), np.zeros(len(degree), np.uint64)
    for end in (source, target):
        np.add.at(at_vertex, end, agreement.astype(np.uint64))
    flipped = np.where(negative, cloud.states[source] - cloud.negative, cloud.negative).view(np.uint32)
    return Measures(halves / (2 * states), at_vertex / (4 * states * degree), flipped, agreement, authority)
