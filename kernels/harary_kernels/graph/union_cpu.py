"""How the Numba twins take the components of a `DisjointUnion`: one at a time, and some on each thread."""

from collections.abc import Callable

import numpy as np

from ..runtime.jit import in_threads, serial
from ..runtime.threads import thread_count
from .csr import Csr
from .union import DisjointUnion

# Shares with equally many arcs are not equal work, so each thread takes several.
_SHARES_PER_THREAD = 8


def in_shares(graph: DisjointUnion, work_on: Callable[[int, int], None], words: int) -> None:
    """Call `work_on(begin, end)` for ranges that cover the components."""
    shares, arcs = _SHARES_PER_THREAD * thread_count(), graph.offsets[graph.starts]
    bounds = np.unique(np.searchsorted(arcs, np.arange(shares + 1) * arcs[-1] // shares)).tolist()
    work = graph.vertices * words // shares
    in_threads(lambda share: work_on(bounds[share], bounds[share + 1]), range(len(bounds) - 1), work)


@serial
def component_csr(graph: DisjointUnion, component: int) -> Csr:
    """One component in its own numbering of the vertices. Its edges keep their numbers."""
    first, stop = graph.starts[component], graph.starts[component + 1]
    begin, end = graph.offsets[first], graph.offsets[stop]
    offsets, heads = np.empty(stop - first + 1, np.int64), np.empty(end - begin, np.int32)
    for vertex in range(len(offsets)):
        offsets[vertex] = graph.offsets[first + vertex] - begin
    for arc in range(len(heads)):
        heads[arc] = graph.heads[begin + arc] - first
    return Csr(len(offsets) - 1, offsets, heads, graph.edges[begin:end])
