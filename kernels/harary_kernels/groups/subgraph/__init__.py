"""Anneals a balanced set of vertices: one that is out comes in, and those that it clashes with go.

A vertex is *worth* its weight plus that of the kept vertices which have no other kept neighbour. It comes in
only beside a neighbour that stays, and gains also the vertices that then have a kept neighbour for the first
time. That keeps the set nearly connected, and the caller drops the rest now and then.
"""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...runtime.device import Array
from ...runtime.stopping import Stop, never


class Subgraph(NamedTuple):
    """All are int32 for each vertex, except `signs`."""

    signs: Array  # int8 for each arc
    weight: Array
    camp: Array  # +1 or -1, or 0 for a vertex that is out. No edge between two kept vertices is frustrated
    links: Array  # its kept neighbours
    linked: Array  # the XOR of their numbers
    worth: Array
    moves: Array
    upcoming: Array


def anneal(
    csr: Csr,
    copies: int,
    signs: Array,
    weight: Array,
    camp: Array,
    temperatures: np.ndarray,
    key: int,
    stop: Stop = never,
) -> None:
    """A round at each temperature, on `camp` in place. `csr` has `copies` parts of one size."""
    device = csr.device
    state = Subgraph(signs, weight, camp, *(device.xp.zeros(csr.vertices, np.int32) for _ in range(5)))
    device.twin(__name__).anneal(
        csr, copies, state, device.put(temperatures, np.float32), np.uint64(key), stop
    )
