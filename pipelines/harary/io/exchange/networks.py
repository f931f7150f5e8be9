"""Reads NetworkX graphs."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import arrow
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..columns import Columns, choose_attribute
from ..edge_list import EdgeList, Ids
from ..tabular import read_columns
from .python_values import arrow_column, vertex_ids


def read_networkx(name: str, graph: Any, options: ReadOptions) -> EdgeList:
    ids, position = vertex_ids(name, list(graph)), {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    ends = np.array([(position[u], position[v]) for u, v, _ in edges], np.int64).reshape(-1, 2)
    vertices, target_vertices = ids, None
    if options.bipartite:
        is_target = np.array([part == 1 for _, part in graph.nodes(data="bipartite")], bool)
        if (is_target[ends[:, 0]] == is_target[ends[:, 1]]).any():
            raise InputError(name, "for bipartite=True, each edge must have one end whose 'bipartite' is 1")
        ends = np.where(is_target[ends[:, :1]], ends[:, ::-1], ends)
        vertices, target_vertices = ids.filter(arrow(~is_target)), ids.filter(arrow(is_target))
    source, target = (ids.take(arrow(end)) for end in ends.T)
    listed = _read_edges(name, source, target, [data for *_, data in edges], options)
    listed.detected["directed"] = graph.is_directed()
    return replace(listed, vertices=vertices, target_vertices=target_vertices)


def _read_edges(
    name: str, source: Ids, target: Ids, attributes: list[dict[Any, Any]], options: ReadOptions
) -> EdgeList:
    keys = [key for key in dict.fromkeys(key for each in attributes for key in each) if isinstance(key, str)]
    sign, warnings = choose_attribute(name, keys, options)
    used, columns = ([], Columns(0, 1, None)) if sign is None else ([sign], Columns(0, 1, 2))
    if sign == "sign" and "weight" in keys and not options.columns:
        used, columns, warnings = ["sign", "weight"], Columns(0, 1, 2, unused_weight=3), []
    arrays = [source, target, *(arrow_column([each.get(key) for each in attributes]) for key in used)]
    listed = read_columns(name, ["source", "target", *used], arrays.__getitem__, columns, options)
    return replace(listed, warnings=listed.warnings + warnings)
