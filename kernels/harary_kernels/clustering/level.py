"""The graph that the clustering kernels take. `level.cuh` declares the same struct."""

from typing import NamedTuple

from ..graph.csr import Csr
from ..graph.layout import tails_of
from ..runtime.device import Array, Device, device_of

# Weights add up to less than 2^48, which leaves room for every multiple of them that the kernels form.
WEIGHT_BITS = 48
UNBOUNDED = 2**62


class Level(NamedTuple):
    """An undirected graph with integer weights, without loops or parallel edges. An edge is two arcs.

    The arcs of vertex `v` are `offsets[v]` to `offsets[v + 1] - 1`, in ascending order of their heads.
    """

    vertices: int
    arcs: int
    offsets: Array  # int64
    tails: Array  # int32
    heads: Array  # int32
    weights: Array  # int64

    @classmethod
    def of(cls, csr: Csr, source: Array, target: Array, weight: Array) -> "Level":
        """The edges from which `csr` was built, with their int64 `weight`."""
        tails = tails_of(csr, source, target)
        return cls(csr.vertices, len(tails), csr.offsets, tails, csr.heads, weight[csr.edges])

    @property
    def device(self) -> Device:
        return device_of(self.offsets)

    def to(self, device: Device) -> "Level":
        return self if device is self.device else Level(self.vertices, self.arcs, *map(device.put, self[2:]))
