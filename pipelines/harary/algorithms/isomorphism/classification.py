"""Sorts a batch into isomorphism classes, with a checked witness for every graph.

Graphs are told apart only by what all isomorphisms preserve, and put together only by a witness that holds.
So when hashes collide the witness fails, and the batch is sorted again with other hashes.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.isomorphism.refinement import ColouredGraph, combine
from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.device import Array, device_of

from ...core.deadline import Deadline
from ...core.errors import RunError
from .batch import GraphBatch
from .colouring import colour_vertices
from .grouping import first_copies, paired, ranks, sum_by
from .searching import Searcher
from .switching import double_cover, fewest_flips
from .witness import Witness, holds

ATTEMPTS = 8


class Classification(NamedTuple):
    witness: Witness
    undecided: Array  # bool per graph: time ran out. Such a graph is its own model
    exhausted: bool  # backtracking was needed to tell some components apart


def classify(batch: GraphBatch, switching: bool, deadline: Deadline) -> Classification:
    for seed in range(ATTEMPTS):
        found = _attempt(batch, switching, Searcher(seed, deadline))
        if holds(found.witness, batch):
            return found
    raise RunError(f"the mapping failed its check with {ATTEMPTS} different hashes. Please report this input")


def _attempt(batch: GraphBatch, switching: bool, searcher: Searcher) -> Classification:
    xp, graphs = batch.device.xp, batch.graph_count
    colour = combine(xp.full(len(batch.colour), searcher.seed, np.uint64), batch.colour)
    plain = ColouredGraph(colour, *batch.links, batch.directed)
    graph, owner, first = plain, batch.owner, batch.first
    if switching:
        graph, owner, first = double_cover(plain, searcher.deadline), xp.repeat(owner, 2), 2 * first

    colour, open_vertices = colour_vertices(graph, owner, graphs, searcher)
    undecided = sum_by(owner, open_vertices.astype(np.int32), graphs) > 0
    model = first_copies(paired(ranks(sum_by(owner, colour, graphs)), xp.diff(batch.first)))
    model = xp.where(undecided, xp.arange(graphs, dtype=np.int32), model)
    image, flipped = _pair_colours(colour, owner, first, model), None
    if switching:
        image, flipped = image[::2] >> 1, fewest_flips((image[::2] & 1).astype(bool), plain)
    return Classification(Witness(model, image, flipped), undecided, searcher.exhausted)


def _pair_colours(colour: Array, owner: Array, first: Array, model: Array) -> Array:
    """For each vertex, the one that has the same place by colour in the model of its graph."""
    xp = device_of(colour).xp
    places = xp.arange(len(colour), dtype=np.int32)
    by_colour = xp.argsort(colour).astype(np.int32)
    by_graph = by_colour[sorted_order(owner[by_colour])]
    image = xp.empty(len(colour), np.int32)
    image[by_graph] = by_graph[places + (first[model] - first[:-1])[owner]]
    return image
