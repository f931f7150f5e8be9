"""A greedy vertex cover, on the host. Without it, a graph has none of the edges that it covers."""

import numpy as np

from ...graph.csr import Csr
from ...graph.layout import starts_of
from ...runtime.device import to_host
from ...runtime.jit import in_place


def greedy_cover(csr: Csr) -> np.ndarray:
    """Return a mask that took, in turn, the vertex with the most uncovered edges: the first of equals.

    No vertex gains edges, so all that have the most can be taken in one pass. A vertex is listed for each
    number of edges up to its degree, which makes the lists as long as the arcs.
    """
    offsets, heads = to_host(csr.offsets), to_host(csr.heads)
    left = np.diff(offsets).astype(np.int32)
    ends = starts_of(np.cumsum(np.bincount(left)[:0:-1])[::-1])
    covered = np.zeros(csr.vertices, bool)
    _cover(offsets, heads, left, ends, np.empty_like(heads), covered)
    return covered


@in_place
def _cover(
    offsets: np.ndarray,
    heads: np.ndarray,
    left: np.ndarray,
    ends: np.ndarray,
    lists: np.ndarray,
    covered: np.ndarray,
) -> None:
    for vertex in range(len(left)):
        for edges in range(left[vertex]):
            lists[ends[edges]] = vertex
            ends[edges] += 1
    for edges in range(len(ends) - 2, -1, -1):
        for vertex in lists[ends[edges - 1] if edges else 0 : ends[edges]]:
            if left[vertex] == edges + 1:
                covered[vertex], left[vertex] = True, 0
                for arc in range(offsets[vertex], offsets[vertex + 1]):
                    left[heads[arc]] -= 1
