"""Reads the graphs of NetworkX and igraph."""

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
    position, edges = {node: index for index, node in enumerate(graph)}, list(graph.edges(data=True))
    return _read_network(
        name,
        vertex_ids(name, list(graph)),
        [(position[u], position[v]) for u, v, _ in edges],
        _attributes_of(edges),
        ("bipartite", [part for _, part in graph.nodes(data="bipartite")]),
        graph.is_directed(),
        options,
    )


def read_edge_data(name: str, edges: Any, options: ReadOptions) -> EdgeList:
    """Rows that end with a dict of attributes, as NetworkX's `edges(data=True)` gives them."""
    position = {
        node: index for index, node in enumerate(dict.fromkeys(end for edge in edges for end in edge[:2]))
    }
    ids = vertex_ids(name, list(position))
    source, target = (ids.take(arrow(np.array([position[edge[end]] for edge in edges]))) for end in (0, 1))
    return _read_edges(name, source, target, _attributes_of(edges), options)


def _attributes_of(edges: Any) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for *_, data in edges for key in data if isinstance(key, str))
    return {key: [data.get(key) for *_, data in edges] for key in keys}


def read_igraph(name: str, graph: Any, options: ReadOptions) -> EdgeList:
    """Vertices are known by their names if they have any, or else by their indices."""
    own = {key: graph.vs[key] for key in ("name", "type") if key in graph.vs.attributes()}
    return _read_network(
        name,
        vertex_ids(name, own.get("name", range(graph.vcount()))),
        graph.get_edgelist(),
        {key: graph.es[key] for key in graph.es.attributes()},
        ("type", own.get("type", [0] * graph.vcount())),
        graph.is_directed(),
        options,
    )


def _read_network(
    name: str,
    ids: Ids,
    pairs: list[tuple[int, int]],
    attributes: dict[str, list[Any]],
    parts: tuple[str, list[Any]],
    is_directed: bool,
    options: ReadOptions,
) -> EdgeList:
    """`parts` is the name and the values of the vertices' attribute that is 1 for a target."""
    ends, vertices, target_vertices = np.array(pairs, np.int64).reshape(-1, 2), ids, None
    if options.bipartite:
        is_target = np.array([part == 1 for part in parts[1]], bool)
        if (is_target[ends[:, 0]] == is_target[ends[:, 1]]).any():
            raise InputError(name, f"for bipartite=True, each edge must have one end whose {parts[0]!r} is 1")
        ends = np.where(is_target[ends[:, :1]], ends[:, ::-1], ends)
        vertices, target_vertices = ids.filter(arrow(~is_target)), ids.filter(arrow(is_target))
    source, target = (ids.take(arrow(end)) for end in ends.T)
    listed = _read_edges(name, source, target, attributes, options)
    listed.detected["directed"] = is_directed
    return replace(listed, vertices=vertices, target_vertices=target_vertices)


def _read_edges(
    name: str, source: Ids, target: Ids, attributes: dict[str, list[Any]], options: ReadOptions
) -> EdgeList:
    sample = {key: [str(each) for each in values[:SAMPLE_ROWS]] for key, values in attributes.items()}
    sign, warnings = choose_attribute(name, sample, options)
    used, columns = ([], Columns(0, 1, None)) if sign is None else ([sign], Columns(0, 1, 2))
    if sign == "sign" and "weight" in attributes and not options.columns:
        used, columns, warnings = ["sign", "weight"], Columns(0, 1, 2, unused_weight=3), []
    arrays = [source, target, *(arrow_column(attributes[key]) for key in used)]
    listed = read_columns(name, ["source", "target", *used], arrays.__getitem__, columns, options)
    return replace(listed, warnings=listed.warnings + warnings)
