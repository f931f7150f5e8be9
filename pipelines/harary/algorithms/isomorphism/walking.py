"""Refines the colours of components by walks: from each vertex, from each edge, or from each two vertices.

Walks from vertices tell most regular graphs apart, those from edges most strongly regular ones, and those
from any two vertices most block designs. Each kind costs more than the one before.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from harary_kernels.graph.layout import group_of_each, starts_of
from harary_kernels.isomorphism.refinement import LANES, Components, Walks, combine, walk_signatures
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.deadline import Deadline
from .grouping import sum_by

ROWS_AT_ONCE = 1 << 22
"""The vertices and arcs that one call of the walk kernel covers: it bounds both memory and time."""


class Starts(NamedTuple):
    """One kind of walk."""

    walks: Callable[[np.ndarray, np.ndarray], np.ndarray]  # from the vertices and edges of each component
    ends: Callable[
        [Components, Array, Array], tuple[Array, Array]
    ]  # given its component's first vertex and a mask, by vertex


def _vertex_ends(components: Components, base: Array, chosen: Array) -> tuple[Array, Array]:
    vertices = device_of(chosen).xp.flatnonzero(chosen)
    return vertices, vertices


def _edge_ends(components: Components, base: Array, chosen: Array) -> tuple[Array, Array]:
    tail = group_of_each(components.offsets)
    head = base[tail] + components.heads
    kept = chosen[tail] & (head < tail)
    return tail[kept], head[kept]


def _pair_ends(components: Components, base: Array, chosen: Array) -> tuple[Array, Array]:
    xp = device_of(chosen).xp
    first_pair = starts_of((xp.arange(len(base)) - base) * chosen)
    later = group_of_each(first_pair)
    return later, xp.arange(len(later)) + (base - first_pair[:-1])[later]


FROM_VERTICES = Starts(lambda vertices, edges: vertices, _vertex_ends)
FROM_EDGES = Starts(lambda vertices, edges: edges, _edge_ends)
FROM_PAIRS = Starts(lambda vertices, edges: vertices * (vertices - 1) // 2, _pair_ends)


def count_walks(components: Components, starts: Starts) -> np.ndarray:
    return starts.walks(
        np.diff(to_host(components.first)), np.diff(to_host(components.offsets[components.first])) // 2
    )


def refine_by_walks(components: Components, chosen: Array, starts: Starts, deadline: Deadline) -> Components:
    """`components`, with each vertex of the `chosen` ones coloured by the walks that start at it.

    If time runs out it changes nothing, since equal components must be coloured alike.
    """
    xp = device_of(components.first).xp
    owner = group_of_each(components.first)
    one_end, other_end = starts.ends(components, components.first[owner], chosen[owner])
    walks, slot = _in_groups(components, owner[one_end], one_end, other_end)
    signatures = xp.empty(walks.one_end.shape, np.uint32)
    for groups in _portions(components, walks):
        if deadline.expired:
            return components
        signatures[groups] = walk_signatures(components, Walks(*(column[groups] for column in walks)))
    signature = signatures.ravel()[slot].astype(np.uint64)
    seen = sum_by(one_end, signature, len(owner)) + sum_by(other_end, signature, len(owner))
    return components._replace(colour=combine(components.colour, seen))


def _in_groups(
    components: Components, component: Array, one_end: Array, other_end: Array
) -> tuple[Walks, Array]:
    """Return the walks, which ascend by `component`, as whole groups, and the lane of each among all."""
    xp = device_of(component).xp
    counts = sum_by(component, xp.ones_like(component), len(components.first) - 1)
    first_group = starts_of((counts + LANES - 1) // LANES)
    slot = xp.arange(len(component)) + (LANES * first_group - starts_of(counts))[component]
    ends = xp.zeros((2, int(first_group[-1]), LANES), np.int32)
    for lanes, end in zip(ends, (one_end, other_end), strict=True):
        lanes.ravel()[slot] = end - components.first[component]
    return Walks(group_of_each(first_group).astype(np.int64), *ends), slot


def _portions(components: Components, walks: Walks) -> Iterator[slice]:
    rows = np.diff(to_host(components.first + components.offsets[components.first]))[to_host(walks.component)]
    starts = np.flatnonzero(np.diff(np.cumsum(rows) // ROWS_AT_ONCE, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(rows)])
