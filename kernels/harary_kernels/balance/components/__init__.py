"""Stage 3 of balancing: which side of each balanced state is the majority.

graphB+ takes the side that holds the largest component of same-side edges, and of two equally large
components the one whose smallest vertex is larger. Each side is flooded from its biggest hub, which decides
most trees: see `flood.cu`. A side with none of the graph's few `hubs` is nearly always too small to matter,
and is not flooded. Union-find decides the rest.
"""

import numpy as np

from ...graph.signed import SignedCsr
from ...runtime.bitsets import pack_row
from ...runtime.device import Array, device_of

UNDECIDED = -1


def side_sizes(side: Array, trees: int) -> Array:
    """For each tree, as int32, the vertices on side 1."""
    return device_of(side).twin(__name__).side_sizes(side, trees)


def largest_component_sides(graph: SignedCsr, side: Array, sizes: Array) -> np.ndarray:
    """For each tree, on the host, whether its largest component is on side 1, given `side_sizes`."""
    twin = graph.device.twin(__name__)
    winner = twin.flood_sides(graph, side, sizes, graph.hubs)
    undecided = np.flatnonzero(winner == UNDECIDED).astype(np.int32)
    if len(undecided):
        winner[undecided] = twin.decide_sides(graph, side, undecided)
    return winner == 1


def count_majorities(side: Array, winner: np.ndarray, counted: np.ndarray, majority_counts: Array) -> None:
    """Add to the int32 `majority_counts` the `counted` trees in which each vertex is on the `winner` side."""
    device = device_of(side)
    rows = device.put(np.stack([pack_row(winner), pack_row(counted)]))
    device.twin(__name__).count_majorities(side, rows[0], rows[1], majority_counts)
