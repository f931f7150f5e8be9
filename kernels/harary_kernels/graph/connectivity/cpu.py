"""Union-find in which the root of a set is its smallest vertex, so that `parent[v] <= v` always holds."""

import numpy as np

from ...runtime.jit import in_place, serial


@in_place
def find_root(parent: np.ndarray, vertex: int) -> int:
    """The root of `vertex`, halving the path to it."""
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex


@in_place
def unite(parent: np.ndarray, a: int, b: int) -> None:
    """Join the sets of `a` and `b`."""
    a, b = find_root(parent, a), find_root(parent, b)
    parent[max(a, b)] = min(a, b)


@serial
def label_components(vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    parent = np.empty(vertices, np.int32)
    for vertex in range(vertices):
        parent[vertex] = vertex
    for edge in range(len(source)):
        unite(parent, source[edge], target[edge])
    for vertex in range(vertices):
        parent[vertex] = parent[parent[vertex]]
    return parent


def measure_components(label: np.ndarray, source: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each root, its component's size, and a key that sorts by falling size and then by first edge."""
    size, first_edge = np.bincount(label, minlength=len(label)), np.full(len(label), len(source), np.int32)
    np.minimum.at(first_edge, label[source], np.arange(len(source), dtype=np.int32))
    return size.astype(np.int32), first_edge - (size << 32)


def count_degrees(vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return (np.bincount(source, minlength=vertices) + np.bincount(target, minlength=vertices)).astype(
        np.int32
    )
