"""The twins of `coarsening.cu` and `fusion.cu`. That of `moves.cu` is in `cpu_moves.py`."""

import numpy as np

from ..graph.connectivity.cpu import find_root, unite
from ..matching.rules import FREE, Edges
from ..runtime.hashing import below, draw
from ..runtime.jit import in_place, serial
from .cpu_moves import gain_alone, interaction, move_vertices
from .level import Level

__all__ = ["move_vertices"]


def bonds(level: Level, labels: np.ndarray) -> Edges:
    """The positive edges inside clusters."""
    capacity = level.arcs // 2 + 1
    found = Edges(
        capacity, np.empty(capacity, np.int32), np.empty(capacity, np.int32), np.empty(capacity, np.float64)
    )
    size = _list_bonds(level, labels, found)
    return Edges(size, *(column[:size] for column in found.columns))


def strong_weights(level: Level, bonds: Edges) -> np.ndarray:
    """The weights of `bonds`, with 0 for those under three quarters of the heaviest at each of their ends."""
    weights = np.empty(bonds.size)
    _keep_strong(bonds, np.zeros(level.vertices, np.int64), weights)
    return weights


def connected_parts(level: Level, labels: np.ndarray) -> np.ndarray:
    parent = np.arange(level.vertices, dtype=np.int32)
    _unite_bonds(level, labels, parent)
    return parent


def choose_hosts(bonds: Edges, mate: np.ndarray, seed: int) -> np.ndarray:
    """For a free vertex, its neighbour by the heaviest bond; otherwise the vertex itself."""
    host = np.arange(len(mate), dtype=np.int32)
    _offer_hosts(bonds, mate, seed, host, np.zeros(len(mate), np.float32))
    return host


def contract(level: Level, group: np.ndarray, groups: int) -> tuple[np.ndarray, ...]:
    """The offsets, tails, heads and weights of the contracted graph."""
    offsets = np.zeros(groups + 1, np.int64)
    heads, weights = np.empty_like(level.heads), np.empty_like(level.weights)
    _merge_rows(level, group, group.argsort(), np.full(groups, -1, np.int64), offsets, heads, weights)
    arcs = offsets[-1]
    result = offsets, np.empty(arcs, np.int32), np.empty(arcs, np.int32), np.empty(arcs, np.int64)
    _transpose(offsets.copy(), heads, weights, *result)
    return result


def distort(level: Level, quarters: int, spread: int, seed: int) -> np.ndarray:
    weights = np.empty_like(level.weights)
    _distort(level, quarters, spread, seed, weights)
    return weights


def fuse(level: Level, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    region = np.arange(level.vertices, dtype=np.int32)
    gain = np.zeros(level.vertices, np.int64)
    _weigh_regions(level, old, new, region, gain)
    return np.where(gain[region] >= 0, new, old)


@serial
def disagreement(level: Level, labels: np.ndarray) -> int:
    twice = 0
    for arc in range(level.arcs):
        inside = labels[level.tails[arc]] == labels[level.heads[arc]]
        twice += max(level.weights[arc], 0) - inside * level.weights[arc]
    return twice // 2


@in_place
def _distort(level: Level, quarters: int, spread: int, seed: int, weights: np.ndarray) -> None:
    for arc in range(level.arcs):
        a, b, weight = np.int64(level.tails[arc]), np.int64(level.heads[arc]), level.weights[arc]
        factor = 256 - spread + below(draw(seed, min(a, b) << 32 | max(a, b)), 2 * spread + 1)
        weights[arc] = weight * factor * (quarters if weight < 0 else 4) >> 10


@serial
def _list_bonds(level: Level, labels: np.ndarray, found: Edges) -> int:
    """Every arc is written and only a bond is kept, because a branch here would be mispredicted."""
    size = 0
    for arc in range(level.arcs):
        tail, head, weight = level.tails[arc], level.heads[arc], level.weights[arc]
        found.source[size], found.target[size], found.weight[size] = tail, head, weight
        size += (tail < head) & (weight > 0) & (labels[tail] == labels[head])
    return size


@in_place
def _unite_bonds(level: Level, labels: np.ndarray, parent: np.ndarray) -> None:
    for vertex in range(level.vertices):
        for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
            head = level.heads[arc]
            if head > vertex:
                break
            if level.weights[arc] > 0 and labels[vertex] == labels[head]:
                unite(parent, vertex, head)
    for vertex in range(level.vertices):
        parent[vertex] = parent[parent[vertex]]


@in_place
def _keep_strong(bonds: Edges, heaviest: np.ndarray, weights: np.ndarray) -> None:
    for bond in range(bonds.size):
        for end in (bonds.source[bond], bonds.target[bond]):
            heaviest[end] = max(heaviest[end], np.int64(bonds.weight[bond]))
    for bond in range(bonds.size):
        rival = min(heaviest[bonds.source[bond]], heaviest[bonds.target[bond]])
        weights[bond] = bonds.weight[bond] * (4 * np.int64(bonds.weight[bond]) >= 3 * rival)


@serial
def _offer_hosts(bonds: Edges, mate: np.ndarray, seed: int, host: np.ndarray, heaviest: np.ndarray) -> None:
    for bond in range(bonds.size):
        a, b, offer = bonds.source[bond], bonds.target[bond], np.float32(bonds.weight[bond])
        for vertex, neighbour in ((a, b), (b, a)):
            if mate[vertex] != FREE or offer < heaviest[vertex]:
                continue
            shuffle = np.int64(draw(seed, vertex) >> np.uint64(33))
            if offer > heaviest[vertex] or neighbour ^ shuffle > host[vertex] ^ shuffle:
                heaviest[vertex], host[vertex] = offer, neighbour


@serial
def _merge_rows(
    level: Level,
    group: np.ndarray,
    by_group: np.ndarray,
    latest_arc_to: np.ndarray,
    offsets: np.ndarray,
    heads: np.ndarray,
    weights: np.ndarray,
) -> None:
    arcs = 0
    for vertex in by_group:
        tail = group[vertex]
        for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
            head = group[level.heads[arc]]
            if head == tail:
                continue
            if latest_arc_to[head] >= offsets[tail]:
                weights[latest_arc_to[head]] += level.weights[arc]
            else:
                latest_arc_to[head], heads[arcs], weights[arcs] = arcs, head, level.weights[arc]
                arcs += 1
        offsets[tail + 1] = arcs


@in_place
def _transpose(
    free: np.ndarray,
    old_heads: np.ndarray,
    old_weights: np.ndarray,
    offsets: np.ndarray,
    tails: np.ndarray,
    heads: np.ndarray,
    weights: np.ndarray,
) -> None:
    """The graph is symmetric, so this only sorts each vertex's arcs."""
    for head in range(len(offsets) - 1):
        for old in range(offsets[head], offsets[head + 1]):
            tail = old_heads[old]
            arc = free[tail]
            free[tail], tails[old], heads[arc], weights[arc] = arc + 1, head, head, old_weights[old]


@serial
def _weigh_regions(
    level: Level, old: np.ndarray, new: np.ndarray, region: np.ndarray, gain: np.ndarray
) -> None:
    for vertex in range(level.vertices):
        if old[vertex] == new[vertex]:
            continue
        for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
            head = level.heads[arc]
            joint = interaction(old[vertex], new[vertex], old[head], new[head])
            alone = gain_alone(old[vertex], new[vertex], old[head])
            gain[vertex] += level.weights[arc] * (2 * alone + joint)
            if joint:
                unite(region, vertex, head)
    for vertex in range(level.vertices):
        region[vertex] = find_root(region, vertex)
        if region[vertex] != vertex:
            gain[region[vertex]] += gain[vertex]
