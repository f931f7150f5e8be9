"""Builds the structs of `frontier.cuh`, which explains them, with the kernels of `arcs.cu`."""

from typing import NamedTuple

import cupy as cp
import numpy as np

from ...runtime.arrays import sorted_order
from ...runtime.arrays.gpu import Selected, gather, offsets_of, within
from ...runtime.device import Array
from ...runtime.histograms import count_true
from ...runtime.launch import WARP, CudaModule
from ..sorting import uses_libcudf

_KERNELS = CudaModule(__file__, "arcs.cu")

LIGHT_DEGREE = 16
MAX_SEGMENT = 96
MAX_DEGREE = 2**30

# Segments and tiles grow with the graph, from the smallest sizes, while there are about this many.
SEGMENTS = 2**13
TILES = 2**21


class Schedule(NamedTuple):
    vertices: int
    segments: int
    segment_arcs: int  # the most arcs in a segment
    tiles: int
    tile_shift: int  # a tile holds 2 ** tile_shift vertices
    spans: Array  # each vertex's `Span`
    signed_heads: Array
    segment_vertex: Array
    segment_hub: Array  # the rank of the segment's vertex by degree
    segment_start: Array  # the segment's first arc, counted within its vertex
    split_hubs: int  # hubs of several segments; they have the lowest ranks

    @property
    def threads(self) -> int:
        """The most threads that a step can keep busy."""
        return WARP * (self.segments + self.tiles)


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


class Arcs:
    """A graph's arcs by their tails. Those of a leaf's edge come last, so `core` can share them with `whole`.

    Otherwise a vertex's arcs are in no set order: libcudf sorts them, and without it they are not sorted.
    """

    def __init__(self, source: Array, target: Array, negative: Array, degree: np.ndarray) -> None:
        vertices, edges, degrees = len(degree), len(source), cp.asarray(degree)
        is_leaf = within(degrees, 1, 1 if vertices > 2 else 0)  # a lone edge has no anchor
        leaves, (offsets, arcs) = Selected(is_leaf), offsets_of(degrees)
        spans, core_spans = cp.empty(vertices, cp.uint64), cp.empty(vertices, cp.uint64)
        ends = cp.empty(vertices, cp.uint32)
        _KERNELS.launch("open_spans", vertices, vertices, offsets, degrees, spans, core_spans, ends)
        if uses_libcudf(source):
            from ..sorting.libcudf import arcs_by_tail

            signed_heads, self.edges = arcs_by_tail(offsets, source, target, is_leaf)
            _KERNELS.launch("measure_core", vertices, vertices, leaves, spans, signed_heads, core_spans)
            _KERNELS.launch("sign_heads", arcs, arcs, self.edges, negative, signed_heads)
        else:
            signed_heads, self.edges = cp.empty(arcs, cp.int32), cp.empty(arcs, cp.int32)
            placed = core_spans, ends, signed_heads, self.edges
            _KERNELS.launch("place_arcs", edges, edges, source, target, negative, leaves, *placed)
        self.leaves, self.whole = leaves.indices(), _plan_schedule(spans, degrees, signed_heads)
        _KERNELS.launch("close_spans", vertices, vertices, leaves, core_spans, degrees)
        self.core = _plan_schedule(core_spans, degrees, signed_heads) if leaves.count else self.whole


def _plan_schedule(spans: Array, degrees: Array, signed_heads: Array) -> Schedule:
    """Cut the hubs into segments, and the other vertices into tiles."""
    vertices = len(spans)
    segment_arcs = min(max(len(signed_heads) // SEGMENTS // WARP, 1) * WARP, MAX_SEGMENT)
    tile_shift = min((vertices // TILES).bit_length(), 5)

    hubs = Selected(within(degrees, LIGHT_DEGREE + 1, MAX_DEGREE)).indices()
    keys, counts = cp.empty(len(hubs), cp.int64), cp.empty(len(hubs), cp.int32)
    _KERNELS.launch("measure_hubs", len(hubs), len(hubs), hubs, degrees, segment_arcs, keys, counts)
    order = sorted_order(keys)
    hubs, counts = gather(hubs, order), gather(counts, order)
    before, segments = offsets_of(counts)
    vertex, hub, start = (cp.empty(segments, cp.int32) for _ in range(3))
    _KERNELS.launch("cut_hubs", len(hubs), len(hubs), hubs, counts, before, segment_arcs, vertex, hub, start)
    return Schedule(
        vertices=vertices,
        segments=segments,
        segment_arcs=segment_arcs,
        tiles=-(-vertices >> tile_shift),
        tile_shift=tile_shift,
        spans=spans,
        signed_heads=signed_heads,
        segment_vertex=vertex,
        segment_hub=hub,
        segment_start=start,
        split_hubs=count_true(within(counts, 2, MAX_DEGREE)),
    )
