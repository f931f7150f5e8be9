"""Names the vertices of many graphs, so that equal names give an isomorphism wherever there is one.

A vertex that refinement leaves alone in its colour is named by that colour, and its neighbours' colours
record how they are joined to it. So it can be taken out, and what is left falls into pieces: twins become
single vertices, and pendant trees and equal components come apart. The pieces are named as a new batch of
graphs, all at once. Equal pieces of one graph are interchangeable, so they are numbered in any order. Only
pieces that have stopped falling apart go to the search.

Isomorphic graphs always get the same multiset of names. Other graphs do so only if hashes collide.
"""

import numpy as np

from harary_kernels.graph.connectivity import label_components
from harary_kernels.isomorphism.refinement import ColouredGraph, combine, refine_colours
from harary_kernels.runtime.device import Array, device_of

from ...core.deadline import Deadline
from .grouping import count_distinct, earlier_copies, multiplicity, paired, ranks, sum_by
from .searching import Names, Searcher

# A round costs a pass over all edges. It must add this share to the colours, or this many times as many as
# the round before. Where colours spread more slowly, as on a path or a grid, the search refines for less.
GROWTH_WORTH_A_ROUND = 0.1
SPEEDUP_WORTH_A_ROUND = 1.5

SHRINKAGE_WORTH_A_LEVEL = 0.75
"""Pieces are named as a new batch if they are at most this share of the size of the graphs they came from."""


def name_vertices(graph: ColouredGraph, owner: Array, owners: int, searcher: Searcher) -> Names:
    """Names for the disjoint graphs in `graph`, of which `owner` numbers each vertex's.

    A graph that is unlike all others may keep several vertices under one name.
    """
    name, alone = refine(graph, owner, searcher.deadline)
    has_rival = multiplicity(sum_by(owner, name, owners)) > 1
    loose = has_rival[owner] & ~alone
    if not loose.any() or searcher.deadline.expired:
        return Names(name, undecided=loose)

    rest = induced(graph._replace(colour=name), loose)
    piece = ranks(label_components(len(rest.colour), rest.source, rest.target))
    pieces = int(piece.max()) + 1
    if _size(rest) / pieces <= SHRINKAGE_WORTH_A_LEVEL * _size(graph) / owners:
        inner = name_vertices(rest, piece, pieces, searcher)
    else:
        inner = searcher.name_pieces(rest, piece, pieces)

    name[loose] = combine(inner.name, _piece_names(inner.name, piece, pieces, owner[loose])[piece])
    undecided = graph.device.xp.zeros(len(name), bool)
    undecided[loose] = inner.undecided
    return Names(name, undecided)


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


def _piece_names(name: Array, piece: Array, pieces: int, owner: Array) -> Array:
    """For each piece, a hash of its class and of its number among the equal pieces of its graph."""
    digest = sum_by(piece, name, pieces)
    owner_of_piece = device_of(piece).xp.empty(pieces, np.int32)
    owner_of_piece[piece] = owner
    return combine(digest, earlier_copies(paired(owner_of_piece, ranks(digest))))


def induced(graph: ColouredGraph, kept: Array) -> ColouredGraph:
    xp = graph.device.xp
    number = xp.cumsum(kept, dtype=np.int32) - 1
    edges = xp.flatnonzero(kept[graph.source])
    edges = edges[kept[graph.target[edges]]]
    source, target = number[graph.source[edges]], number[graph.target[edges]]
    return ColouredGraph(graph.colour[kept], source, target, graph.label[edges], graph.directed)


def _size(graph: ColouredGraph) -> int:
    return len(graph.colour) + len(graph.source)
