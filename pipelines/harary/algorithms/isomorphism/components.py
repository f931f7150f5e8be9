"""Lays out the components that refinement could not tell apart, for walks and for the search."""

import numpy as np

from harary_kernels.graph.csr import build_csr
from harary_kernels.graph.layout import starts_of
from harary_kernels.isomorphism.refinement import ColouredGraph, Components, combine
from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.device import Array

from .grouping import paired, ranks, sum_by


def lay_out(
    graph: ColouredGraph, component: Array, count: int, seed: int, by_hash: bool = False
) -> tuple[Components, Array]:
    """The `count` components of `graph` one after another, and where each vertex has gone.

    Weights `by_hash` may collide, but they depend on no other component.
    """
    xp, vertices = graph.device.xp, len(component)
    order = sorted_order(component)
    place = xp.empty(vertices, np.int32)
    place[order] = xp.arange(vertices, dtype=np.int32)
    first = starts_of(xp.bincount(component, minlength=count))
    low, high, weights = _merge_parallel_edges(place[graph.source], place[graph.target], graph, seed, by_hash)
    csr = build_csr(vertices, low, high)
    downward = csr.heads != high[csr.edges]
    heads = csr.heads - first[component[order]].astype(np.int32)[csr.heads]
    return Components(
        first, graph.colour[order], csr.offsets, heads, weights[csr.edges + len(low) * downward]
    ), place


def _merge_parallel_edges(
    source: Array, target: Array, graph: ColouredGraph, seed: int, by_hash: bool
) -> tuple[Array, ...]:
    """The lower and higher end of each joined pair, and the weights of all upward, then all downward arcs."""
    device, xp = graph.device, graph.device.xp
    if len(source) == 0:
        return source, target, xp.zeros(0, np.uint32)
    pair = ranks(paired(xp.minimum(source, target), xp.maximum(source, target)))
    pairs = int(pair.max()) + 1
    low, high = xp.empty((2, pairs), np.int32)
    low[pair], high[pair] = xp.minimum(source, target), xp.maximum(source, target)

    label = combine(xp.full(len(pair), seed, np.uint64), graph.label)
    against = (source > target) & graph.directed, (source < target) & graph.directed
    sums = xp.concatenate([sum_by(pair, combine(label, each), pairs) for each in against])
    if by_hash:
        return low, high, combine(sums, xp.roll(sums, pairs)).astype(np.uint32) | np.uint32(1)
    kind = ranks(sums)
    kind = ranks(paired(kind, xp.roll(kind, pairs)))  # with its reverse, which it then determines exactly
    distinct = np.random.default_rng(seed).choice(2**31, int(kind.max()) + 1, replace=False)
    return low, high, device.put(2 * distinct + 1, np.uint32)[kind]
