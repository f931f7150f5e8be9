"""Folds pendant trees into the vertices that they hang from, on the host. A tree never unbalances a graph."""

import numpy as np

from ...runtime.jit import serial


@serial
def fold_trees(
    vertices: int, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The folded vertices, each before its parent; each one's edge to that; and each weight, 0 if folded."""
    degree, edge = np.zeros(vertices, np.int32), np.zeros(vertices, np.int32)
    weight, order, count = np.ones(vertices, np.int32), np.empty(vertices, np.int32), 0
    for at in range(len(source)):
        for end in (source[at], target[at]):
            degree[end] += 1
            edge[end] ^= at
    for start in range(vertices):
        leaf = start
        while degree[leaf] == 1:
            parent = source[edge[leaf]] ^ target[edge[leaf]] ^ leaf
            degree[parent] -= 1
            edge[parent] ^= edge[leaf]
            weight[parent] += weight[leaf]
            degree[leaf], weight[leaf], order[count] = 0, 0, leaf
            leaf, count = parent, count + 1
    return order[:count], edge, weight


@serial
def unfold_camps(
    order: np.ndarray, edge: np.ndarray, ends: np.ndarray, sign: np.ndarray, camp: np.ndarray
) -> None:
    """Give each folded vertex the camp that its parent's asks for. `ends` is the XOR of each edge's ends."""
    for leaf in order[::-1]:
        camp[leaf] = camp[ends[edge[leaf]] ^ leaf] * sign[edge[leaf]]
