"""What cleaning made of each row, so that results can be joined back to the rows as read."""

import numpy as np

from harary_kernels.graph.cleaning import sort_out
from harary_kernels.graph.pairs import first_rows
from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.device import to_host

from ..core.arrays import text_array
from ..core.columns import Column, Columns, described
from ..core.graph import GRAPH_COLUMNS, Rows, SignedGraph, positions_as_read
from ..core.many import ManyGraphs
from .cleaning import Repeats, first_of_pairs, winning_rows

FATES = ("edge", "repeated", "loop", "dropped_zero", "dropped_pair", "bad_row")
NO_EDGE = -1


def row_map(graphs: ManyGraphs) -> tuple[Columns, np.ndarray]:
    """The table `rows`, and where each graph's rows start. Bad rows are listed unless the log was split."""
    graph, (edge, fate) = graphs.union, trace_rows(graphs.union)
    if graphs.positions is not None:
        first_edge = np.repeat(graphs.edge_starts[:-1], np.diff(graphs.row_starts))
        return row_columns(graph, graphs.positions, edge, fate, first_edge), graphs.row_starts
    skipped = graph.origin.skipped
    row, valid = np.arange(len(edge) + len(skipped)), positions_as_read(np.arange(len(edge)), skipped)
    edges, fates = np.full(len(row), NO_EDGE), np.full(len(row), FATES.index("bad_row"))
    edges[valid], fates[valid] = edge, fate
    return row_columns(graph, row, edges, fates), np.array([0, len(row)])


def trace_rows(graph: SignedGraph) -> tuple[np.ndarray, np.ndarray]:
    """For each valid row, its edge or `NO_EDGE`, and its index in `FATES`."""
    device, edges = graph.device, graph.edges
    rows = Rows._make(map(device.put, graph.rows))
    first = first_of_pairs(graph.node_count, rows, graph.options)
    leads, repeats, _ = sort_out(*rows, first)
    leading, repeated = select(leads), select(repeats).indices()
    merging = Repeats(repeated, leading.ranks(gather(first, repeated)))
    winner = to_host(winning_rows(rows, leading.indices(), merging, graph.options, graph.time))

    ends = (
        device.xp.concatenate(each) for each in ((edges.source, rows.source), (edges.target, rows.target))
    )
    edge = to_host(first_rows(graph.node_count, *ends))[graph.edge_count :].astype(np.int64)
    source, target, weight, sign = map(to_host, rows)
    fate = np.full(len(edge), FATES.index("repeated"), np.int8)
    fate[winner] = FATES.index("edge")
    for name, found in (
        ("dropped_pair", edge >= graph.edge_count),
        ("loop", source == target),
        ("dropped_zero", (sign == 0) & (weight == 0) & (graph.options.zeros == "drop")),
    ):
        fate[found], edge[found] = FATES.index(name), NO_EDGE
    return edge, fate


def row_columns(
    graph: SignedGraph, row: np.ndarray, edge: np.ndarray, fate: np.ndarray, first_edge: np.ndarray | int = 0
) -> Columns:
    """`first_edge` is where the edges of each row's own graph start, if `graph` holds several."""
    valid = edge != NO_EDGE
    columns = {
        "row": Column(row),
        "edge": Column(edge - first_edge, valid=valid),
        "fate": Column(fate, ids=text_array(FATES).cast("string")),
    }
    for name in ("source", "target"):
        ends = np.append(to_host(getattr(graph.edges, name)), np.int32(0))  # which NO_EDGE takes
        columns[name] = Column(ends[edge], valid=valid, ids=graph.ids)
    return described(columns, GRAPH_COLUMNS["rows"])
