"""For a CPU's walk along a queue of vertices: asks early for what their neighbours will need."""

import numpy as np

from ...runtime.jit import in_place, prefetch

CACHED_VERTICES = 2**18  # in a smaller graph a neighbour's word is in the cache already
_STEP = 4
AHEAD = 3 * _STEP  # entries that the queue must hold past the present one


@in_place
def look_ahead(
    offsets: np.ndarray, heads: np.ndarray, shift: int, queue: np.ndarray, at: int, *words: np.ndarray
) -> None:
    """Prefetch, for ever nearer vertices: the offset, the arcs, and the `words` at `head >> shift`."""
    prefetch(offsets, queue[at + AHEAD])
    prefetch(heads, offsets[queue[at + 2 * _STEP]])
    for arc in range(offsets[queue[at + _STEP]], offsets[queue[at + _STEP] + 1]):
        for each in words:
            prefetch(each, heads[arc] >> shift)
