"""The Numba twin of `hang.cuh`. Here a vertex has a degree in the tree, and its knot is its edges' XOR."""

import numpy as np

from ...runtime.jit import in_place
from .batch import ROOT


@in_place
def tie(degree: np.ndarray, knot: np.ndarray, edge: int, a: int, b: int, change: int) -> None:
    """Add the edge `a`-`b` to the tree if `change` is 1, and take it out if it is -1."""
    degree[a], degree[b] = degree[a] + change, degree[b] + change
    knot[a], knot[b] = knot[a] ^ edge, knot[b] ^ edge


@in_place
def hang(
    source: np.ndarray, target: np.ndarray, roots: np.ndarray, degree: np.ndarray, knot: np.ndarray
) -> None:
    """Peel leaves until each vertex's `knot` is the edge to its parent."""
    for root in roots:
        degree[root] = 0
    for start in range(len(knot)):
        vertex = start
        while degree[vertex] == 1:
            edge, degree[vertex] = knot[vertex], 0
            vertex ^= source[edge] ^ target[edge]
            degree[vertex] -= 1
            knot[vertex] ^= edge
    for root in roots:
        knot[root] = ROOT
