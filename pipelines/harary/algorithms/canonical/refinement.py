"""Colour refinement for a canonical form. Each graph's rounds depend on that graph alone.

Everything here is part of the rule, so any change makes a new rule, with other hashes.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.graph.connectivity import label_components
from harary_kernels.isomorphism.refinement import ColouredGraph, combine, refine_colours
from harary_kernels.runtime.device import Array, device_of, to_host

from ...core.deadline import Deadline
from ..isomorphism.batch import NEGATIVE
from ..isomorphism.grouping import multiplicity, paired, ranks, run_starts, sum_by
from ..isomorphism.switching import anchored_cover, anchors_of


class Refined(NamedTuple):
    colour: Array  # uint64 per vertex
    alone: Array  # bool per vertex: no other of its graph has that colour
    refined: Array  # the colours of one round more, which record the links to the vertices that are alone


def refine_by_rule(graph: ColouredGraph, owner: Array, owners: int, deadline: Deadline) -> Refined:
    """A graph goes on while a round adds a quarter to its colours, or half as many again as the last."""
    xp, colour = graph.device.xp, graph.colour
    (count, alone), gain, goes_on = _census(colour, owner, owners), 0, xp.ones(owners, bool)
    while True:
        deadline.check()
        refined = refine_colours(graph._replace(colour=colour))
        next_count, next_alone = _census(refined, owner, owners)
        next_gain = next_count - count
        goes_on &= (4 * next_gain > count) | (2 * next_gain > 3 * gain)
        if not goes_on.any():
            return Refined(colour, alone, refined)
        moves = goes_on[owner]
        colour, alone = xp.where(moves, refined, colour), xp.where(moves, next_alone, alone)
        count, gain = next_count, next_gain


def switching_cover(
    graph: ColouredGraph, owner: Array, owners: int, deadline: Deadline
) -> tuple[ColouredGraph, np.ndarray]:
    """The double cover, and for each graph the number of its *rigid sets* that have no anchor.

    A rigid set is a component of the links that lack a twin of the other sign. Flipping one changes nothing,
    so each without an anchor doubles the cover's group. The links must be in ascending order.
    """
    xp, vertices = graph.device.xp, len(owner)
    is_first = run_starts(graph.source, graph.target, graph.label | NEGATIVE)
    is_single = is_first & xp.roll(is_first, -1)
    rigid_set = label_components(vertices, graph.source[is_single], graph.target[is_single])
    colour = refine_by_rule(graph._replace(label=graph.label | NEGATIVE), owner, owners, deadline).refined
    coloured = graph._replace(colour=colour)
    anchors = anchors_of(coloured, rigid_set, multiplicity(paired(rigid_set, ranks(colour))) == 1)
    free = (rigid_set == xp.arange(vertices)).astype(np.int32)
    free[rigid_set[anchors]] = 0
    return anchored_cover(coloured, anchors), to_host(sum_by(owner, free, owners))


def _census(colour: Array, owner: Array, owners: int) -> tuple[Array, Array]:
    """The colours of each graph, and which vertices are alone."""
    xp = device_of(colour).xp
    key = combine(colour, owner) if owners > 1 else colour
    order = xp.argsort(key)
    starts, alone = run_starts(key[order]), xp.empty(len(key), bool)
    alone[order] = starts & xp.roll(starts, -1)
    return sum_by(owner[order[starts]], xp.ones(int(starts.sum()), np.int32), owners).astype(np.int64), alone
