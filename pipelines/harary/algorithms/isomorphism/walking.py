"""Refines the colours of pieces by walks: from each vertex, from each edge, or from each two vertices.

Walks from vertices tell most regular graphs apart, those from edges most strongly regular ones, and those
from any two vertices most block designs. Each kind costs more than the one before.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from harary_kernels.isomorphism.refinement import LANES, Pieces, Walks, combine, walk_signatures
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.deadline import Deadline
from .grouping import group_of_each, offsets_of, sum_by

ROWS_AT_ONCE = 1 << 22
"""The vertices and arcs that one call of the walk kernel covers: it bounds both memory and time."""


class Starts(NamedTuple):
    """One kind of walk."""

    walks: Callable[[np.ndarray, np.ndarray], np.ndarray]  # from the vertices and edges of each piece
    ends: Callable[
        [Pieces, Array, Array], tuple[Array, Array]
    ]  # given its piece's first vertex and a mask, by vertex


def _vertex_ends(pieces: Pieces, base: Array, chosen: Array) -> tuple[Array, Array]:
    vertices = device_of(chosen).xp.flatnonzero(chosen)
    return vertices, vertices


def _edge_ends(pieces: Pieces, base: Array, chosen: Array) -> tuple[Array, Array]:
    tail = group_of_each(pieces.offsets)
    head = base[tail] + pieces.heads
    kept = chosen[tail] & (head < tail)
    return tail[kept], head[kept]


def _pair_ends(pieces: Pieces, base: Array, chosen: Array) -> tuple[Array, Array]:
    xp = device_of(chosen).xp
    first_pair = offsets_of((xp.arange(len(base)) - base) * chosen)
    later = group_of_each(first_pair)
    return later, xp.arange(len(later)) + (base - first_pair[:-1])[later]


FROM_VERTICES = Starts(lambda vertices, edges: vertices, _vertex_ends)
FROM_EDGES = Starts(lambda vertices, edges: edges, _edge_ends)
FROM_PAIRS = Starts(lambda vertices, edges: vertices * (vertices - 1) // 2, _pair_ends)


def count_walks(pieces: Pieces, starts: Starts) -> np.ndarray:
    return starts.walks(np.diff(to_host(pieces.first)), np.diff(to_host(pieces.offsets[pieces.first])) // 2)


def refine_by_walks(pieces: Pieces, chosen: Array, starts: Starts, deadline: Deadline) -> Pieces:
    """`pieces`, with each vertex of the `chosen` ones coloured by the walks that start at it.

    If time runs out it changes nothing, since equal pieces must be coloured alike.
    """
    xp = device_of(pieces.first).xp
    owner = group_of_each(pieces.first)
    one_end, other_end = starts.ends(pieces, pieces.first[owner], chosen[owner])
    walks, slot = _in_groups(pieces, owner[one_end], one_end, other_end)
    signatures = xp.empty(walks.one_end.shape, np.uint32)
    for groups in _portions(pieces, walks):
        if deadline.expired:
            return pieces
        signatures[groups] = walk_signatures(pieces, Walks(*(column[groups] for column in walks)))
    signature = signatures.ravel()[slot].astype(np.uint64)
    seen = sum_by(one_end, signature, len(owner)) + sum_by(other_end, signature, len(owner))
    return pieces._replace(colour=combine(pieces.colour, seen))


def _in_groups(pieces: Pieces, piece: Array, one_end: Array, other_end: Array) -> tuple[Walks, Array]:
    """Walks in ascending order of `piece` as whole groups, and the place of each among all their lanes."""
    xp = device_of(piece).xp
    counts = sum_by(piece, xp.ones_like(piece), len(pieces.first) - 1)
    first_group = offsets_of((counts + LANES - 1) // LANES)
    slot = xp.arange(len(piece)) + (LANES * first_group - offsets_of(counts))[piece]
    ends = xp.zeros((2, int(first_group[-1]), LANES), np.int32)
    for lanes, end in zip(ends, (one_end, other_end), strict=True):
        lanes.ravel()[slot] = end - pieces.first[piece]
    return Walks(group_of_each(first_group).astype(np.int64), *ends), slot


def _portions(pieces: Pieces, walks: Walks) -> Iterator[slice]:
    rows = np.diff(to_host(pieces.first + pieces.offsets[pieces.first]))[to_host(walks.piece)]
    starts = np.flatnonzero(np.diff(np.cumsum(rows) // ROWS_AT_ONCE, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(rows)])
