"""A graph as a list of edges, and the signed one that the three stages of balancing share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..runtime.device import Array, Device, device_of, to_host
from .connectivity import count_degrees
from .csr import Csr, build_csr
from .roots import roots_by_degree

# A vertex is shifted left by two bits in graphB+'s hash, and by one in `signed_heads`.
MAX_VERTICES = 2**30 - 1

HUBS = 64


@dataclass(frozen=True, eq=False)
class EdgeList:
    """A graph whose arrays share a device. Each other form of it is built at first use."""

    vertices: int
    source: Array  # int32 per edge
    target: Array  # int32 per edge

    @property
    def device(self) -> Device:
        return device_of(self.source)

    @cached_property
    def csr(self) -> Csr:
        return build_csr(self.vertices, self.source, self.target)


@dataclass(frozen=True, eq=False)
class SignedCsr(EdgeList):
    """A simple, connected graph with signs."""

    negative: Array  # bool per edge

    @classmethod
    def build(cls, vertices: int, source: Array, target: Array, negative: Array) -> "SignedCsr":
        if vertices > MAX_VERTICES:
            raise ValueError(f"{vertices:,} vertices are more than the limit of {MAX_VERTICES:,}")
        return cls(int(vertices), source, target, negative)

    @cached_property
    def signed_heads(self) -> Array:
        """For each arc of `csr`, twice its head, plus one if it is negative: one int32 load gives both."""
        return self.csr.heads << 1 | self.negative[self.csr.edges]

    @cached_property
    def degree(self) -> np.ndarray:
        """On the host, as int32."""
        return to_host(count_degrees(self.vertices, self.source, self.target))

    @cached_property
    def hubs(self) -> Array:
        """A few vertices of the highest degrees, the highest first, as int32."""
        return self.device.put(roots_by_degree(self.degree, min(HUBS, self.vertices)))

    @cached_property
    def arcs(self) -> Any:
        """On a GPU, the arcs in the form that frontiers take."""
        from .frontier.gpu import Arcs

        return Arcs(self.source, self.target, self.negative, self.degree)
