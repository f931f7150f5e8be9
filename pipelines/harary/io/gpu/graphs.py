"""Reads cuGraph graphs."""

from typing import Any

import cudf

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from .frames import read_frame


def read_cugraph(name: str, graph: Any, options: ReadOptions) -> EdgeList:
    if getattr(graph, "edgelist", None) is None and getattr(graph, "adjlist", None) is None:
        raise InputError(name, "has no edges")
    if graph.is_multi_gpu():
        raise InputError(name, "is spread over several GPUs; build it from a cuDF frame on one")
    frame = _edge_frame(name, graph)
    listed = read_frame(
        name, frame, options.model_copy(update={"columns": ",".join(frame.columns), "format": None})
    )
    listed.detected["directed"] = graph.is_directed()
    if not options.bipartite:
        listed.vertices = graph.nodes().to_arrow()
    return listed


def _edge_frame(name: str, graph: Any) -> cudf.DataFrame:
    """The rows that the graph was made from. Its own edges may be averages of the two directions."""
    if getattr(graph, "input_df", None) is None:
        frame, labels = graph.decompress_to_edgelist(), ["src", "dst", "weight"]
    else:
        frame, labels = graph.input_df, [*graph.vertex_columns, graph.weight_column]
    if len(labels) != 3:
        raise InputError(name, "its vertices have ids of several columns; join them into one")
    roles = zip(("source", "target", "weight"), labels, strict=True)
    return cudf.DataFrame(
        {role: frame[label].reset_index(drop=True) for role, label in roles if label in frame}
    )
