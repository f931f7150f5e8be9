"""Exactly K blocks (Doreian and Mrvar, Social Networks 18, 1996), by annealing copies of the free clustering.

In each epoch a random vertex of each block is pinned, so no block empties. The schedule is counted in rounds.
"""

import numpy as np

from harary_kernels.graph.layout import tiled
from harary_kernels.groups.blocks import Blocks, anneal
from harary_kernels.groups.rounds import copies_for
from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array, device_of, to_host

from ...algorithms import cooling
from ...algorithms.scope import Scope
from ...core.deadline import Deadline
from ...core.messages import progress
from .factions import by_size

EPOCHS, QUENCHES = 48, 6
ARC_ROUNDS = 2**30  # of a copy, within the next two for an epoch
LEAST_ROUNDS, MOST_ROUNDS = 2, 24
# Multiples of the median weight. Cool copies keep the free clustering's shape, and hot ones start afresh.
FIRST_TEMPERATURES, COLD = (0.25, 0.6, 1.2, 2.5), 0.08


def find_blocks(scope: Scope, weight: Array, free: Array, count: int, seed: int, deadline: Deadline) -> Array:
    """For each vertex, the smallest of its block.

    `weight` is int64, and `free` has the free clustering's labels.
    """
    xp, size = scope.graph.device.xp, len(free)
    random, copies = np.random.default_rng(seed), copies_for(scope.csr)
    best, csr = _start(scope, weight, free, count), tiled(scope.csr, copies)
    record, block = _inside(scope, weight, best), xp.tile(best, copies)
    first_block = xp.repeat(xp.arange(copies, dtype=np.int32) * count, size)
    felt = to_host(abs(weight[weight != 0]))
    rounds = int(np.clip(ARC_ROUNDS // EPOCHS // max(len(scope.csr.heads), 1), LEAST_ROUNDS, MOST_ROUNDS))
    hot = np.resize(FIRST_TEMPERATURES, copies)
    schedule = cooling.geometric(hot, COLD, rounds * (EPOCHS - QUENCHES), rounds * QUENCHES)
    schedule *= np.median(felt) if len(felt) else 0
    with progress("Forming blocks", EPOCHS, "epochs") as advance:
        for epoch, temperatures in enumerate(
            np.split(schedule, EPOCHS) if len(felt) and 1 < count < size else ()
        ):
            if deadline.expired:
                break
            pinned = _one_of_each(first_block + block, copies * count, random)
            blocks = Blocks(count, weight, pinned, block, xp.empty_like(block))
            anneal(csr, copies, blocks, temperatures, int(random.integers(2**63)), deadline)
            if epoch % QUENCHES == QUENCHES - 1 or deadline.expired:
                states = block.reshape(copies, size)
                inside = to_host(((states[:, scope.source] == states[:, scope.target]) * weight).sum(axis=1))
                if inside.max() > record:
                    record, best = int(inside.max()), states[int(inside.argmax())].copy()
            advance(epoch + 1)
    smallest = xp.full(count, size, np.int32)
    xp.minimum.at(smallest, best, xp.arange(size, dtype=np.int32))
    return gather(smallest, best)


def _start(scope: Scope, weight: Array, free: Array, count: int) -> Array:
    """The largest clusters, with the rest in the last; or all, and the most loosely held vertices alone."""
    cluster, sizes = map(to_host, by_size(free))
    if (lacking := count - len(sizes)) > 0:
        source, target, amounts = map(to_host, (scope.source, scope.target, weight))
        inside = amounts * (cluster[source] == cluster[target])
        order = np.argsort(
            sum(np.bincount(end, inside, len(cluster)) for end in (source, target)), kind="stable"
        )
        staying = order[::-1][np.unique(cluster[order[::-1]], return_index=True)[1]]
        cluster[order[~np.isin(order, staying)][:lacking]] = np.arange(len(sizes), count)
    return scope.graph.device.put(np.minimum(cluster, count - 1), np.int32)


def _inside(scope: Scope, weight: Array, block: Array) -> int:
    return int(((block[scope.source] == block[scope.target]) * weight).sum())


def _one_of_each(group: Array, groups: int, random: np.random.Generator) -> Array:
    xp, (odd, shift) = device_of(group).xp, map(np.uint32, random.integers(2**32, size=2))
    rank = (xp.arange(len(group), dtype=np.uint32) + shift) * (odd | np.uint32(1))  # no two are equal
    top = xp.zeros(groups, np.uint32)
    xp.maximum.at(top, group, rank)
    return rank == gather(top, group)
