"""A frustration problem, on either device. A state of it gives each vertex a camp, as a boolean."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from harary_kernels.frustration.reductions import adopt_better_parts
from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.signed import EdgeList
from harary_kernels.runtime.arrays import gather, mask_of, select
from harary_kernels.runtime.device import CPU, Array, Device, to_host
from harary_kernels.runtime.histograms import count_each, count_true

TOLERANCE = 1e-12  # the share by which a sum of costs may be off
ROUNDING_MARGIN = 1e-3  # a total is rounded up only if it is this far above an integer
MIN_GPU_EDGES = 2**16  # a smaller problem has too few searches at a time to keep a GPU busy
GPU_BYTES_PER_EDGE, GPU_BYTES_FOR_SEARCHES = 500, 2**30


def place_for(edges: int, device: Device, min_edges: int | None = None) -> Device:
    """Where a job on `device` keeps and packs a problem. No result depends on it."""
    if device == CPU or edges < (min_edges or MIN_GPU_EDGES):
        return CPU
    return device if GPU_BYTES_PER_EDGE * edges + GPU_BYTES_FOR_SEARCHES <= device.free_bytes() else CPU


def places_for_search(edges: int, device: Device) -> tuple[Device, Device]:
    """Where to anneal a problem, and where to pack it. A GPU's launches alone outlast a tiny one's anneal."""
    return device if edges >= MIN_GPU_EDGES // 256 else CPU, place_for(edges, device)


@dataclass(frozen=True, eq=False)
class Problem(EdgeList):
    """Put each vertex in one of two camps, so that the frustrated edges cost the least.

    Masks and states are on its device. Figures for each component are on the host.
    """

    coupling: Array  # float64, never 0: the edge's cost, negative if it wants its ends apart

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self.vertices, *map(to_host, (self.source, self.target, self.coupling)))

    def on(self, device: Device) -> "Problem":
        if device == self.device:
            return self
        return Problem(self.vertices, *map(device.put, (self.source, self.target, self.coupling)))

    def for_states(self, device: Device) -> "Problem":
        """On `device`, if that compares states as the host does. A GPU adds costs in any order."""
        return self.on(device if self.has_whole_costs else CPU)

    @property
    def edges(self) -> int:
        return len(self.source)

    @cached_property
    def cost(self) -> Array:
        return abs(self.coupling)

    @cached_property
    def has_whole_costs(self) -> bool:
        return not count_true(self.coupling != self.device.xp.rint(self.coupling))

    @cached_property
    def negative(self) -> Array:
        return self.coupling < 0

    @cached_property
    def _components(self) -> tuple[Array, Array]:
        return renumber(label_components(self.vertices, self.source, self.target), self.vertices)

    @property
    def roots(self) -> Array:
        """The first vertex of each component, in rising order."""
        return self._components[0]

    @property
    def component(self) -> Array:
        return self._components[1]

    @cached_property
    def sizes(self) -> Array:
        """The vertices of each component, on the device."""
        return count_each(self.component, len(self.roots))

    @cached_property
    def edge_component(self) -> Array:
        return gather(self.component, self.source)

    def per_edge(self, values: np.ndarray) -> Array:
        """For each edge, its component's among `values`."""
        return gather(self.device.put(values), self.edge_component)

    def totals(self, edges: Array, amounts: Array) -> np.ndarray:
        """For each component, the sum of the `amounts` that go with its own among `edges`."""
        return np.bincount(to_host(gather(self.edge_component, edges)), to_host(amounts), len(self.roots))

    def cost_of(self, mask: Array) -> np.ndarray:
        """What the edges in `mask` cost in each component."""
        edges = select(mask).indices()
        return self.totals(edges, gather(self.cost, edges))

    def one_camp(self) -> Array:
        return self.device.xp.zeros(self.vertices, bool)

    def frustrated(self, camp: Array) -> Array:
        """A mask of the edges that the camps, or any other labels of the vertices, go against."""
        return (gather(camp, self.source) != gather(camp, self.target)) ^ self.negative

    def frustration(self, camp: Array) -> np.ndarray:
        return self.cost_of(self.frustrated(camp))

    def minority(self, flags: Array) -> Array:
        """`flags`, inverted in each component where most vertices have one."""
        if len(self.roots) == 1:
            return ~flags if 2 * count_true(flags) > self.vertices else flags
        flagged = count_each(select(flags).take(self.component), len(self.roots))
        return flags ^ gather(2 * flagged > self.sizes, self.component)

    def crossed(self, camp: Array, other: Array) -> Array:
        """A state made of the better parts of two, and so at least as good as both in every component."""
        child = camp.copy()
        adopt_better_parts(self.csr, self.coupling, child, self.minority(camp ^ other))
        return child

    def sides(self, edges: Array, apart: Array) -> "Sides":
        """The camps that, of the forest of the int32 `edges`, part just those in the mask `apart`.

        Node `2v + c` of the double cover stands for "v is in camp c". An edge joins nodes that go together.
        """
        tails, heads = 2 * gather(self.source, edges), 2 * gather(self.target, edges) + gather(apart, edges)
        ends = (self.device.xp.concatenate([each, each ^ 1]) for each in (tails, heads))
        label = label_components(2 * self.vertices, *ends)[::2]
        return Sides(label >> 1, label & 1 != 0)


class Sides(NamedTuple):
    root: Array  # the first vertex of each vertex's tree
    opposed: Array  # whether the vertex is in the other camp than its root


def renumber(labels: Array, limit: int) -> tuple[Array, Array]:
    """The distinct int32 `labels`, all below `limit`, and `labels` as ranks among them."""
    used = select(mask_of(labels, limit))
    return used.indices(), used.ranks(labels)
