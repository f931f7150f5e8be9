"""Stages 2 and 3 of balancing for many small components at once, each with its own majority."""

from typing import NamedTuple

from ...graph.union import DisjointUnion
from ...runtime.device import Array


class States(NamedTuple):
    """What a batch's balanced states add up to."""

    frustration: Array  # int32 of shape (trees, components): the signs that the state flips
    majority_size: Array  # likewise: the vertices on its majority side
    majority: (
        Array  # int64 per vertex: the states in which it is in the majority. A tie counts for neither side
    )
    negative: Array  # int64 per edge: the states in which it is negative


def balance_in_bulk(graph: DisjointUnion, side: Array, trees: int, larger_side: bool) -> States:
    """The states of the rows `side`. The majority is the `larger_side`, or else as in `components`."""
    xp, shape = graph.device.xp, (trees, graph.components)
    counts = xp.zeros(graph.vertices, xp.int64), xp.zeros(len(graph.source), xp.int64)
    states = States(xp.empty(shape, xp.int32), xp.empty(shape, xp.int32), *counts)
    graph.device.twin(__name__).balance_in_bulk(graph, side, larger_side, states)
    return states


def bulk_bytes_per_tree(graph: DisjointUnion) -> int:
    """The device memory that each tree of `balance_in_bulk` needs, with room for its rows of the table."""
    return 9 * graph.vertices + 32 * graph.components
