"""For the verifiers: graph searches that share no code with the kernels."""

import importlib.util
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from harary_kernels.runtime.device import GPU, Array, device_of, to_host

from ...core.graph import SignedGraph

SLICE = 2**24
CUGRAPH_BYTES_PER_EDGE = 150


class Library(Protocol):
    """Searches over the undirected edges `source`-`target`. Results are on the device of the edges."""

    name: str

    def components(self, vertices: int, source: Array, target: Array, among: Array | None = None) -> Array:
        """A label for each vertex, the same exactly within a component. `among` is a mask of the edges."""

    def distances(self, vertices: int, source: Array, target: Array, root: int) -> Array:
        """The edges on a shortest path from `root` to each vertex of a connected graph."""


class SciPy:
    name = "scipy"

    def components(self, vertices: int, source: Array, target: Array, among: Array | None = None) -> Array:
        from scipy.sparse.csgraph import connected_components

        matrix = self._matrix(vertices, *_ends(source, target, among))
        return device_of(source).put(connected_components(matrix, directed=False)[1])

    def distances(self, vertices: int, source: Array, target: Array, root: int) -> Array:
        from scipy.sparse.csgraph import dijkstra

        found = dijkstra(
            self._matrix(vertices, source, target), directed=False, indices=root, unweighted=True
        )
        return device_of(source).put(found)

    @staticmethod
    def _matrix(vertices: int, source: Array, target: Array) -> Any:
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(source)), (to_host(source), to_host(target))), (vertices, vertices))


class CuGraph:
    name = "cugraph"

    def components(self, vertices: int, source: Array, target: Array, among: Array | None = None) -> Array:
        import cugraph

        labels = -1 - GPU.xp.arange(vertices)  # cuGraph knows only the vertices that have an edge
        source, target = _ends(source, target, among)
        if len(source):
            found = cugraph.connected_components(self._graph(source, target))
            labels[found["vertex"].to_cupy()] = found["labels"].to_cupy()
        return labels

    def distances(self, vertices: int, source: Array, target: Array, root: int) -> Array:
        import cugraph

        found, distances = cugraph.bfs(self._graph(source, target), root), GPU.xp.full(vertices, -1)
        distances[found["vertex"].to_cupy()] = found["distance"].to_cupy()
        return distances

    @staticmethod
    def _graph(source: Array, target: Array) -> Any:
        import cudf
        import cugraph

        graph = cugraph.Graph(directed=False)
        graph.from_cudf_edgelist(cudf.DataFrame({"a": source, "b": target}), source="a", destination="b")
        return graph


class Arrays:
    """Array expressions over slices of the edges, for a graph that leaves a library no room for a copy."""

    name = "arrays"

    def components(self, vertices: int, source: Array, target: Array, among: Array | None = None) -> Array:
        """Hooks and shortcuts (Shiloach and Vishkin, J. Algorithms 3, 1982) until no edge has two labels."""
        xp = device_of(source).xp
        labels, hooked = xp.arange(vertices, dtype=np.int32), True
        while hooked:
            hooked = False
            for rows in slices(len(source)):
                a, b = labels[source[rows]], labels[target[rows]]
                a, b = _ends(a, b, a != b if among is None else (a != b) & among[rows])
                xp.minimum.at(labels, xp.maximum(a, b), xp.minimum(a, b))
                hooked |= len(a) > 0
            while not xp.array_equal(labels, above := labels[labels]):
                labels = above
        return labels

    def distances(self, vertices: int, source: Array, target: Array, root: int) -> Array:
        """Relaxes every edge until none is slack (Bellman, Quart. Appl. Math. 16, 1958)."""
        xp = device_of(source).xp
        distances, before = xp.full(vertices, vertices, np.int32), None
        distances[root] = 0
        while before is None or not xp.array_equal(before, distances):
            before = distances.copy()
            for rows in slices(len(source)):
                xp.minimum.at(distances, source[rows], distances[target[rows]] + 1)
                xp.minimum.at(distances, target[rows], distances[source[rows]] + 1)
        return distances


def library_for(graph: SignedGraph) -> Library:
    if graph.device != GPU:
        return SciPy()
    if CUGRAPH_BYTES_PER_EDGE * graph.edge_count > GPU.free_bytes():
        return Arrays()
    return CuGraph() if importlib.util.find_spec("cugraph") else SciPy()


def slices(length: int) -> Iterator[slice]:
    return (slice(start, start + SLICE) for start in range(0, length, SLICE))


def _ends(source: Array, target: Array, among: Array | None) -> tuple[Array, Array]:
    return (source, target) if among is None else (source[among], target[among])
