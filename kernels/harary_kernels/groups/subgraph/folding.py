"""Folds pendant trees into the vertices that they hang from, on the host. A tree never unbalances a graph."""

import numpy as np

from ...runtime.jit import serial


def fold_trees(
    vertices: int, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The folded vertices, each before its parent; each one's edge to that; and each weight, 0 if folded."""
    (degree, edge, order), weight = np.zeros((3, vertices), np.int32), np.ones(vertices, np.int32)
    return order[: _fold(source, target, degree, edge, weight, order)], edge, weight


@serial
def _fold(
    source: np.ndarray,
    target: np.ndarray,
    degree: np.ndarray,
    edge: np.ndarray,
    weight: np.ndarray,
    order: np.ndarray,
) -> int:
    count = 0
    for at in range(len(source)):
        for end in (source[at], target[at]):
            degree[end] += 1
            edge[end] ^= at
    for start in range(len(degree)):
        leaf = start
        while degree[leaf] == 1:
            parent = source[edge[leaf]] ^ target[edge[leaf]] ^ leaf
            degree[parent] -= 1
            edge[parent] ^= edge[leaf]
            weight[parent] += weight[leaf]
            degree[leaf], weight[leaf], order[count] = 0, 0, leaf
            leaf, count = parent, count + 1
    return count


@serial
def unfold_camps(order: np.ndarray, parents: np.ndarray, signs: np.ndarray, camp: np.ndarray) -> None:
    """Give each folded vertex in `order` the camp that its parent's, and the sign of their edge, ask for."""
    for at in range(len(order) - 1, -1, -1):
        camp[order[at]] = camp[parents[at]] * signs[at]
