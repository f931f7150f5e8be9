"""Batches of searches, each for a cycle through one seed edge, and the memory that they take."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...runtime.device import GPU, Array, Device, to_host
from ...runtime.threads import thread_count
from .cycles import Cycles

# The seeds of a batch see the same edges as free. Small batches crowd less, and large ones fill a GPU.
BATCHES = 32
_MAX_BATCH_SEEDS, _MAX_BATCH_ARCS = 2**15, 2**28
_ARCS_PER_THREAD = 2**16
_SHARE_OF_MEMORY = 4


class Searches(NamedTuple):
    """Threads or warps share these out among themselves. No result depends on which takes which."""

    size: int
    seeds: Array  # int32 edges
    reach: int  # about the most arcs that one search may scan
    taken: Array  # one int32: how many seeds have been taken
    width: int
    found: Array  # int32 (seeds, width): the edges of each seed's cycle
    outcomes: Array  # int32 (seeds, 2): how many those are, and the arcs scanned


class Found(NamedTuple):
    """What a batch gave. All but `cycles` are on the host."""

    seeds: np.ndarray
    sizes: np.ndarray  # of each seed's cycle: 0 if it has none, and -1 if its search gave up
    work: int  # arcs scanned
    cycles: Cycles


GAVE_UP = -1


def batch_size(wanted: int, reach: int) -> int:
    return max(min(wanted, _MAX_BATCH_SEEDS, _MAX_BATCH_ARCS // reach), 1)


def in_batches(
    search: Callable[[Searches], object],
    device: Device,
    seeds: np.ndarray,
    reach: int,
    shape: tuple[int, int],
) -> Iterator[Found]:
    """`shape` has the seeds of a batch, and the most edges that `search` writes for one."""
    (size, width), xp = shape, device.xp
    found = xp.empty((min(size, len(seeds)), width), np.int32)
    for first in range(0, len(seeds), size):
        own = seeds[first : first + size]
        taken, outcomes = xp.zeros(1, np.int32), xp.zeros((len(own), 2), np.int32)
        search(Searches(len(own), device.put(own), reach, taken, width, found, outcomes))
        sizes, work = to_host(outcomes).T
        yield Found(own, sizes, int(work.sum()), Cycles.in_rows(found, sizes))


def threads_for(size: int, reach: int) -> int:
    return min(thread_count(), size, -(-size * reach // _ARCS_PER_THREAD))


class WarpMemory(NamedTuple):
    """For each warp, a table as in `visited.cuh` and some int32 scratch."""

    warps: int
    bits: int
    slots: Array
    words: int
    scratch: Array

    @classmethod
    def make(cls, warps: int, keys: int, words: int) -> "WarpMemory":
        """For fewer `warps` if memory is short."""
        bits = (3 * keys // 2).bit_length()
        affordable = GPU.free_bytes() // _SHARE_OF_MEMORY // (8 * 2**bits + 4 * words)
        warps = max(min(warps, affordable), 1)
        slots, scratch = GPU.xp.zeros(warps << bits, np.uint64), GPU.xp.empty(warps * words, np.int32)
        return cls(warps, bits, slots, words, scratch)
