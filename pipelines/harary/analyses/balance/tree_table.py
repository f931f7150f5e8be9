"""The table with a row for each tree and component, and the frustration that it sums up to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Array, to_host

from ...core.graph import SignedGraph
from ...core.tables import arrow, described
from ...execution.tally import Columns


class Block(NamedTuple):
    """Consecutive trees that the same components have, and their rows of the table."""

    trees: range
    components: np.ndarray
    rows: slice


def tree_table(graph: SignedGraph, graph_vertex: Array, rows: Columns, totals: np.ndarray) -> pa.Table:
    """`graph_vertex` translates the roots of `rows`, and `totals` has each component's number of trees."""
    trees, components = np.empty(len(rows["root"]), np.int64), np.empty(len(rows["root"]), np.int32)
    for block in _blocks(totals):
        trees[block.rows].reshape(len(block.trees), -1)[:] = np.arange(block.trees.start, block.trees.stop)[
            :, None
        ]
        components[block.rows].reshape(len(block.trees), -1)[:] = block.components
    parts = {}
    if graph.part is not None:
        part = graph.part[to_host(graph_vertex)][rows["root"]]
        parts["root_part"] = (part, "0 if the root is a source id, 1 if it is a target id")
    return described(
        tree=(trees, "The tree's number"),
        component=(components, "The component that it spans"),
        root=(graph.ids_of(graph_vertex).take(arrow(rows["root"])), "The vertex that it grew from"),
        depth=(rows["depth"], "The most edges on a path from its root"),
        frustration=(rows["frustration"], "Signs that its balanced state flips"),
        majority_size=(rows["majority_size"], "Vertices on the majority side of that state"),
        **parts,
    )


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
