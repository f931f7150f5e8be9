"""`--verify`: recomputes components and some trees with a library that shares no code with the kernels."""

import importlib.util
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from harary_kernels.runtime.device import GPU, to_host

from ...core.errors import RunError
from ...core.graph import SignedGraph
from ...core.messages import note
from ...core.result import Result
from ..scope import Scope
from . import compute as balance

SAMPLED_TREES = 5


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


def verify(graph: SignedGraph, results: Mapping[str, Result], analyses: Mapping[str, Any]) -> dict[str, Any]:
    """For each result, what was checked. Raises `RunError` at the first difference."""
    library: Library = CuGraph() if graph.device == GPU and importlib.util.find_spec("cugraph") else SciPy()
    labels = library.components(graph.node_count, to_host(graph.edges.source), to_host(graph.edges.target))
    _expect(library, "the components", _smallest_member(to_host(graph.component)), _smallest_member(labels))
    checked: dict[str, Any] = {name: {"library": library.name} for name in results}
    if "balance" in results:
        checked["balance"]["trees"] = _verify_trees(library, results["balance"], analyses["balance"])
    note(f"Verified with {library.name}: the components{' and a sample of trees' * ('balance' in results)}")
    return checked


def _verify_trees(library: Library, result: Result, options: Any) -> list[int]:
    """Check some trees of the largest component, from the first to the last, and return their numbers."""
    problem, _ = balance.build_problem(
        Scope.of(result.graph, "largest"), options.model_copy(update={"components": "largest"})
    )
    engine, (source, target) = problem.start(), (to_host(problem.source), to_host(problem.target))
    table = result.trees.filter(result.trees["component"].to_numpy() == 0)
    sampled = np.unique(np.linspace(0, len(table) - 1, SAMPLED_TREES).astype(int)).tolist()
    for tree in sampled:
        tally, reported = engine.run(range(tree, tree + 1)), table.slice(tree, 1).to_pylist()[0]
        root, held = int(tally.sample_columns()["root"][0]), to_host(tally.counts["in_tree"]) == 1
        pieces = len(np.unique(library.components(problem.vertices, source[held], target[held])))
        _expect(
            library, f"the edges and pieces of tree {tree}", (problem.vertices - 1, 1), (held.sum(), pieces)
        )

        depths = library.distances(problem.vertices, source[held], target[held], root)
        _expect(library, f"the depth of tree {tree}", reported["depth"], depths.max())
        if options.sampler.endswith("bfs"):
            _expect(
                library,
                f"the levels of tree {tree}",
                depths,
                library.distances(len(depths), source, target, root),
            )

        negative = to_host(problem.negative)
        side = _sides(library, problem.vertices, source[held], target[held], negative[held], root)
        cut = side[source] != side[target]
        _expect(library, f"the signs of state {tree}", to_host(tally.counts["negative"]), cut)
        _expect(library, f"the frustration of tree {tree}", reported["frustration"], (cut != negative).sum())

        groups = (
            side
            if options.majority == "larger-side"
            else library.components(len(side), source[~cut], target[~cut])
        )
        sizes = np.bincount(_smallest_member(groups), minlength=len(side))
        majority = side == side[len(side) - 1 - sizes[::-1].argmax()]
        _expect(library, f"the majority size of tree {tree}", reported["majority_size"], majority.sum())
        tied = options.majority == "larger-side" and 2 * majority.sum() == len(side)
        _expect(
            library, f"the majority of tree {tree}", to_host(tally.counts["majority"]), majority & (not tied)
        )
    return sampled


def _sides(
    library: Library, vertices: int, source: np.ndarray, target: np.ndarray, negative: np.ndarray, root: int
) -> np.ndarray:
    """Sides from two copies of a tree in which negative edges cross over: odd paths end in the other copy."""
    across = (vertices * negative).astype(np.int32)
    ends = np.r_[source, source + vertices], np.r_[target + across, target + vertices - across]
    labels = library.components(2 * vertices, *ends)
    return labels[:vertices] != labels[root]


def _smallest_member(labels: np.ndarray) -> np.ndarray:
    _, first, group = np.unique(labels, return_index=True, return_inverse=True)
    return first[group]


def _expect(library: Library, what: str, ours: Any, theirs: Any) -> None:
    if not np.array_equal(ours, theirs):
        raise RunError(
            f"verification failed: Harary and {library.name} differ on {what}. No result was written."
        )
