"""Checks a claimed isomorphism against the links themselves. It uses no hash, and nothing that found it."""

from typing import NamedTuple

import numpy as np

from harary_kernels.graph.layout import group_of_each, starts_of
from harary_kernels.runtime.arrays import mask_of
from harary_kernels.runtime.device import Array

from .batch import NEGATIVE, GraphBatch, distinct_links


class Witness(NamedTuple):
    """A claim that each graph of a batch is isomorphic to its model."""

    model: Array  # int32 per graph: the first graph of its class
    image: Array  # int32 per vertex: its vertex in the model
    flipped: Array | None  # bool per vertex, under switching


def holds(witness: Witness, batch: GraphBatch) -> bool:
    """Whether each graph, relabelled and switched, has exactly the vertices and links of its model."""
    xp, (model, image, _) = batch.device.xp, witness
    sizes, link_counts = xp.diff(batch.first), xp.diff(batch.first_link)
    if not ((sizes == sizes[model]) & (link_counts == link_counts[model])).all():
        return False
    if not ((batch.owner[image] == model[batch.owner]) & (batch.colour[image] == batch.colour)).all():
        return False
    # Each graph is relabelled within its own range of vertices, so that one sort serves all graphs.
    shift = (batch.first[:-1] - batch.first[model]).astype(np.int32)
    relabelled = image + shift[batch.owner]
    return bool(mask_of(relabelled, len(image)).all()) and _links_agree(witness, batch, relabelled, shift)


def _links_agree(witness: Witness, batch: GraphBatch, relabelled: Array, shift: Array) -> bool:
    xp, first_link = batch.device.xp, batch.first_link
    first_checked = starts_of(xp.diff(first_link) * (witness.model != xp.arange(batch.graph_count)))
    graph = group_of_each(first_checked)
    checked = xp.arange(len(graph))

    own = checked + (first_link - first_checked)[graph]
    source, target, kind = (column[own] for column in batch.links)
    if witness.flipped is not None:
        kind[witness.flipped[source] != witness.flipped[target]] ^= NEGATIVE
    found = distinct_links(relabelled[source], relabelled[target], kind, batch.directed)

    modelled = checked + (first_link[witness.model] - first_checked[:-1])[graph]
    source, target, kind = (column[modelled] for column in batch.links)
    expected = source + shift[graph], target + shift[graph], kind
    return all(bool(xp.array_equal(*columns)) for columns in zip(found, expected, strict=True))
