"""The samplers' Numba twins, and that of `trace.cu`. A thread grows and traces a few trees at a time."""

from collections import defaultdict
from collections.abc import Callable
from threading import get_ident

import numpy as np

from ...graph.union import DisjointUnion
from ...runtime.bitsets import words_for
from ...runtime.jit import in_place, in_threads, serial
from ...runtime.threads import thread_count
from ..trees.cpu import grow_bfs_in_components
from .batch import ROOT, TreeBatch
from .exhaustive import exhaustive_parents
from .mst import mst_parents
from .searches import dfs_parents
from .wilson import uniform_parents

__all__ = ["dfs_parents", "exhaustive_parents", "mst_parents", "uniform_parents"]

# A task takes trees with about this many edges in all. An interrupt waits only for the tasks that have begun.
_EDGES_PER_TASK = 2_000_000

_UNKNOWN = -1


def bytes_per_tree(graph: DisjointUnion) -> int:
    """The most that any sampler needs, in the worst case that each tree has a thread with its own arrays."""
    return 28 * graph.vertices + 18 * len(graph.source) + 24 * graph.components


def grow_bfs(
    key: int, graph: DisjointUnion, batch: TreeBatch, tree_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return grow_bfs_in_components(graph, batch.roots, batch.first, key, tree_counts)


def grow(
    parents_in: Callable[[TreeBatch], np.ndarray],
    graph: DisjointUnion,
    batch: TreeBatch,
    tree_counts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    sides = np.empty((batch.trees, graph.vertices), np.uint8)
    depths = np.zeros((batch.trees, graph.components), np.int32)
    share = min(max(_EDGES_PER_TASK // len(graph.source), 1), -(-batch.trees // thread_count()))

    # A batch has too few trees to overflow 16 bits. Counts of its own spare a thread all atomic additions.
    counts_of_thread: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(tree_counts), np.uint16))

    def grow_share(start: int) -> None:
        trees, counts = slice(start, start + share), counts_of_thread[get_ident()]
        _trace(graph, parents_in(batch.part(start, start + share)), sides[trees], depths[trees], counts)

    in_threads(grow_share, range(0, batch.trees, share), work=share * len(graph.source))
    for counts in counts_of_thread.values():
        tree_counts += counts
    rows = np.empty((graph.vertices, words_for(batch.trees)), np.uint32)

    def pack_word(word: int) -> None:
        rows[:, word] = _pack(sides[32 * word : 32 * word + 32])

    in_threads(pack_word, range(rows.shape[1]), work=graph.vertices)
    return rows, depths


@serial
def _trace(
    graph: DisjointUnion, parents: np.ndarray, sides: np.ndarray, depths: np.ndarray, tree_counts: np.ndarray
) -> None:
    above, paths = np.empty(graph.vertices, np.int32), np.empty(graph.vertices, np.int32)
    climbed = np.empty(graph.vertices, np.int32)
    for tree in range(len(parents)):
        for vertex, edge in enumerate(parents[tree]):
            paths[vertex] = 0 if edge == ROOT else _UNKNOWN
            if edge != ROOT:
                above[vertex] = (graph.source[edge] ^ graph.target[edge] ^ vertex) << 1 | graph.negative[edge]
                tree_counts[edge] += 1
        for component in range(graph.components):
            longest = 0
            for vertex in range(graph.starts[component], graph.starts[component + 1]):
                path = _find_path(vertex, above, paths, climbed)
                sides[tree, vertex], longest = path & 1, max(longest, path)
            depths[tree, component] = longest >> 1


@in_place
def _find_path(vertex: int, above: np.ndarray, paths: np.ndarray, climbed: np.ndarray) -> int:
    """Twice the vertex's depth, plus its side. `above` is twice each parent, plus one for a negative edge."""
    height = 0
    while paths[vertex] == _UNKNOWN:
        climbed[height] = vertex
        vertex, height = above[vertex] >> 1, height + 1
    path = paths[vertex]
    for at in range(height - 1, -1, -1):
        path = paths[climbed[at]] = (path + 2) ^ (above[climbed[at]] & 1)
    return path


@serial
def _pack(sides: np.ndarray) -> np.ndarray:
    """For each vertex, its sides in up to 32 trees as one word."""
    words = np.zeros(sides.shape[1], np.uint32)
    for tree in range(len(sides)):
        for vertex in range(len(words)):
            words[vertex] |= np.uint32(sides[tree, vertex]) << tree
    return words
