"""The arcs along which a search may go, and the way from an edge to its two arcs."""

from typing import NamedTuple

from ....graph.csr import Csr
from ....runtime.device import Array


class Arcs(NamedTuple):
    """As a CSR, but the arcs of edges that are not usable come after those of every vertex."""

    offsets: Array
    heads: Array
    edges: Array
    arcs: Array  # int64 (edges, 2): the arcs of an edge from its lower and its higher end
    ends: Array  # int32 (edges, 2): those ends


def usable_arcs(csr: Csr, usable: Array) -> Arcs:
    """`usable` is a mask of the edges."""
    xp, shape = csr.device.xp, (len(usable), 2)
    offsets, heads, edges = map(xp.empty_like, csr[1:])
    arcs = Arcs(offsets, heads, edges, xp.empty(shape, "int64"), xp.empty(shape, "int32"))
    csr.device.twin(__name__).place_arcs(csr, usable, arcs)
    return arcs
