"""The table with a row for each tree and component, and the frustration that it sums up to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from harary_kernels.runtime.arrays import gather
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
    columns: dict[str, Any] = {"tree": trees, "component": components} | rows
    roots = to_host(gather(graph_vertex, graph.device.put(rows["root"], np.int32)))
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
