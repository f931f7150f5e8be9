"""Connected signed graphs side by side, so that one pass can give each of them its own spanning trees."""

from typing import NamedTuple

import numpy as np

from ..runtime.device import Array, Device, device_of
from .csr import Csr
from .layout import group_of_each, tails_of
from .signed import SignedCsr


class DisjointUnion(NamedTuple):
    """A graph whose component `c` has the vertices `starts[c]` to `starts[c + 1] - 1`, and at least one edge.

    Kernels hash a vertex's number within its component, so no component's trees depend on the others.
    """

    vertices: int
    components: int
    starts: Array  # int32, one more than the components
    component: Array  # int32 per vertex
    offsets: Array  # these three as in `Csr`
    heads: Array
    edges: Array
    source: Array  # these three as in `SignedCsr`
    target: Array
    negative: Array

    @classmethod
    def of(cls, graph: SignedCsr, starts: np.ndarray) -> "DisjointUnion":
        component = group_of_each(starts)
        layout = graph.device.put(starts, np.int32), graph.device.put(component, np.int32)
        arrays = *graph.csr[1:], graph.source, graph.target, graph.negative
        return cls(graph.vertices, len(starts) - 1, *layout, *arrays)

    @property
    def device(self) -> Device:
        return device_of(self.starts)

    @property
    def csr(self) -> Csr:
        return Csr(self.vertices, self.offsets, self.heads, self.edges)

    @property
    def sizes(self) -> Array:
        """The vertices of each component."""
        return self.starts[1:] - self.starts[:-1]

    def numbers_in_components(self) -> Array:
        """For each vertex, as int32, its number within its component."""
        return self.device.xp.arange(self.vertices, dtype=np.int32) - self.starts[self.component]

    def tails(self) -> Array:
        """For each arc, the vertex that it leaves."""
        return tails_of(self.csr, self.source, self.target)

    def hubs(self) -> Array:
        """For each component, as int32, a vertex of highest degree.

        A bijective hash breaks ties, since the first vertex of a mesh is in a corner, hard to walk to.
        """
        xp = self.device.xp
        scattered = self.numbers_in_components().astype(xp.uint32) * np.uint32(0x9E3779B1)
        rank = self.csr.degrees.astype(xp.uint64) << 32 | scattered
        highest = xp.zeros(self.components, xp.uint64)
        xp.maximum.at(highest, self.component, rank)
        return xp.flatnonzero(rank == highest[self.component]).astype(xp.int32)

    def to(self, device: Device) -> "DisjointUnion":
        return DisjointUnion(self.vertices, self.components, *map(device.put, self[2:]))
