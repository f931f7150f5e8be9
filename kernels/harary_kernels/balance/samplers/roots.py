"""The rules by which samplers choose the root of each tree in each component."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...graph.union import DisjointUnion
from ...runtime.device import CPU, Array, device_of
from ...runtime.jit import in_threads, serial, slices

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
    degree, starts, ranked = (
        CPU.put(graph.csr.degrees, np.int32),
        CPU.put(graph.starts),
        np.zeros(graph.vertices, np.int32),
    )
    shares = [starts[some.start : some.stop + 1] for some in slices(graph.components)]
    in_threads(partial(_rank_vertices, degree, trees, ranked), shares, graph.vertices // len(shares))
    ranking = device.put(ranked)

    def roots(first: int, keys: Array) -> Array:
        numbers = device.xp.arange(first, first + len(keys), dtype=np.int32)
        return ranking[graph.starts[:-1] + numbers[:, None] % sizes]

    return roots


@serial
def _rank_vertices(degree: np.ndarray, trees: int, ranking: np.ndarray, starts: np.ndarray) -> None:
    for component in range(len(starts) - 1):
        first, stop = starts[component], starts[component + 1]
        for rank, root in enumerate(_roots_by_degree(degree[first:stop], min(trees, stop - first))):
            ranking[first + rank] = first + root


@serial
def _roots_by_degree(degree: np.ndarray, count: int) -> np.ndarray:
    """`graph.roots.roots_by_degree`, compiled, for there may be millions of components."""
    heap, apex = np.empty(count, np.int32), np.int64(0)
    for vertex in range(count):
        heap[vertex] = vertex
    for top in range(count // 2 - 1, -1, -1):
        _replace(heap, top, np.int64(heap[top]), degree)
    for vertex in range(count, len(degree)):
        if degree[vertex] > degree[heap[0]]:
            _replace(heap, apex, vertex, degree)
    for last in range(count - 1, 0, -1):
        displaced = np.int64(heap[last])
        heap[last] = heap[0]
        _replace(heap[:last], apex, displaced, degree)
    return heap


@serial
def _replace(heap: np.ndarray, top: Any, vertex: Any, degree: np.ndarray) -> None:
    """Replace `heap[top]` by `vertex`, in a heap with the least degree on top: down to a leaf, then up."""
    hole = top
    while 2 * hole + 1 < len(heap):
        left, right = 2 * hole + 1, 2 * hole + 2
        lighter = right if right < len(heap) and degree[heap[right]] <= degree[heap[left]] else left
        heap[hole] = heap[lighter]
        hole = lighter
    while hole > top and degree[heap[(hole - 1) >> 1]] > degree[vertex]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = vertex
