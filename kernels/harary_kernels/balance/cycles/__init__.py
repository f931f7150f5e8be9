"""Stage 2 of balancing: the signs of the balanced state that each tree gives.

Balancing a tree's fundamental cycles makes an edge negative exactly when its ends differ in side, so no cycle
is walked.
"""

from ...graph.signed import SignedCsr
from ...runtime.device import Array


def balance_cycles(graph: SignedCsr, side: Array, trees: int, negative_counts: Array) -> Array:
    """For each tree, as int32, the signs that its state flips.

    Adds to the int32 `negative_counts` the states in which each edge is negative.
    """
    return graph.device.twin(__name__).balance_cycles(graph, side, trees, negative_counts)
