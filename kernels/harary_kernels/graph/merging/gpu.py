"""Launches `merging.cu`."""

from typing import Any, NamedTuple

import cupy as cp

from ...runtime.arrays.gpu import offsets_of
from ...runtime.device import Array
from ...runtime.launch import CudaModule
from . import Terms

_KERNELS = CudaModule(__file__, "merging.cu")


class Spans(NamedTuple):
    top: Array
    depth: Array
    largest: Array


def flag_changes(edge_weight: Array, edge: Array, weight: Array, averages: bool) -> Array:
    changes = cp.zeros(len(edge_weight), bool)
    _KERNELS.launch("flag_changes", len(edge), len(edge), edge, weight, edge_weight, averages, changes)
    return changes


def merge_terms(terms: Terms, edge: Array, edges: Any, averages: bool, threshold: float, kept: Array) -> bool:
    pairs = len(edge)
    spans = Spans(cp.zeros(pairs, cp.int32), cp.zeros(pairs, cp.int32), cp.zeros(pairs, cp.uint64))
    _KERNELS.launch("measure_terms", terms.size, terms, spans)
    counts = cp.empty(pairs, cp.int32)
    _KERNELS.launch("count_limbs", pairs, pairs, spans, counts)
    offsets, size = offsets_of(counts)
    limbs, overflows = cp.zeros(size, cp.int64), cp.zeros(1, bool)
    _KERNELS.launch("add_terms", terms.size, terms, spans, offsets, limbs)
    _KERNELS.launch(
        "round_sums", pairs, pairs, edge, spans, offsets, limbs, averages, threshold, edges, kept, overflows
    )
    return bool(overflows.get()[0])
