"""Sorts arcs by tail and head, in buckets that fit the cache.

Scattering each arc straight to its row would miss the cache at every step. So one pass deals the arcs into
buckets of consecutive tails, and each bucket is then radix-sorted where it lies. Every pass is stable, so
parallel edges keep the order of their indices, and edges that are already in order need no sorting by head.
"""

import numpy as np

from ...runtime.jit import in_threads, serial, slices

DIGIT_BITS = 11
DIGITS = 1 << DIGIT_BITS
ARCS_IN_BUCKET = 1 << 14
TAIL, HEAD, EDGE = range(3)


def sort_arcs(vertices: int, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, ...]:
    """Offsets, heads and edges."""
    vertex_bits = max(vertices - 1, 1).bit_length()
    bucket_bits = min((2 * len(source) // ARCS_IN_BUCKET).bit_length(), DIGIT_BITS, vertex_bits)
    low_bits = vertex_bits - bucket_bits
    tails, heads, edges = arcs = tuple(np.empty(2 * len(source), np.int32) for _ in range(3))
    bucket_ends = np.zeros((1 << bucket_bits) + 1, np.int64)
    _deal(source, target, low_bits, bucket_ends, tails, heads, edges)

    head_bits = 0 if _are_in_order(source, target) else vertex_bits
    passes = [(HEAD, shift) for shift in range(0, head_bits, DIGIT_BITS)]
    passes += [(TAIL, shift) for shift in range(0, low_bits, DIGIT_BITS)]
    steps = np.array(passes, np.int64).reshape(-1, 2)
    bounds, offsets = np.concatenate([[0], bucket_ends[:-1]]), np.zeros(vertices + 1, np.int64)

    def sort(buckets: slice) -> None:
        own = bounds[buckets.start : buckets.stop + 1]
        scratch = np.empty((2, np.diff(own).max(), 3), np.int32)
        _sort_buckets(own, steps, scratch, np.empty(DIGITS + 1, np.int64), arcs, offsets)

    shares = [share for share in slices(1 << bucket_bits) if share.start < share.stop]
    in_threads(sort, shares, len(tails) // len(shares))
    return np.cumsum(offsets, out=offsets), heads, edges


@serial
def _are_in_order(source: np.ndarray, target: np.ndarray) -> bool:
    """Whether the edges ascend, each from its lower end. Each vertex then meets its neighbours in order."""
    last = 0
    for edge in range(len(source)):
        pair = np.int64(source[edge]) << 32 | target[edge]
        if pair < last or source[edge] > target[edge]:
            return False
        last = pair
    return True


@serial
def _deal(
    source: np.ndarray,
    target: np.ndarray,
    low_bits: int,
    ends: np.ndarray,
    tails: np.ndarray,
    heads: np.ndarray,
    edges: np.ndarray,
) -> None:
    """Group the arcs by their tails' high bits, and leave each bucket's end in `ends`."""
    for edge in range(len(source)):
        ends[(source[edge] >> low_bits) + 1] += 1
        ends[(target[edge] >> low_bits) + 1] += 1
    for bucket in range(1, len(ends)):
        ends[bucket] += ends[bucket - 1]
    for edge in range(len(source)):
        for tail, head in ((source[edge], target[edge]), (target[edge], source[edge])):
            arc = ends[tail >> low_bits]
            ends[tail >> low_bits] = arc + 1
            tails[arc], heads[arc], edges[arc] = tail, head, edge


@serial
def _sort_buckets(
    bounds: np.ndarray,
    passes: np.ndarray,
    scratch: np.ndarray,
    free: np.ndarray,
    arcs: tuple[np.ndarray, ...],
    degrees: np.ndarray,
) -> None:
    """Sort each bucket by the (field, shift) digits of `passes`, and count vertex v in `degrees[v + 1]`."""
    tails, heads, edges = arcs
    for bucket in range(len(bounds) - 1):
        now, start, size = scratch[0], bounds[bucket], bounds[bucket + 1] - bounds[bucket]
        for index in range(size):
            arc = start + index
            now[index, TAIL], now[index, HEAD], now[index, EDGE] = tails[arc], heads[arc], edges[arc]
        for step in range(len(passes)):
            _sort_by_digit(now, size, passes[step, 0], passes[step, 1], free, scratch[(step + 1) % 2])
            now = scratch[(step + 1) % 2]
        for index in range(size):
            degrees[now[index, TAIL] + 1] += 1
            heads[start + index], edges[start + index] = now[index, HEAD], now[index, EDGE]


@serial
def _sort_by_digit(
    arcs: np.ndarray, size: int, field: int, shift: int, free: np.ndarray, result: np.ndarray
) -> None:
    for digit in range(len(free)):
        free[digit] = 0
    for index in range(size):
        free[((arcs[index, field] >> shift) & (DIGITS - 1)) + 1] += 1
    for digit in range(1, DIGITS):
        free[digit] += free[digit - 1]
    for index in range(size):
        digit = (arcs[index, field] >> shift) & (DIGITS - 1)
        slot = np.uint64(free[digit])
        free[digit] += 1
        for column in range(3):
            result[slot, column] = arcs[index, column]
