"""Reads the graphs of NetworkX and igraph."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import arrow
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import Columns, EdgeList, Ids
from ..table.columns import choose_attribute
from ..table.typed import SAMPLE_ROWS, read_columns
from .python_values import arrow_column, vertex_ids


def read_networkx(name: str, graph: Any, options: ReadOptions) -> EdgeList:
    ids, ends, attributes = _numbered(name, graph, list(graph.edges(data=True)))
    parts = "bipartite", [part for _, part in graph.nodes(data="bipartite")]
    return _read_network(name, graph, ids, ends, attributes, parts, options)


def read_edge_data(name: str, edges: Any, options: ReadOptions) -> EdgeList:
    """Rows that end with a dict of attributes, as NetworkX's `edges(data=True)` gives them."""
    nodes = dict.fromkeys(end for edge in edges for end in edge[:2])
    return _read_edges(name, *_numbered(name, nodes, edges), options)


def read_igraph(name: str, graph: Any, options: ReadOptions) -> EdgeList:
    """Vertices are known by their names if they have any, or else by their indices."""
    own = {key: graph.vs[key] for key in ("name", "type") if key in graph.vs.attributes()}
    ids = vertex_ids(name, own.get("name", range(graph.vcount())))
    ends = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2)
    attributes = {key: graph.es[key] for key in graph.es.attributes()}
    parts = "type", own.get("type", [0] * graph.vcount())
    return _read_network(name, graph, ids, ends, attributes, parts, options)


def _numbered(name: str, nodes: Iterable[Any], edges: Any) -> tuple[Ids, np.ndarray, dict[str, list[Any]]]:
    """The ids of `nodes`, the positions of the ends of `edges` among them, and each attribute's values."""
    position = {node: index for index, node in enumerate(nodes)}
    ends = np.array([(position[u], position[v]) for u, v, *_ in edges], np.int64).reshape(-1, 2)
    keys = dict.fromkeys(key for *_, data in edges for key in data if isinstance(key, str))
    return (
        vertex_ids(name, list(position)),
        ends,
        {key: [data.get(key) for *_, data in edges] for key in keys},
    )


def _read_network(
    name: str,
    graph: Any,
    ids: Ids,
    ends: np.ndarray,
    attributes: dict[str, list[Any]],
    parts: tuple[str, list[Any]],
    options: ReadOptions,
) -> EdgeList:
    """`parts` is the name and the values of the vertices' attribute that is 1 for a target."""
    vertices, target_vertices = ids, None
    if options.bipartite:
        is_target = np.array([part == 1 for part in parts[1]], bool)
        if (is_target[ends[:, 0]] == is_target[ends[:, 1]]).any():
            raise InputError(name, f"for bipartite=True, each edge must have one end whose {parts[0]!r} is 1")
        ends = np.where(is_target[ends[:, :1]], ends[:, ::-1], ends)
        vertices, target_vertices = ids.filter(arrow(~is_target)), ids.filter(arrow(is_target))
    listed = _read_edges(name, ids, ends, attributes, options)
    listed.detected["directed"] = graph.is_directed()
    return replace(listed, vertices=vertices, target_vertices=target_vertices)


def _read_edges(
    name: str, ids: Ids, ends: np.ndarray, attributes: dict[str, list[Any]], options: ReadOptions
) -> EdgeList:
    sample = {key: [str(each) for each in values[:SAMPLE_ROWS]] for key, values in attributes.items()}
    sign, warnings = choose_attribute(name, sample, options)
    used, columns = ([], Columns(0, 1, None)) if sign is None else ([sign], Columns(0, 1, 2))
    if sign == "sign" and "weight" in attributes and not options.columns:
        used, columns, warnings = ["sign", "weight"], Columns(0, 1, 2, unused_weight=3), []
    arrays = [*(ids.take(arrow(end)) for end in ends.T), *(arrow_column(attributes[key]) for key in used)]
    listed = read_columns(name, ["source", "target", *used], arrays.__getitem__, columns, options)
    return replace(listed, warnings=listed.warnings + warnings)
