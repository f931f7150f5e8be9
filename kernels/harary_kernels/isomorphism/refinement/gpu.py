"""Launches `colours.cu` and `walks.cu`."""

import cupy as cp

from ...runtime.device import Array
from ...runtime.launch import BLOCK, CudaModule
from . import LANES, ColouredGraph, Components, Walks

_COLOURS = CudaModule(__file__, "colours.cu")
_WALKS = CudaModule(__file__, "walks.cu")


def combine(keys: Array, values: Array) -> Array:
    hashes = cp.empty_like(keys)
    _COLOURS.launch("combine", len(keys), len(keys), keys, values, hashes)
    return hashes


def sum_neighbours(graph: ColouredGraph) -> Array:
    sums, edges = cp.zeros_like(graph.colour), len(graph.source)
    _COLOURS.launch("sum_neighbours", edges, graph, edges, sums)
    return sums


def walk_signatures(components: Components, walks: Walks) -> Array:
    sizes = components.first[walks.component + 1] - components.first[walks.component]
    rows_before = cp.cumsum(sizes) - sizes
    held, received = cp.empty((2, int(sizes.sum()), LANES), cp.uint32)
    signatures = cp.zeros(walks.one_end.shape, cp.uint32)
    _WALKS.launch(
        "walk_groups", len(sizes) * BLOCK, components, walks, rows_before, held, received, signatures
    )
    return signatures
