"""Launches `triangles.cu`."""

import cupy as cp
import numpy as np

from ..runtime.arrays import gather, sorted_order
from ..runtime.bitsets import MAX_BATCH
from ..runtime.device import Array
from ..runtime.launch import CudaModule
from . import DYADS, Oriented

_KERNELS = CudaModule(__file__, "triangles.cu")


def orient(degree: Array, source: Array, target: Array, sign: Array) -> tuple[Array, ...]:
    arcs, vertices = len(source), len(degree)
    keys, tails, heads = cp.empty(arcs, cp.int64), cp.empty(arcs, cp.int32), cp.empty(arcs, cp.int32)
    _KERNELS.launch("key_arcs", arcs, arcs, degree, source, target, sign, keys)
    order, offsets = sorted_order(keys), cp.empty(vertices + 1, cp.int64)
    _KERNELS.launch("unpack_arcs", arcs, arcs, gather(keys, order), tails, heads)
    _KERNELS.launch("find_offsets", vertices + 1, vertices, arcs, tails, offsets)
    return offsets, tails, heads, order


def take_census(graph: Oriented, at_edges: Array, at_vertices: Array) -> np.ndarray:
    totals, at_arcs = cp.zeros(4, cp.uint64), cp.zeros(graph.arcs, cp.uint64)
    _KERNELS.launch_resident("take_census", graph.arcs, graph, at_arcs, totals)
    _KERNELS.launch("share_out", graph.arcs, graph, at_arcs, at_edges, at_vertices)
    at_vertices >>= 1
    return totals.get().view(np.int64)


def count_in_samples(graph: Oriented, negative: Array) -> np.ndarray:
    totals = cp.zeros((3, MAX_BATCH), cp.uint64)
    _KERNELS.launch_resident("count_in_samples", graph.arcs, graph, negative, negative.shape[1], totals)
    return totals.get().view(np.int64)


def count_by_dyads(graph: Oriented, dyads: Array) -> np.ndarray:
    totals = cp.zeros(DYADS**3, cp.uint64)
    _KERNELS.launch_resident("count_by_dyads", graph.arcs, graph, dyads, totals)
    return totals.get().view(np.int64)
