"""A frustration problem, on the host. A state of it gives each vertex a camp, as a boolean."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harary_kernels.frustration.reductions import adopt_better_parts
from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.csr import Csr, build_csr

TOLERANCE = 1e-12  # the share by which a sum of costs may be off


@dataclass(frozen=True, eq=False)
class Problem:
    """Put each vertex in one of two camps, so that the frustrated edges cost the least."""

    vertices: int
    source: np.ndarray  # int32
    target: np.ndarray  # int32
    coupling: np.ndarray  # float64, never 0: the edge's cost, negative if it wants its ends apart

    @property
    def edges(self) -> int:
        return len(self.source)

    @cached_property
    def csr(self) -> Csr:
        return build_csr(self.vertices, self.source, self.target)

    @cached_property
    def cost(self) -> np.ndarray:
        return np.abs(self.coupling)

    @cached_property
    def negative(self) -> np.ndarray:
        return self.coupling < 0

    @cached_property
    def component(self) -> np.ndarray:
        """Each vertex's component, numbered from 0 in the order of their first vertices."""
        return renumber(label_components(self.vertices, self.source, self.target), self.vertices)[1]

    @cached_property
    def sizes(self) -> np.ndarray:
        """The vertices of each component."""
        return np.bincount(self.component)

    @cached_property
    def edge_component(self) -> np.ndarray:
        return self.component[self.source]

    def frustrated(self, camp: np.ndarray) -> np.ndarray:
        return camp[self.source] ^ camp[self.target] ^ self.negative

    def frustration(self, camp: np.ndarray) -> np.ndarray:
        """The cost of the frustrated edges in each component."""
        frustrated = self.frustrated(camp)
        return np.bincount(self.edge_component[frustrated], self.cost[frustrated], len(self.sizes))

    def minority(self, flags: np.ndarray) -> np.ndarray:
        """`flags`, inverted in each component where most vertices have one."""
        flagged = np.bincount(self.component[flags], minlength=len(self.sizes))
        return flags ^ (2 * flagged > self.sizes)[self.component]

    def crossed(self, camp: np.ndarray, other: np.ndarray) -> np.ndarray:
        """A state made of the better parts of two, and so at least as good as both in every component."""
        child = camp.copy()
        adopt_better_parts(self.csr, self.coupling, child, self.minority(camp ^ other))
        return child


class Sides(NamedTuple):
    root: np.ndarray  # the first vertex of each vertex's component
    opposed: np.ndarray  # whether the vertex is in the other camp than its root
    balanced: np.ndarray  # whether its component has camps that suit every edge; if not, `opposed` is False


def find_sides(vertices: int, source: np.ndarray, target: np.ndarray, apart: np.ndarray) -> Sides:
    """The camps that part the ends of just the edges in the mask `apart`.

    In the double cover, node `2v + c` stands for "v is in camp c", and an edge joins nodes that go together.
    """
    tails, heads = 2 * source, 2 * target + apart
    label = label_components(2 * vertices, np.r_[tails, tails ^ 1], np.r_[heads, heads ^ 1])
    return Sides(label[::2] >> 1, (label[::2] & 1).astype(bool), label[::2] != label[1::2])


def renumber(labels: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct `labels`, all below `limit`, and `labels` as int32 ranks among them."""
    used = np.zeros(limit, bool)
    used[labels] = True
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[labels]
