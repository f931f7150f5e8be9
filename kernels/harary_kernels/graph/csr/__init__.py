"""Compressed sparse rows: the adjacency structure that every kernel family walks."""

from typing import NamedTuple

from ...runtime.device import Array, Device, device_of
from ..sorting import uses_libcudf


class Csr(NamedTuple):
    """An undirected graph, with each edge as two arcs. Numba and CUDA kernels both take it whole.

    The arcs of vertex `v` are `offsets[v]` to `offsets[v + 1] - 1`, in ascending order of their heads.
    """

    vertices: int
    offsets: Array  # int64, one more than the vertices
    heads: Array  # int32 per arc: the vertex that it leads to
    edges: Array  # int32 per arc: the index of its edge, for looking up signs and weights

    @property
    def device(self) -> Device:
        return device_of(self.offsets)

    @property
    def degrees(self) -> Array:
        return self.offsets[1:] - self.offsets[:-1]


def build_csr(vertices: int, source: Array, target: Array) -> Csr:
    """The CSR of the int32 edges `source[e]`-`target[e]`, on their device.

    Parallel edges stay, in the order of their indices, and a loop gives two arcs.
    """
    if uses_libcudf(source):
        from ..sorting.libcudf import sort_arcs
    else:
        sort_arcs = device_of(source).twin(__name__).sort_arcs
    return Csr(int(vertices), *sort_arcs(int(vertices), source, target))
