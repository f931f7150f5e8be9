"""The signed graph that the three stages of balancing share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..runtime.device import Array, Device
from .csr import Csr, build_csr

# A vertex is shifted left by two bits in graphB+'s hash, and by one in `signed_heads`.
MAX_VERTICES = 2**30 - 1


@dataclass(frozen=True, eq=False)
class SignedCsr:
    """A simple, connected graph with signs, as an edge list and as CSR. All arrays are on one device."""

    csr: Csr
    source: Array  # int32 per edge
    target: Array  # int32 per edge
    negative: Array  # bool per edge

    @classmethod
    def build(cls, vertices: int, source: Array, target: Array, negative: Array) -> "SignedCsr":
        if vertices > MAX_VERTICES:
            raise ValueError(f"{vertices:,} vertices are more than the limit of {MAX_VERTICES:,}")
        return cls(build_csr(vertices, source, target), source, target, negative)

    @property
    def device(self) -> Device:
        return self.csr.device

    @property
    def vertices(self) -> int:
        return self.csr.vertices

    @cached_property
    def signed_heads(self) -> Array:
        """For each arc, as int32, twice its head, plus one if it is negative: one load gives both."""
        return self.csr.heads << 1 | self.negative[self.csr.edges]

    @cached_property
    def by_degree(self) -> Array:
        """The vertices in falling order of degree, as int32."""
        xp = self.device.xp
        return xp.argsort(-self.csr.degrees, kind="stable").astype(xp.int32)

    @cached_property
    def schedule(self) -> Any:
        """On a GPU, how the arcs are shared out among warps."""
        from .frontier.gpu import plan_schedule

        return plan_schedule(self.csr.offsets, self.signed_heads)
