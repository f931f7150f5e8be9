"""Launches `coarsening.cu`, `moves.cu` and `fusion.cu`."""

from typing import NamedTuple

import cupy as cp
import numpy as np

from ..matching.rules import Edges
from ..runtime.arrays.gpu import Selected, offsets_of
from ..runtime.device import Array
from ..runtime.launch import CudaModule
from .level import UNBOUNDED, Level

_COARSENING = CudaModule(__file__, "coarsening.cu")
_MOVES = CudaModule(__file__, "moves.cu")
_FUSION = CudaModule(__file__, "fusion.cu")

EMPTY = -1


class _State(NamedTuple):
    labels: Array
    mood: Array
    bound: Array
    own: Array
    accompanied: Array
    best: Array
    wish: Array
    urge: Array
    slack: Array
    slot: Array
    slot_label: Array
    slot_weight: Array
    any_wish: Array
    converged: Array
    barrier: Array


def bonds(level: Level, labels: Array) -> Edges:
    """The positive edges inside clusters, in any order."""
    room, count = level.arcs // 2, cp.zeros(1, cp.uint32)
    columns = cp.empty(room, cp.int32), cp.empty(room, cp.int32), cp.empty(room, cp.float64)
    _COARSENING.launch("list_bonds", level.arcs, level, labels, count, *columns)
    size = int(count.get()[0])
    return Edges(size, *(column[:size] for column in columns))


def strong_weights(level: Level, bonds: Edges) -> Array:
    heaviest, weights = cp.zeros(level.vertices, cp.uint64), cp.empty(bonds.size, cp.float64)
    _COARSENING.launch("find_heaviest", bonds.size, bonds, heaviest)
    _COARSENING.launch("keep_strong", bonds.size, bonds, heaviest, weights)
    return weights


def connected_parts(level: Level, labels: Array) -> Array:
    parent = cp.arange(level.vertices, dtype=cp.int32)
    _FUSION.launch("unite_bonds", level.arcs, level, labels, parent)
    _FUSION.launch("name_parts", level.vertices, level.vertices, parent)
    return parent


def disagreement(level: Level, labels: Array) -> int:
    twice = cp.zeros(1, cp.int64)
    _FUSION.launch_resident("weigh_disagreement", level.arcs, level, labels, twice)
    return int(twice.get()[0]) // 2


def distort(level: Level, quarters: int, spread: int, seed: int) -> Array:
    weights = cp.empty(level.arcs, cp.int64)
    _COARSENING.launch("distort", level.arcs, level, quarters, spread, seed, weights)
    return weights


def choose_hosts(bonds: Edges, mate: Array, seed: int) -> Array:
    """For a free vertex, its neighbour by the heaviest bond; otherwise the vertex itself."""
    best, host = cp.zeros(len(mate), cp.uint64), cp.empty(len(mate), cp.int32)
    _COARSENING.launch("offer_hosts", bonds.size, bonds, mate, seed, best)
    _COARSENING.launch("accept_hosts", len(mate), len(mate), best, seed, host)
    return host


def contract(level: Level, group: Array, groups: int) -> tuple[Array, ...]:
    """The offsets, tails, heads and weights of the contracted graph."""
    keys, flags = cp.empty(level.arcs, cp.int64), cp.empty(level.arcs, bool)
    _COARSENING.launch("key_arcs", level.arcs, level, group, keys, flags)
    between = Selected(flags)
    keys, size = between.take(keys), between.count
    order, first = cp.argsort(keys), cp.empty(size, cp.int32)
    _COARSENING.launch("flag_firsts", size, size, keys, order, first)
    before, arcs = offsets_of(first)
    merged = cp.empty(arcs, cp.int32), cp.empty(arcs, cp.int32), cp.zeros(arcs, cp.int64)
    _COARSENING.launch(
        "merge_arcs", size, size, keys, order, first, before, between.take(level.weights), *merged
    )
    offsets = cp.searchsorted(merged[0], cp.arange(groups + 1, dtype=cp.int32))
    return offsets.astype(cp.int64, copy=False), *merged


def move_vertices(level: Level, labels: Array, temperatures: np.ndarray, seed: int, first_sweep: int) -> bool:
    state = _State(
        labels,
        mood=cp.empty(level.vertices, cp.uint8),
        bound=cp.full(level.vertices, UNBOUNDED, cp.int64),
        own=cp.empty(level.vertices, cp.int64),
        accompanied=cp.empty(level.vertices, cp.uint8),
        best=cp.empty(level.vertices, cp.int64),
        wish=cp.empty(level.vertices, cp.int32),
        urge=cp.empty(level.vertices, cp.int64),
        slack=cp.empty(level.vertices, cp.int64),
        slot=cp.empty(level.arcs, cp.uint32),
        slot_label=cp.full(2 * level.arcs, EMPTY, cp.int32),
        slot_weight=cp.zeros(2 * level.arcs, cp.int64),
        any_wish=cp.zeros(len(temperatures), bool),
        converged=cp.zeros(1, bool),
        barrier=cp.zeros(1, cp.uint32),
    )
    schedule = len(temperatures), cp.asarray(temperatures), seed, first_sweep
    _MOVES.launch_resident("move_vertices", max(level.arcs, 1), level, state, *schedule)
    return bool(state.converged[0])


def fuse(level: Level, old: Array, new: Array) -> Array:
    region = cp.arange(level.vertices, dtype=cp.int32)
    share, gain = cp.zeros((2, level.vertices), cp.int64)
    _FUSION.launch("link_regions", level.arcs, level, old, new, region, share)
    _FUSION.launch("weigh_regions", level.vertices, level.vertices, share, region, gain)
    return cp.where(gain.take(region) >= 0, new, old)
