"""Graphs side by side in a disjoint union: graph `g` has the items `starts[g]` to `starts[g + 1] - 1`."""

import numpy as np

from ..runtime.device import Array, device_of
from .csr import Csr


def starts_of(sizes: Array) -> Array:
    """Return, as int64, where groups of these sizes start, and then where the last ends."""
    xp = device_of(sizes).xp
    return xp.concatenate([xp.zeros(1, np.int64), xp.cumsum(sizes, dtype=np.int64)])


def group_of_each(starts: Array) -> Array:
    """Return the group of each item, as int32."""
    xp, items = device_of(starts).xp, int(starts[-1])
    opened = xp.zeros(items + 1, np.int32)
    xp.add.at(opened, starts[1:], xp.ones(len(starts) - 1, np.int32))
    return xp.cumsum(opened[:items], dtype=np.int32)


def tiled(csr: Csr, copies: int) -> Csr:
    """Return the union of this many copies of `csr`. Each copy's arcs keep the numbers of their edges."""
    xp = csr.device.xp
    shift = xp.arange(copies)[:, None]
    offsets = xp.concatenate([(csr.offsets[:-1] + shift * len(csr.heads)).ravel(), csr.offsets[-1:] * copies])
    return Csr(
        copies * csr.vertices, offsets, shifted(csr.heads, csr.vertices, copies), xp.tile(csr.edges, copies)
    )


def shifted(vertices: Array, size: int, copies: int) -> Array:
    """Return the numbers of these int32 vertices in each copy of a graph of `size` vertices."""
    xp = device_of(vertices).xp
    return (vertices + xp.arange(copies, dtype=np.int32)[:, None] * size).ravel()


def tails_of(csr: Csr, source: Array, target: Array) -> Array:
    """Return the vertex that each arc leaves, given the edges from which `csr` was built."""
    return (source ^ target)[csr.edges] ^ csr.heads
