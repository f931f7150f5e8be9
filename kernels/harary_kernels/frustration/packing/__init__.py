"""Fractional packings of negative cycles. The kernels run on the host, whatever the device.

Every state frustrates an edge of each negative cycle. So if cycles have amounts, and no edge carries more in
total than it costs, no state costs less than the sum of the amounts. The largest sum is a linear program over
all negative cycles. `CyclePacker` solves it by column generation: `ascent` puts prices on edges, and `search`
finds cycles that are cheap at those prices. `Router` gives it a greedy packing to start from.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ...graph.csr import Csr
from ...runtime.jit import serial
from ...runtime.threads import thread_count
from .ascent import Springs, ascend
from .cycles import Cycles
from .routing import Router
from .search import UNIT, Cover, Searches, Workspace, double_cover, search_batch

__all__ = ["UNIT", "CyclePacker", "Cycles", "Router"]

# The seeds of a batch see the same prices. Small batches crowd less, and large ones keep more threads busy.
_BATCHES = 64
_MIN_BATCH_SEEDS, _MAX_BATCH_SEEDS = 4, 1024
_MAX_BATCH_ARCS = 2**26
_ARCS_PER_THREAD = 2**16


class CyclePacker:
    """A pool of negative cycles of a simple graph. Amounts may overload edges until they have settled."""

    def __init__(
        self,
        csr: Csr,
        negative: np.ndarray,
        capacity: np.ndarray,
        stiffness: float,
        one_negative: bool = False,
    ) -> None:
        """`stiffness` is the price that an edge gains when its load grows by its whole capacity.

        With `one_negative` the seeds must be negative, and no other edge of a cycle is.
        """
        self._cover = double_cover(csr, negative, negative if one_negative else np.zeros_like(negative))
        self._capacity = capacity
        self._springs = Springs(np.zeros(len(capacity)), stiffness / capacity)
        # At first a price is in proportion to the load, which steers the first cycles apart.
        self._multipliers = np.full(len(capacity), stiffness)
        self._parts = [Cycles.empty()]

    @property
    def prices(self) -> np.ndarray:
        """For each edge, its share of being frustrated in the relaxed problem."""
        return np.maximum(self._springs.pressure, 0)

    @property
    def pool(self) -> Cycles:
        if len(self._parts) > 1:
            self._parts = [Cycles.joined(self._parts)]
        return self._parts[0]

    def start_from(self, cycles: Cycles, prices: np.ndarray) -> None:
        """Begin with a packing and a guess at the prices, before any cycles are added."""
        spare = self._capacity - cycles.loads(len(prices))
        self._springs.pressure[:] = prices - self._springs.stiffness * spare
        self._multipliers, self._parts = prices, [cycles._replace(amounts=cycles.amounts.copy())]

    def packing(self) -> Cycles:
        """The pool, with amounts that fit."""
        return self.pool.fitted(self._capacity)

    def add_cycles(self, seeds: np.ndarray, toll: int, reach: int) -> Iterator[Searches]:
        """Look for a cycle worth adding through each of the int32 edges `seeds`, and yield after each batch.

        An edge counts `toll / UNIT` more than its price, which favours cycles of few edges.
        A search gives up after `reach` arcs. Threads do not change the result.
        """
        cover, vertices = self._cover, len(self._cover.offsets) - 1
        _set_lengths(cover, self._springs.pressure, toll, np.arange(len(cover.arcs), dtype=np.int32))
        size = max(min(len(seeds) // _BATCHES, _MAX_BATCH_SEEDS, _MAX_BATCH_ARCS // reach), _MIN_BATCH_SEEDS)
        threads = min(thread_count(), size, -(-size * reach // _ARCS_PER_THREAD))
        spaces = [Workspace.make(vertices, reach) for _ in range(threads)]
        found = np.empty((size, min(reach + 1, vertices)), np.int32)
        with ThreadPoolExecutor(threads) as workers:
            for first in range(0, len(seeds), size):
                batch = Searches.make(seeds[first : first + size], reach, found)
                others = workers.map(partial(search_batch, cover, batch), spaces[1:])
                search_batch(cover, batch, spaces[0])
                list(others)
                self._parts.append(_admit(cover, batch, self._springs, toll))
                yield batch

    def settle(self, sweeps: int) -> None:
        """Make the present prices the multipliers, then give each cycle `sweeps` steps."""
        pressure, prices = self._springs.pressure, self.prices
        pressure += prices - self._multipliers
        self._multipliers = prices
        for _ in range(sweeps):
            ascend(self.pool, self._springs)

    def stiffen(self, factor: float) -> None:
        """Make overloads dearer, so that amounts come closer to fitting but move more slowly."""
        pressure = self._multipliers + factor * (self._springs.pressure - self._multipliers)
        self._springs = Springs(pressure, factor * self._springs.stiffness)

    def tidy(self) -> None:
        """Drop the cycles that have shrunk to nothing, and those found twice."""
        self._parts = [self.pool.merged()]


@serial
def _admit(cover: Cover, batch: Searches, springs: Springs, toll: int) -> Cycles:
    """The cycles that `batch` found, after a first step of ascent."""
    starts = np.zeros(len(batch.sizes) + 1, np.int64)
    edges = np.empty(batch.sizes.sum(), np.int32)
    count = 0
    for index, size in enumerate(batch.sizes):
        for step in range(size):
            edges[starts[count] + step] = batch.found[index, step]
        if size:
            starts[count + 1] = starts[count] + size
            count += 1
    cycles = Cycles(starts[: count + 1], edges, np.zeros(count))
    ascend(cycles, springs)
    _set_lengths(cover, springs.pressure, toll, edges)
    return cycles


@serial
def _set_lengths(cover: Cover, pressure: np.ndarray, toll: int, edges: np.ndarray) -> None:
    for edge in edges:
        length = min(max(pressure[edge], 0) * UNIT + 0.5 + toll, UNIT)
        cover.lengths[cover.arcs[edge, 0]] = cover.lengths[cover.arcs[edge, 1]] = int(length)
