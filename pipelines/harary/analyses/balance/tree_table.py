"""The table with a row for each tree and component, and the frustration that it sums up to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from harary_kernels.runtime.arrays import gather, positions_in
from harary_kernels.runtime.device import Array, to_host

from ...core.columns import Column
from ...core.graph import SignedGraph
from ...execution.tally import Columns
from . import spec


class Block(NamedTuple):
    """Consecutive trees that the same components have, and their rows of the table."""

    trees: range
    components: np.ndarray
    rows: slice


def tree_table(graph: SignedGraph, graph_vertex: Array, rows: Columns, totals: np.ndarray) -> dict[str, Any]:
    """`graph_vertex` translates the roots of `rows`, and `totals` has each component's number of trees."""
    trees, components = np.empty(len(rows["root"]), np.int64), np.empty(len(rows["root"]), np.int32)
    for block in _blocks(totals):
        trees[block.rows].reshape(len(block.trees), -1)[:] = np.arange(block.trees.start, block.trees.stop)[
            :, None
        ]
        components[block.rows].reshape(len(block.trees), -1)[:] = block.components
    return _with_roots(graph, graph_vertex, {"tree": trees, "component": components} | rows)


def trees_of_many(
    union: SignedGraph, graph_vertex: Array, rows: Columns, starts: np.ndarray, trees: int
) -> dict[str, Any]:
    """The tables of several graphs in turn. `starts` has where the components of each start in `rows`."""
    device, counts, width = union.device, np.diff(starts), int(starts[-1])
    xp, owner = device.xp, np.repeat(np.arange(len(counts)), counts)
    component, tree = device.put(np.arange(width) - starts[owner], np.int32), xp.arange(trees, dtype=np.int32)
    places = tree[:, None] * device.put(counts[owner], np.int32) + device.put(starts[owner] * trees, np.int32)
    order = positions_in((places + component).ravel(), trees * width)
    columns = {name: gather(device.put(column, np.int32), order) for name, column in rows.items()}
    numbers = {"tree": (order // width).astype(np.int64), "component": gather(component, order % width)}
    return _with_roots(union, graph_vertex, numbers | columns)


def _with_roots(graph: SignedGraph, graph_vertex: Array, columns: dict[str, Any]) -> dict[str, Any]:
    roots = to_host(gather(graph_vertex, graph.device.put(columns["root"], np.int32)))
    columns["root"] = Column(roots, ids=graph.ids)
    if graph.part is not None:
        columns["root_part"] = graph.part[roots]
    return {name: columns[name] for name in spec.columns["trees"] if name in columns}


def least_and_mean_frustration(rows: Columns, totals: np.ndarray) -> tuple[int, float]:
    """Over the trees of each component, then summed over the components."""
    least, flips = np.full(len(totals), np.iinfo(np.int64).max), np.zeros(len(totals), np.int64)
    for block in _blocks(totals):
        grid = rows["frustration"][block.rows].reshape(len(block.trees), -1)
        least[block.components] = np.minimum(least[block.components], grid.min(axis=0))
        flips[block.components] += grid.sum(axis=0, dtype=np.int64)
    return int(least.sum()), float((flips / totals).sum())


def _blocks(totals: np.ndarray) -> Iterator[Block]:
    first_tree = first_row = 0
    for total in sorted(set(totals.tolist())):
        components = np.flatnonzero(totals >= total)
        rows = (total - first_tree) * len(components)
        yield Block(range(first_tree, total), components, slice(first_row, first_row + rows))
        first_tree, first_row = total, first_row + rows
