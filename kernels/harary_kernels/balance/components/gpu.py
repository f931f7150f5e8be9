"""Launches `flood.cu`, `sets.cu` and `counts.cu`."""

from typing import NamedTuple

import cupy as cp
import numpy as np

from ...graph.frontier.gpu import Frontier
from ...graph.signed import SignedCsr
from ...runtime.bitsets import MAX_BATCH
from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule

_FLOOD = CudaModule(__file__, "flood.cu")
_SETS = CudaModule(__file__, "sets.cu")
_COUNTS = CudaModule(__file__, "counts.cu")

# Union-find takes trees with about this many vertices in all, or as many as fit in two sets of rows.
_SET_VERTICES = 2**26


class Flood(NamedTuple):
    trees: int
    seed_count: int
    seeds: Array
    side: Array
    side_sizes: Array
    reached: Array  # rows: whether a flood holds the vertex
    announced: Array  # for each split hub, the last round in which it announced
    flooded: Array  # for each side and tree, the size of its flood
    flooded_before: Array  # for each tree, both floods' size one round earlier
    active: Array  # one row: the trees that are still being flooded
    winner: Array


class DisjointSets(NamedTuple):
    entries: int
    words: int
    slot_bits: int  # there are 2 ** slot_bits slots
    used_slots: int
    trees: Array
    side: Array
    parent: Array
    size: Array
    largest: Array  # for each slot: size, root and side of its largest component, from the top bit down


def side_sizes(side: Array, trees: int) -> Array:
    sizes = cp.zeros(trees, cp.int32)
    _COUNTS.launch_resident("side_sizes", len(side), len(side), side, trees, sizes)
    return sizes


def flood_sides(graph: SignedCsr, side: Array, sizes: Array, seeds: Array) -> np.ndarray:
    schedule = graph.arcs.whole
    flood = Flood(
        trees=len(sizes),
        seed_count=len(seeds),
        seeds=seeds,
        side=side,
        side_sizes=sizes,
        reached=cp.zeros(side.shape, cp.uint32),
        announced=cp.zeros(schedule.split_hubs, cp.int32),
        flooded=cp.zeros((2, MAX_BATCH), cp.int32),
        flooded_before=cp.zeros(len(sizes), cp.int32),
        active=cp.empty(WARP, cp.uint32),
        winner=cp.empty(len(sizes), cp.int8),
    )
    _FLOOD.launch_resident("flood_sides", schedule.threads, schedule, Frontier.empty(schedule), flood)
    return flood.winner.get()


def decide_sides(graph: SignedCsr, side: Array, undecided: np.ndarray) -> np.ndarray:
    vertices, edges, words = graph.vertices, len(graph.source), side.shape[1]
    most = min(max(_SET_VERTICES // vertices, words), (2**31 - 1) // vertices)
    bits = min(most.bit_length() - 1, (len(undecided) - 1).bit_length())
    parent, size = cp.empty(vertices << bits, cp.int32), cp.empty(vertices << bits, cp.int32)
    trees, largest = cp.asarray(undecided), cp.zeros(len(undecided), cp.uint64)
    for start in range(0, len(undecided), 1 << bits):
        used = min(1 << bits, len(undecided) - start)
        work = DisjointSets(
            len(parent), words, bits, used, trees[start:], side, parent, size, largest[start:]
        )
        _SETS.launch("start_sets", len(parent), work)
        _SETS.launch("unite_sides", edges << bits, work, edges, graph.source, graph.target)
        _SETS.launch("measure_sets", len(parent), work)
    return largest.get() & 1


def count_majorities(side: Array, winner: Array, counted: Array, majority_counts: Array) -> None:
    _COUNTS.launch("count_majorities", len(side), *side.shape, side, winner, counted, majority_counts)
