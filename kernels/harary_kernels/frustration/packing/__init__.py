"""Fractional packings of negative cycles.

Every state frustrates an edge of each negative cycle. So if cycles have amounts, and no edge carries more in
total than it costs, no state costs less than the sum of the amounts. The largest sum is a linear program over
all negative cycles. `CyclePacker` solves it by column generation: `ascent` puts prices on edges, and `search`
finds cycles that are cheap at those prices. `Router` gives it a greedy packing to start from.
"""

from collections.abc import Iterator

import numpy as np

from ...graph.csr import Csr
from ...runtime.arrays import sequence
from ...runtime.device import Array
from .ascent import Springs, ascend
from .cycles import Cycles
from .routing import Router
from .search import UNIT, cheap_cycles, double_cover, set_lengths
from .searches import BATCHES, GAVE_UP, Found, batch_size

__all__ = ["BATCHES", "GAVE_UP", "UNIT", "CyclePacker", "Cycles", "Router"]


class CyclePacker:
    """A pool of negative cycles of a simple graph. Amounts may overload edges until they converge."""

    def __init__(
        self, csr: Csr, negative: Array, capacity: Array, stiffness: float, one_negative: bool = False
    ) -> None:
        """`stiffness` is the price that an edge gains when its load grows by its whole capacity.

        With `one_negative` the seeds must be negative, and no other edge of a cycle is.
        """
        self._device, xp = csr.device, csr.device.xp
        self._cover = double_cover(csr, negative, ~negative if one_negative else xp.ones_like(negative))
        self._capacity = capacity
        self._springs = Springs(xp.zeros(len(capacity)), stiffness / capacity)
        # At first a price is in proportion to the load, which steers the first cycles apart.
        self._multipliers = xp.full(len(capacity), stiffness)
        self._parts = [Cycles.empty(csr.device)]

    @property
    def prices(self) -> Array:
        """For each edge, its share of being frustrated in the relaxed problem."""
        return self._device.xp.maximum(self._springs.pressure, 0)

    @property
    def pool(self) -> Cycles:
        if len(self._parts) > 1:
            self._parts = [Cycles.joined(self._parts)]
        return self._parts[0]

    def start_from(self, cycles: Cycles, prices: Array) -> None:
        """Begin with a packing and a guess at the prices, before any cycles are added."""
        spare = self._capacity - cycles.loads(len(prices))
        self._springs.pressure[:] = prices - self._springs.stiffness * spare
        self._multipliers, self._parts = prices, [cycles._replace(amounts=cycles.amounts.copy())]

    def packing(self) -> Cycles:
        """The pool, with amounts that fit."""
        return self.pool.fitted(self._capacity)

    def add_cycles(self, seeds: np.ndarray, toll: int, reach: int, size: int) -> Iterator[Found]:
        """Look for a cycle worth adding through each of the int32 edges `seeds`, which are on the host.

        An edge counts `toll / UNIT` more than its price, which favours cycles of few edges. A search gives up
        after `reach` arcs. The prices move, and this yields, after each batch of at most `size` seeds.
        """
        cover, pressure = self._cover, self._springs.pressure
        set_lengths(cover, pressure, toll, sequence(self._device, len(pressure)))
        for found in cheap_cycles(cover, seeds, reach, batch_size(min(size, len(seeds)), reach)):
            ascend(found.cycles, self._springs, 1)
            set_lengths(cover, pressure, toll, found.cycles.edges)
            self._parts.append(found.cycles)
            yield found

    def update_multipliers(self, sweeps: int) -> None:
        """Make the present prices the multipliers, then give each cycle `sweeps` steps."""
        pressure, prices = self._springs.pressure, self.prices
        pressure += prices - self._multipliers
        self._multipliers = prices
        ascend(self.pool, self._springs, sweeps)

    def stiffen(self, factor: float) -> None:
        """Make overloads dearer, so that amounts come closer to fitting but move more slowly."""
        pressure = self._multipliers + factor * (self._springs.pressure - self._multipliers)
        self._springs = Springs(pressure, factor * self._springs.stiffness)

    def tidy(self) -> None:
        """Drop the cycles that have shrunk to nothing, and those found twice."""
        self._parts = [self.pool.merged()]
