"""The rules by which samplers choose the root of each tree in each component."""

from collections.abc import Callable

import numpy as np

from ...graph.union import DisjointUnion
from ...runtime.device import CPU, Array, device_of
from ...runtime.jit import serial
from ..trees.roots import roots_by_degree

Roots = Callable[[int, Array], Array]
"""From a batch's first tree and its keys, the int32 roots, of shape (trees, components)."""


def fixed_roots(roots: Array) -> Roots:
    """The same vertex in every tree."""
    return lambda first, keys: device_of(roots).xp.tile(roots, (len(keys), 1))


def random_roots(graph: DisjointUnion) -> Roots:
    """Any vertex, each as likely as the next."""
    sizes = graph.sizes.astype(np.uint64)
    return lambda first, keys: graph.starts[:-1] + (keys[:, None] % sizes).astype(np.int32)


def roots_in_turn(graph: DisjointUnion, trees: int) -> Roots:
    """graphB+'s roots for a job of `trees`: down by degree, and round again."""
    device, sizes = graph.device, graph.sizes
    ranking = device.put(_rank_vertices(CPU.put(graph.csr.degrees, np.int32), CPU.put(graph.starts), trees))

    def roots(first: int, keys: Array) -> Array:
        numbers = device.xp.arange(first, first + len(keys), dtype=np.int32)
        return ranking[graph.starts[:-1] + numbers[:, None] % sizes]

    return roots


@serial
def _rank_vertices(degree: np.ndarray, starts: np.ndarray, trees: int) -> np.ndarray:
    ranking = np.zeros(len(degree), np.int32)
    for component in range(len(starts) - 1):
        first, stop = starts[component], starts[component + 1]
        for rank, root in enumerate(roots_by_degree(degree[first:stop], min(trees, stop - first))):
            ranking[first + rank] = first + root
    return ranking
