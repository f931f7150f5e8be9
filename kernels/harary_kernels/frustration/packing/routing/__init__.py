"""A first packing, found greedily: each seed edge is closed into a cycle by a short path of residual edges.

Paths come from a breadth-first search from both ends, over some usable edges. If those are the edges that a
state satisfies and the seeds are those that it frustrates, every such cycle is negative, and its amount adds
to the bound as much as it takes from a seed (compare Lange, Karrenbauer and Andres, ICML 2018).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....graph.csr import Csr
from ....runtime.arrays import gather, select
from ....runtime.device import Array, to_host
from ..arcs import usable_arcs
from ..cycles import Cycles
from ..searches import GAVE_UP, batch_size, in_batches

MAX_LENGTH = 64  # edges of a cycle; longer ones are left to the search by prices
STRIDE = 128  # arcs that a wave scans before the other may take over


class Residual(NamedTuple):
    """`Arcs` of usable edges with a residual. Those of `v` run from `spans[v, 0]` to before `spans[v, 1]`."""

    spans: Array  # int64 (vertices, 2)
    heads: Array
    edges: Array
    arcs: Array
    ends: Array


class Routed(NamedTuple):
    cycles: Cycles
    again: np.ndarray  # the seeds that had a path, and still have capacity left
    far: np.ndarray  # those whose search gave up
    work: int


class Router:
    """Packs cycles for up to `size` seeds at a time, and lowers `residual`. No seed may be `usable`."""

    def __init__(self, csr: Csr, usable: Array, residual: Array, size: int) -> None:
        self._device, self._residual, self._size = csr.device, residual, size
        offsets, *arcs = usable_arcs(csr, usable & (residual > 0))
        self._graph = Residual(csr.device.xp.stack([offsets[:-1], offsets[1:]], axis=1), *arcs)

    def route(self, seeds: np.ndarray, reach: int) -> Iterator[Routed]:
        """One cycle for each seed, a batch at a time. A search gives up after about `reach` arcs."""
        device, residual, twin = self._device, self._residual, self._device.twin(__name__)
        size = batch_size(min(self._size, len(seeds)), reach)
        search = twin.path_finder(self._graph, size, reach)
        for own, sizes, work, cycles in in_batches(search, device, seeds, reach, (size, MAX_LENGTH)):
            cycles.fill(residual)
            cycles = cycles.where(cycles.amounts > 0)
            twin.remove(self._graph, select(gather(residual, cycles.edges) == 0).take(cycles.edges))
            has_residual = to_host(gather(residual, device.put(own))) > 0
            yield Routed(cycles, own[(sizes > 0) & has_residual], own[sizes == GAVE_UP], work)
