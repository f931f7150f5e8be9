"""Builds the structs of `frontier.cuh`, which explains them."""

from typing import NamedTuple

import cupy as cp
import numpy as np

from ...runtime.device import Array
from ...runtime.launch import WARP

LIGHT_DEGREE = 16
MAX_PIECE = 96

# Pieces and tiles grow with the graph, from the smallest sizes, while there are about this many.
PIECES = 2**13
TILES = 2**21


class Schedule(NamedTuple):
    vertices: int
    pieces: int
    piece_arcs: int  # the most arcs in a piece
    tiles: int
    tile_shift: int  # a tile holds 2 ** tile_shift vertices
    offsets: Array
    signed_heads: Array
    piece_vertex: Array
    piece_hub: Array  # the rank of the piece's vertex by degree
    piece_start: Array  # the piece's first arc, counted within its vertex
    split_hubs: int  # hubs of several pieces; they have the lowest ranks

    @property
    def threads(self) -> int:
        """The most threads that a step can keep busy."""
        return WARP * (self.pieces + self.tiles)


class Frontier(NamedTuple):
    gained: Array
    woken: Array
    finished: Array
    arrivals: Array

    @classmethod
    def empty(cls, schedule: Schedule) -> "Frontier":
        woken = cp.zeros(2 * (schedule.vertices + schedule.tiles), cp.uint8)
        gained, finished = cp.zeros(schedule.vertices, cp.uint8), cp.zeros(schedule.vertices, cp.uint8)
        return cls(gained, woken, finished, cp.zeros(1, cp.uint32))


def plan_schedule(offsets: Array, signed_heads: Array) -> Schedule:
    """Cut the hubs of a CSR into pieces, and its other vertices into tiles."""
    vertices, degrees = len(offsets) - 1, offsets[1:] - offsets[:-1]
    piece_arcs = min(max(len(signed_heads) // PIECES // WARP, 1) * WARP, MAX_PIECE)
    tile_shift = min((vertices // TILES).bit_length(), 5)

    hubs = cp.flatnonzero(degrees > LIGHT_DEGREE)
    hubs = hubs[cp.argsort(-degrees[hubs])]
    pieces = -(-degrees[hubs].get() // piece_arcs)
    hub = np.repeat(np.arange(len(pieces)), pieces)
    start = (np.arange(len(hub)) - (np.cumsum(pieces) - pieces)[hub]) * piece_arcs
    return Schedule(
        vertices=vertices,
        pieces=len(hub),
        piece_arcs=piece_arcs,
        tiles=-(-vertices >> tile_shift),
        tile_shift=tile_shift,
        offsets=offsets,
        signed_heads=signed_heads,
        piece_vertex=cp.asarray(hubs.get()[hub].astype(np.int32)),
        piece_hub=cp.asarray(hub.astype(np.int32)),
        piece_start=cp.asarray(start.astype(np.int32)),
        split_hubs=int(np.count_nonzero(pieces > 1)),
    )
