"""Colours the vertices of many graphs, so that equal colours give an isomorphism wherever there is one.

A vertex that refinement leaves alone in its colour keeps that colour, and its neighbours' colours
record how they are joined to it. So it can be taken out, and what is left falls into components: twins become
single vertices, and pendant trees come apart. The components are coloured as a new batch of
graphs, all at once. Equal components of one graph are interchangeable, so they are numbered in any order.
Only components that have stopped falling apart go to the search.

Isomorphic graphs always get the same multiset of colours. Other graphs do so only if hashes collide.
"""

import numpy as np

from harary_kernels.graph.connectivity import label_components
from harary_kernels.isomorphism.refinement import ColouredGraph, combine, refine_colours
from harary_kernels.runtime.device import Array, device_of

from ...core.deadline import Deadline
from .grouping import count_distinct, earlier_copies, multiplicity, paired, ranks, sum_by
from .searching import Colours, Searcher

# A round costs a pass over all edges. It must add this share to the colours, or this many times as many as
# the round before. Where colours spread more slowly, as on a path or a grid, the search refines for less.
GROWTH_WORTH_A_ROUND = 0.1
SPEEDUP_WORTH_A_ROUND = 1.5

SHRINKAGE_WORTH_A_LEVEL = 0.75
"""Components are coloured as a new batch if they have at most this share of the size of their graphs."""


def colour_vertices(graph: ColouredGraph, owner: Array, owners: int, searcher: Searcher) -> Colours:
    """Colours for the disjoint graphs in `graph`, of which `owner` numbers each vertex's.

    A graph that is unlike all others may keep several vertices under one colour.
    """
    colour, alone = refine(graph, owner, searcher.deadline)
    has_rival = multiplicity(sum_by(owner, colour, owners)) > 1
    loose = has_rival[owner] & ~alone
    if not loose.any() or searcher.deadline.expired:
        return Colours(colour, undecided=loose)

    rest = induced(graph._replace(colour=colour), loose)
    component = ranks(label_components(len(rest.colour), rest.source, rest.target))
    components = int(component.max()) + 1
    if _size(rest) / components <= SHRINKAGE_WORTH_A_LEVEL * _size(graph) / owners:
        inner = colour_vertices(rest, component, components, searcher)
    else:
        inner = searcher.colour_components(rest, component, components)

    colour[loose] = combine(
        inner.colour, _component_colours(inner.colour, component, components, owner[loose])[component]
    )
    undecided = graph.device.xp.zeros(len(colour), bool)
    undecided[loose] = inner.undecided
    return Colours(colour, undecided)


def refine(graph: ColouredGraph, owner: Array, deadline: Deadline) -> tuple[Array, Array]:
    """Refined colours, and which vertices were alone in their graph and colour before the last round."""
    before, colours, gain = graph.colour, count_distinct(graph.colour), 0
    while True:
        after = refine_colours(graph._replace(colour=before))
        enough = min(GROWTH_WORTH_A_ROUND * colours, SPEEDUP_WORTH_A_ROUND * gain)
        gain = count_distinct(after) - colours
        if gain <= enough or deadline.expired:
            return after, multiplicity(paired(owner, ranks(before))) == 1
        before, colours = after, colours + gain


def _component_colours(colour: Array, component: Array, components: int, owner: Array) -> Array:
    """For each component, a hash of its class and of its number among the equal components of its graph."""
    digest = sum_by(component, colour, components)
    owner_of_component = device_of(component).xp.empty(components, np.int32)
    owner_of_component[component] = owner
    return combine(digest, earlier_copies(paired(owner_of_component, ranks(digest))))


def induced(graph: ColouredGraph, kept: Array) -> ColouredGraph:
    xp = graph.device.xp
    number = xp.cumsum(kept, dtype=np.int32) - 1
    edges = xp.flatnonzero(kept[graph.source])
    edges = edges[kept[graph.target[edges]]]
    source, target = number[graph.source[edges]], number[graph.target[edges]]
    return ColouredGraph(graph.colour[kept], source, target, graph.label[edges], graph.directed)


def _size(graph: ColouredGraph) -> int:
    return len(graph.colour) + len(graph.source)
