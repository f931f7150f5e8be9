"""Seeded signed graphs with planted factions: a degree-corrected block model with an exact edge count.

An edge is positive inside a faction and negative between two; then an exact share of the signs is flipped.
Both ends of an edge are drawn with a chance that falls as a power of the vertex's rank in its faction, which
gives the degrees a power-law tail. A random tree is laid first, so the graph and each faction are connected.

A pair is one integer, `low id << 32 | high id << 1 | joins two factions`, so that sorting finds the repeats.
Ids are shuffled before pairs are packed, so neither an id nor the order of the rows gives the truth away.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pyarrow as pa

from ..core.columns import Column, to_arrow
from ..core.errors import UsageError
from ..core.options.generate import GenerateOptions

EDGES_PER_VERTEX = 10
USUAL_BETWEEN = 0.25
DRAWN_AT_ONCE = 1 << 16
PEAK_BYTES_PER_EDGE = 32
PEAK_BYTES_PER_VERTEX = 64


def generate(options: GenerateOptions) -> tuple[pa.Table, pa.Table]:
    """The edges of the graph that `options` describe, and the faction of each vertex."""
    edge_count = _edge_count(options)
    sizes = _faction_sizes(options)
    between = _edges_between(options, sizes, edge_count)
    model = _Model(sizes, options.skew, np.random.default_rng(options.seed))
    pairs = np.concatenate([model.pairs(edge_count - between, False), model.pairs(between, True)])
    pairs.sort(kind="stable")  # merges the two sorted runs

    sign = 1 - 2 * (pairs.astype(np.int8) & 1)
    source, target = (pairs >> 32).astype(np.int32), pairs.astype(np.int32) >> 1
    del pairs
    sign[model.random.choice(edge_count, round(options.noise * edge_count), False, shuffle=False)] *= -1
    faction = np.empty(options.nodes, np.int32)
    faction[model.ids] = model.faction
    edges = {
        "source": Column(source, "The lower id"),
        "target": Column(target, "The higher id"),
        "sign": Column(sign, "+1 or -1"),
    }
    truth = {
        "node": Column(np.arange(options.nodes, dtype=np.int32), "The vertex's id"),
        "faction": Column(faction, "The faction that it was planted in; 0 is the largest"),
    }
    return to_arrow(edges), to_arrow(truth)


def _pairs_among(vertices: int) -> int:
    return vertices * (vertices - 1) // 2


def _edge_count(options: GenerateOptions) -> int:
    nodes, most = options.nodes, _pairs_among(options.nodes)
    edges = options.edges or min(EDGES_PER_VERTEX * nodes, most)
    if edges > most:
        raise UsageError(f"{nodes:,} vertices hold at most {most:,} edges, not {edges:,}. Raise --nodes.")
    if edges < nodes - 1:
        raise UsageError(f"{nodes:,} connected vertices need {nodes - 1:,} edges or more, not {edges:,}.")
    needed = PEAK_BYTES_PER_EDGE * edges + PEAK_BYTES_PER_VERTEX * nodes
    if needed > (free := psutil.virtual_memory().available):
        raise UsageError(f"{edges:,} edges need about {needed / 1e9:,.1f} GB; {free / 1e9:,.1f} GB is free.")
    return edges


def _faction_sizes(options: GenerateOptions) -> np.ndarray:
    """One vertex for each faction, and the rest in shares that fall geometrically."""
    spare = options.nodes - options.factions
    if spare < 0:
        raise UsageError(f"{options.nodes:,} vertices cannot form {options.factions:,} factions.")
    shares = np.geomspace(options.imbalance, 1, options.factions).cumsum()
    return np.sort(1 + np.diff(np.rint(shares / shares[-1] * spare).astype(np.int64), prepend=0))[::-1]


def _capacity(sizes: np.ndarray, between: bool) -> int:
    """The pairs of vertices that lie in two factions, or else in one."""
    inside = int((sizes * (sizes - 1) // 2).sum())
    return _pairs_among(int(sizes.sum())) - inside if between else inside


def _edges_between(options: GenerateOptions, sizes: np.ndarray, edges: int) -> int:
    least = max(options.factions - 1, edges - _capacity(sizes, False))
    most = min(_capacity(sizes, True), edges - (options.nodes - options.factions))
    if options.between is None:
        return min(max(round(USUAL_BETWEEN * edges), least), most)
    wanted = round(options.between * edges)
    if not least <= wanted <= most:
        raise UsageError(
            f"between = {options.between:g} asks for {wanted:,} edges between factions, but a connected "
            f"graph of this size has {least:,} to {most:,}."
        )
    return wanted


class _Model:
    """The vertices in a row, faction after faction, each faction's hubs first."""

    def __init__(self, sizes: np.ndarray, skew: float, random: np.random.Generator) -> None:
        self.sizes, self.starts, self.skew, self.random = sizes, sizes.cumsum() - sizes, skew, random
        self.faction = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self.ids = random.permutation(len(self.faction)).astype(np.int32)

    def pairs(self, wanted: int, between: bool) -> np.ndarray:
        """`wanted` distinct pairs of one kind, in order. Once hubs fill up, the draws favour them less."""
        pairs, skew = np.sort(self._tree_pairs(between)), self.skew
        while missing := wanted - len(pairs):
            crowded = 2 * wanted > _capacity(self.sizes, between)
            fresh = self._every_pair(between) if crowded else self._drawn_pairs(missing, between, skew)
            fresh = _not_in(pairs, fresh)
            if len(fresh) > missing:
                fresh = np.delete(fresh, self.random.choice(len(fresh), len(fresh) - missing, replace=False))
            elif 2 * len(fresh) < missing:
                skew /= 2
            pairs = np.concatenate([pairs, fresh])
            pairs.sort(kind="stable")
        return pairs

    def _tree_pairs(self, between: bool) -> np.ndarray:
        """Each faction's first hub tied to an earlier one's, or each other vertex to one above it in rank."""
        if between:
            parent = _ranks(self.random, np.arange(1, len(self.sizes)), self.skew)
            return self._packed(self.starts[1:], self.starts[parent], between)
        child = np.delete(np.arange(len(self.ids)), self.starts)
        start = self.starts[self.faction[child]]
        return self._packed(child, start + _ranks(self.random, child - start, self.skew), between)

    def _drawn_pairs(self, count: int, between: bool, skew: float) -> np.ndarray:
        """About `count` pairs, repeats included. Each piece has its own stream, so threads change nothing."""
        streams = self.random.spawn(-(-count // DRAWN_AT_ONCE))
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            return np.concatenate(list(pool.map(lambda random: self._draw(random, between, skew), streams)))

    def _draw(self, random: np.random.Generator, between: bool, skew: float) -> np.ndarray:
        first = second = self._faction_at(random.integers(len(self.ids), size=DRAWN_AT_ONCE))
        if between:
            size = self.sizes[first]
            outside = _ranks(random, len(self.ids) - size, 0)
            second = self._faction_at(outside + size * (outside >= self.starts[first]))
        one, other = (self.starts[end] + _ranks(random, self.sizes[end], skew) for end in (first, second))
        return self._packed(one, other, between)[one != other]

    def _every_pair(self, between: bool) -> np.ndarray:
        vertex, faction_end = np.arange(len(self.ids)), (self.starts + self.sizes)[self.faction]
        first, end = (faction_end, len(self.ids)) if between else (vertex + 1, faction_end)
        counts = end - first
        partner = np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts)
        return self._packed(np.repeat(vertex, counts), partner, between)

    def _faction_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts[1:], places, side="right")

    def _packed(self, one: np.ndarray, other: np.ndarray, between: bool) -> np.ndarray:
        one, other = self.ids[one], self.ids[other]
        return np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other) << 1 | between


def _ranks(random: np.random.Generator, limits: np.ndarray, skew: float) -> np.ndarray:
    """A rank under each limit, with a chance in proportion to rank ** -skew."""
    return (limits * random.random(len(limits)) ** (1 / (1 - skew))).astype(np.int64)


def _not_in(known: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The distinct `pairs` that the sorted array `known` lacks. Sorts `pairs` in place."""
    pairs.sort()
    wanted = np.ones(len(pairs), bool)
    wanted[1:] = pairs[1:] != pairs[:-1]
    if len(known) < len(pairs):
        places = np.searchsorted(pairs, known).clip(max=len(pairs) - 1)
        wanted[places[pairs[places] == known]] = False
    elif len(known):
        wanted &= known.take(np.searchsorted(known, pairs), mode="clip") != pairs
    return pairs[wanted]
