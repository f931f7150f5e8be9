"""Launches `coarsening.cu`, `moves.cu` and `fusion.cu`."""

from typing import NamedTuple

import cupy as cp
import numpy as np

from ..matching.rules import Edges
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
    """The positive edges inside clusters."""
    arcs = cp.flatnonzero((level.tails < level.heads) & (level.weights > 0) & _inside(level, labels))
    weight = level.weights.take(arcs).astype(cp.float64)
    return Edges(len(arcs), level.tails.take(arcs), level.heads.take(arcs), weight)


def disagreement(level: Level, labels: Array) -> int:
    return int((cp.maximum(level.weights, 0) - _inside(level, labels) * level.weights).sum()) // 2


def choose_hosts(bonds: Edges, mate: Array, seed: int) -> Array:
    """For a free vertex, its neighbour by the heaviest bond; otherwise the vertex itself."""
    best, host = cp.zeros(len(mate), cp.uint64), cp.empty(len(mate), cp.int32)
    _COARSENING.launch("offer_hosts", bonds.size, bonds, mate, seed, best)
    _COARSENING.launch("accept_hosts", len(mate), len(mate), best, seed, host)
    return host


def contract(level: Level, group: Array, groups: int) -> tuple[Array, ...]:
    """The offsets, tails, heads and weights of the contracted graph."""
    tails, heads = group.take(level.tails), group.take(level.heads)
    between = cp.flatnonzero(tails != heads)
    keys = (tails.astype(cp.int64) << 32 | heads).take(between)
    order = cp.argsort(keys)
    keys = keys.take(order)
    first = cp.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    rank = cp.cumsum(first, dtype=cp.int64)
    arcs = int(rank[-1]) if len(rank) else 0
    merged = cp.empty(arcs, cp.int32), cp.empty(arcs, cp.int32), cp.zeros(arcs, cp.int64)
    _COARSENING.launch(
        "merge_arcs", len(keys), len(keys), keys, between.take(order), rank, level.weights, *merged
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


def _inside(level: Level, labels: Array) -> Array:
    return labels.take(level.tails) == labels.take(level.heads)
