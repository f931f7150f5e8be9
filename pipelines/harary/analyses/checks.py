"""For the verifiers: libraries that share no code with the kernels, and columns on the host."""

import importlib.util
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.device import GPU, to_host

from ..core.analysis import Findings
from ..core.arrays import NO_VALUE, filled
from ..core.errors import RunError
from ..core.graph import Edges, SignedGraph


class Library(Protocol):
    """Graph searches over the undirected edges `source`-`target`. Arguments and results are on the host."""

    name: str

    def components(self, vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """A label for each vertex, the same exactly within a component."""

    def distances(self, vertices: int, source: np.ndarray, target: np.ndarray, root: int) -> np.ndarray:
        """The edges on a shortest path from `root` to each vertex of a connected graph."""


class SciPy:
    name = "scipy"

    def components(self, vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        from scipy.sparse.csgraph import connected_components

        return connected_components(self._matrix(vertices, source, target), directed=False)[1]

    def distances(self, vertices: int, source: np.ndarray, target: np.ndarray, root: int) -> np.ndarray:
        from scipy.sparse.csgraph import dijkstra

        return dijkstra(self._matrix(vertices, source, target), directed=False, indices=root, unweighted=True)

    @staticmethod
    def _matrix(vertices: int, source: np.ndarray, target: np.ndarray) -> Any:
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(source)), (source, target)), (vertices, vertices))


class CuGraph:
    name = "cugraph"

    def components(self, vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        import cugraph

        labels = -1 - np.arange(vertices)  # cuGraph knows only the vertices that have an edge
        if len(source):
            found = cugraph.connected_components(self._graph(source, target))
            labels[found["vertex"].to_numpy()] = found["labels"].to_numpy()
        return labels

    def distances(self, vertices: int, source: np.ndarray, target: np.ndarray, root: int) -> np.ndarray:
        import cugraph

        found, distances = cugraph.bfs(self._graph(source, target), root), np.full(vertices, -1)
        distances[found["vertex"].to_numpy()] = found["distance"].to_numpy()
        return distances

    @staticmethod
    def _graph(source: np.ndarray, target: np.ndarray) -> Any:
        import cudf
        import cugraph

        graph = cugraph.Graph(directed=False)
        graph.from_cudf_edgelist(cudf.DataFrame({"a": source, "b": target}), source="a", destination="b")
        return graph


def library_for(graph: SignedGraph) -> Library:
    return CuGraph() if graph.device == GPU and importlib.util.find_spec("cugraph") else SciPy()


def check_components(graph: SignedGraph) -> dict[str, Any]:
    library = library_for(graph)
    labels = library.components(graph.node_count, to_host(graph.edges.source), to_host(graph.edges.target))
    expect("the components", smallest_member(to_host(graph.component)), smallest_member(labels))
    return {"library": library.name}


def covered(graph: SignedGraph, components: str) -> tuple[np.ndarray, np.ndarray, Edges]:
    """Masks of the vertices and the edges that the option `components` takes, and those edges."""
    vertices = (to_host(graph.component) == 0) | (components == "all")
    edges = vertices[to_host(graph.edges.source)]
    return vertices, edges, Edges(*(to_host(each)[edges] for each in graph.edges))


def column(findings: Findings, table: str, name: str, rows: np.ndarray | None = None) -> np.ndarray:
    """Numbers or flags, with `NO_VALUE` for null. They must be null exactly outside the mask `rows`."""
    values = filled(findings.tables[table][name].to_arrow())
    if rows is not None:
        expect(f"the rows that have {name}", values != NO_VALUE, rows)
    return values


def vertices_of(graph: SignedGraph, ids: pa.Array, parts: np.ndarray | None) -> np.ndarray:
    """The vertex that each id names in its part, or `NO_VALUE`."""
    if graph.part is None:
        return filled(pc.index_in(ids, graph.ids)).astype(np.int64)
    sources = int(np.count_nonzero(graph.part == 0))
    first, second = (filled(pc.index_in(ids, each)) for each in (graph.ids[:sources], graph.ids[sources:]))
    return np.where(parts == 0, first, np.where(second == NO_VALUE, NO_VALUE, sources + second)).astype(
        np.int64
    )


def smallest_member(labels: np.ndarray) -> np.ndarray:
    _, first, group = np.unique(labels, return_index=True, return_inverse=True)
    return first[group]


def expect(what: str, reported: Any, found: Any = True, tolerance: float = 0.0) -> None:
    """`found` may be one value for all that is `reported`. The tolerance is relative."""
    fits = np.ndim(found) == 0 or np.shape(reported) == np.shape(found)
    if not (
        fits and (np.allclose(reported, found, tolerance, 0) if tolerance else np.all(reported == found))
    ):
        raise RunError(
            f"verification failed: the result and its check differ on {what}. No result was written."
        )
