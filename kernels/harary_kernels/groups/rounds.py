"""What the searches in rounds share: copies of a graph side by side, each with its own draws."""

import numpy as np

from ..graph.csr import Csr
from ..runtime.device import Array, device_of

ARCS_OF_ALL_COPIES = 2**21
MOST_COPIES = 64


def copies_for(csr: Csr) -> int:
    """It depends on the graph alone, so that every device finds the same."""
    copies = int(np.clip(ARCS_OF_ALL_COPIES // max(len(csr.heads), csr.vertices), 2, MOST_COPIES))
    return 1 if copies * csr.vertices >= 2**31 else copies


def tiled(csr: Csr, copies: int) -> Csr:
    """Each copy's arcs keep the numbers of their edges."""
    xp = csr.device.xp
    shift = xp.arange(copies)[:, None]
    offsets = xp.concatenate([(csr.offsets[:-1] + shift * len(csr.heads)).ravel(), csr.offsets[-1:] * copies])
    return Csr(
        copies * csr.vertices, offsets, shifted(csr.heads, csr.vertices, copies), xp.tile(csr.edges, copies)
    )


def shifted(vertices: Array, size: int, copies: int) -> Array:
    """These int32 vertices in each copy of a graph of `size`."""
    xp = device_of(vertices).xp
    return (vertices + xp.arange(copies, dtype=np.int32)[:, None] * size).ravel()
