"""Turns isomorphism up to switching into plain isomorphism, through the double cover (Zaslavsky, 1982).

Vertex v becomes 2v and 2v + 1, tied by an edge of its own label. A positive edge joins even to even and odd
to odd, and a negative edge joins even to odd. Switching at v only exchanges its two copies. So two graphs are
the same up to switching exactly when their covers are isomorphic, and v is flipped if 2v maps to an odd
vertex.
"""

import numpy as np

from harary_kernels.graph.connectivity import label_components
from harary_kernels.isomorphism.refinement import ColouredGraph, combine
from harary_kernels.runtime.device import Array

from ...core.deadline import Deadline
from .batch import NEGATIVE
from .colouring import refine
from .grouping import paired, ranks, sum_by

TIE = 0
"""The label of the edge between a vertex's two copies. All other labels of the cover are odd."""


def double_cover(graph: ColouredGraph, deadline: Deadline) -> ColouredGraph:
    """The cover of a graph whose labels are the kinds of its links."""
    component = label_components(len(graph.colour), graph.source, graph.target)
    colour, alone = refine(graph._replace(label=graph.label | NEGATIVE), component, deadline)
    return anchored_cover(
        graph._replace(colour=colour), anchors_of(graph._replace(colour=colour), component, alone)
    )


def anchored_cover(graph: ColouredGraph, anchors: Array) -> ColouredGraph:
    """The even copy of each of the `anchors` gets a colour of its own."""
    xp = graph.device.xp
    negative, unsigned, colour = graph.label & NEGATIVE, graph.label | NEGATIVE, xp.repeat(graph.colour, 2)
    colour[2 * anchors] = combine(colour[2 * anchors], xp.zeros_like(anchors))

    source, target = 2 * graph.source, 2 * graph.target + negative
    even = xp.arange(0, len(colour), 2, dtype=np.int32)
    tied = xp.concatenate([even, even + 1]) if graph.directed else even
    return ColouredGraph(
        colour,
        xp.concatenate([source, source ^ 1, tied]),
        xp.concatenate([target, target ^ 1, tied ^ 1]),
        xp.concatenate([unsigned, unsigned, xp.full(len(tied), TIE, np.int32)]),
        graph.directed,
    )


def fewest_flips(flipped: Array, graph: ColouredGraph) -> Array:
    """`flipped`, inverted in each component where that flips fewer vertices. It changes the same signs."""
    component = label_components(len(flipped), graph.source, graph.target)
    excess = sum_by(component, 2 * flipped.astype(np.int32) - 1, len(flipped))
    return flipped ^ (excess[component] > 0)


def anchors_of(graph: ColouredGraph, component: Array, alone: Array) -> Array:
    """In each component the vertex of highest degree and colour, of those that are `alone` in their colour.

    Switching at a whole component changes nothing, so one vertex of it may be taken as never flipped. Marking
    its even copy lets refinement tell the two copies of the other vertices apart, without any search.
    """
    xp, vertices = graph.device.xp, len(graph.colour)
    degree = sum(sum_by(end, xp.ones_like(end), vertices) for end in (graph.source, graph.target))
    merit = xp.where(alone, paired(degree, ranks(graph.colour)), -1)
    best = xp.zeros(vertices, np.int64)
    xp.maximum.at(best, component, merit)
    return xp.flatnonzero(merit == best[component])
