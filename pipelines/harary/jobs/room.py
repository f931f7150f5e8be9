"""Makes room for the analyses of a large graph, by setting aside the columns that they seldom need."""

from dataclasses import replace

from harary_kernels.runtime.device import CPU, GPU, to_host

from ..core.graph import Rows, SignedGraph

CROWDED_SHARE = 0.2  # of the GPU's free memory, that a graph's edges may take and stay there whole
NO_ROWS = Rows(None, None, None, None)


def with_room(graph: SignedGraph, needs_rows: bool) -> SignedGraph:
    """`graph` without its rows unless they are needed. On a crowded GPU, cold columns go to the host."""
    graph, edges = graph if needs_rows else replace(graph, rows=NO_ROWS), graph.edges
    if graph.device != GPU or sum(each.nbytes for each in edges) < CROWDED_SHARE * GPU.free_bytes():
        return graph
    cold = {name: getattr(edges, name) for name in ("weight", "rows", "conflict")}
    moved = sum(each.nbytes for each in [*cold.values(), *(graph.rows if needs_rows else ())])
    if moved > 0.8 * CPU.free_bytes():
        return graph
    rows = Rows._make(map(to_host, graph.rows)) if needs_rows else NO_ROWS
    return replace(
        graph, rows=rows, edges=edges._replace(**{name: to_host(each) for name, each in cold.items()})
    )
