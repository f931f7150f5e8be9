"""A short negative cycle through each of some edges, by bidirectional Dijkstra search with bucket queues.

The search runs on the double cover, whose node `2 * vertex + parity` stands for the paths to a vertex with
that parity of negative edges. A path between the two nodes of one vertex is a negative closed walk, and every
such walk holds a negative cycle (Barahona and Mahjoub, Mathematical Programming 36, 1986).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....graph.csr import Csr
from ....runtime.arrays import gather
from ....runtime.device import Array, device_of
from ..arcs import usable_arcs
from ..searches import Found, in_batches

UNIT = 4096  # the length of a price of 1


class Cover(NamedTuple):
    offsets: Array  # as in `Arcs`
    heads: Array  # int32 per arc: the node that it leads to from parity 0
    lengths: Array  # uint16 per arc, from 0 to UNIT
    edges: Array
    arcs: Array


def double_cover(csr: Csr, negative: Array, usable: Array) -> Cover:
    """No search takes an edge that is not in the mask `usable`, but it may be a seed."""
    offsets, heads, edges, arcs, _ = usable_arcs(csr, usable)
    heads <<= 1
    heads |= gather(negative, edges)
    return Cover(offsets, heads, csr.device.xp.zeros(len(heads), np.uint16), edges, arcs)


def set_lengths(cover: Cover, pressure: Array, toll: int, edges: Array) -> None:
    """Give each of `edges` its price and the `toll` as its length."""
    device_of(pressure).twin(__name__).set_lengths(cover, pressure, toll, edges)


def cheap_cycles(cover: Cover, seeds: np.ndarray, reach: int, size: int) -> Iterator[Found]:
    """Cycles shorter than a `UNIT`, for batches of `size` seeds. A search gives up after `reach` arcs."""
    device, nodes = device_of(cover.offsets), 2 * (len(cover.offsets) - 1)
    search = device.twin(__name__).cycle_finder(cover, size, reach)
    return in_batches(search, device, seeds, reach, (size, min(reach + 2, nodes)))
