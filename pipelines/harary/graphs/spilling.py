"""Moves the columns that analyses seldom need off a GPU that a large graph crowds."""

from dataclasses import replace

from harary_kernels.runtime.device import CPU, GPU, to_host

from ..core.graph import Rows, SignedGraph

CROWDED_SHARE = 0.2  # of the GPU's free memory, that a graph's edges may take and stay there whole


def spill_cold_columns(graph: SignedGraph) -> SignedGraph:
    """`graph`, with its rows, weights and counts on the host if it crowds the GPU and the host has room."""
    edges = graph.edges
    if graph.device != GPU or sum(each.nbytes for each in edges) < CROWDED_SHARE * GPU.free_bytes():
        return graph
    cold = {name: getattr(edges, name) for name in ("weight", "rows", "conflict")}
    if (
        sum(each.nbytes for each in [*cold.values(), *graph.rows] if each is not None)
        > 0.8 * CPU.free_bytes()
    ):
        return graph
    rows = Rows._make(None if each is None else to_host(each) for each in graph.rows)
    return replace(
        graph, rows=rows, edges=edges._replace(**{name: to_host(each) for name, each in cold.items()})
    )
