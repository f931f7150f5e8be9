"""Vertex invariants for isomorphism: colour refinement, and walks from many starts at once.

A colour is a 64-bit hash of what is known about a vertex. All arithmetic is modular and all sums commute, so
a colour depends on neither the numbering of vertices, nor the order of edges, nor the device. Vertices that
an isomorphism exchanges always get one colour. A collision can only give one colour to vertices that differ.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.device import Array, Device, device_of

LANES = 32
"""The walks that advance together: a warp on a GPU, a few vector registers on the CPU."""


class ColouredGraph(NamedTuple):
    """An edge list with labels. Loops and parallel edges are allowed."""

    colour: Array  # uint64 per vertex
    source: Array  # int32 per edge
    target: Array  # int32 per edge
    label: Array  # int32 per edge
    directed: bool

    @property
    def device(self) -> Device:
        return device_of(self.colour)


class Components(NamedTuple):
    """Connected simple graphs in one CSR. Component `p` has vertices `first[p]` to `first[p + 1] - 1`."""

    first: Array  # int64, one more than the components
    colour: Array  # uint64 per vertex
    offsets: Array  # int64, one more than the vertices
    heads: Array  # int32 per arc, counted from the first vertex of its component
    weights: Array  # uint32 per arc: odd, one for each kind of arc; it determines the reverse arc's


class Walks(NamedTuple):
    """Groups of `LANES` walks. Each starts at two vertices of its group's component, which may coincide."""

    component: Array  # int64 per group
    one_end: Array  # int32, groups by LANES, counted from the first vertex of the component
    other_end: Array


def combine(keys: Array, values: Array) -> Array:
    """The uint64 hash of each pair of a uint64 key and a non-negative integer value."""
    return device_of(keys).twin(__name__).combine(keys, values.astype(np.uint64, copy=False))


def refine_colours(graph: ColouredGraph) -> Array:
    """Each vertex's next colour: a hash of its own, and of its arcs with the colours that they lead to."""
    return combine(graph.colour, graph.device.twin(__name__).sum_neighbours(graph))


def walk_signatures(components: Components, walks: Walks) -> Array:
    """A uint32 for each walk, groups by `LANES`, that depends only on how its component looks from its start.

    Every vertex holds an amount modulo 2^32, at first its colour, with a unit more at the start. In each step
    the amounts flow along the weighted arcs, and each vertex scrambles what it receives. Without scrambling
    this would count walks, which cannot tell strongly regular graphs apart. A component of n vertices takes
    one step more than n has bits, and the signature is the total amount at the end.
    """
    return device_of(components.first).twin(__name__).walk_signatures(components, walks)
