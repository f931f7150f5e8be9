"""Counts triangles by their signs: in a graph, in many samples of its signs, and with directions.

Each edge becomes an arc toward its end of higher degree, so no vertex keeps more than sqrt(2m) arcs, however
many neighbours it has (Chiba and Nishizeki, SIAM J. Computing 14, 1985). A triangle is then found once, as
the arcs u-v, u-w and v-w.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.device import Array, Device, device_of

DYADS = 9
"""The states of a pair: `forward + 3 * backward`, each 0 for no tie, 1 for positive and 2 for negative."""


class Oriented(NamedTuple):
    arcs: int
    offsets: Array  # int64, one more than the vertices
    tails: Array  # int32 per arc, as are the next two
    heads: Array  # twice the head, plus one if the edge is negative; ascending for each tail
    edges: Array

    @property
    def device(self) -> Device:
        return device_of(self.offsets)


class Census(NamedTuple):
    """The triangles at each edge and vertex are int32 pairs: all, and the unbalanced ones."""

    by_negatives: list[int]
    at_edges: Array
    at_vertices: Array


def orient(degree: Array, source: Array, target: Array, sign: Array) -> Oriented:
    """Of int32 edges without loops or repeats. `sign` is int8, and `degree` is int32."""
    return Oriented(len(source), *device_of(source).twin(__name__).orient(degree, source, target, sign))


def take_census(graph: Oriented) -> Census:
    xp = graph.device.xp
    at_edges, at_vertices = xp.zeros(graph.arcs, np.uint64), xp.zeros(len(graph.offsets) - 1, np.uint64)
    totals = graph.device.twin(__name__).take_census(graph, at_edges, at_vertices)
    return Census(totals.tolist(), *(each.view(np.int32).reshape(-1, 2) for each in (at_edges, at_vertices)))


def count_in_samples(graph: Oriented, negative: Array, samples: int) -> np.ndarray:
    """Of shape (3, samples): the triangles with one, two and three negative edges.

    `negative` has a row of bits for each edge (see `bitsets.py`).
    """
    odd, many, three = graph.device.twin(__name__).count_in_samples(graph, negative)[:, :samples]
    return np.stack([odd - three, many - three, three])


def count_by_dyads(graph: Oriented, dyads: Array) -> np.ndarray:
    """The triangles by the dyads of v-w, u-w and u-v, an axis for each. `dyads` is uint8, by arc."""
    counts: np.ndarray = graph.device.twin(__name__).count_by_dyads(graph, dyads)
    return counts.reshape(DYADS, DYADS, DYADS)
