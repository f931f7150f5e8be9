"""The Numba twin of `nulls.cu`. The loops over the samples of one edge compile to SIMD."""

import numpy as np

from ..runtime.jit import in_place, in_threads, serial, slices
from . import Permutation

u32 = np.uint32


def shuffle(permutation: Permutation, keys: np.ndarray, rows: np.ndarray) -> None:
    low, high = keys.astype(u32), (keys >> np.uint64(32)).astype(u32) | u32(1)
    round_keys = low + high * np.arange(1, 2 * permutation.rounds + 1, dtype=u32)[:, None]
    in_threads(
        lambda own: _shuffle(permutation, round_keys, own.start, rows[own]), slices(len(rows)), rows.size
    )


def toss(chances: np.ndarray, keys: np.ndarray, rows: np.ndarray) -> None:
    low, high = keys.astype(u32), (keys >> np.uint64(32)).astype(u32)
    in_threads(lambda own: _toss(chances, low, high, own.start, rows[own]), slices(len(rows)), rows.size)


@serial
def _scramble(value: np.uint32, key: np.uint32) -> np.uint32:
    x = u32(u32(value ^ key) * u32(0x7FEB352D))
    return u32(u32(x ^ x >> u32(15)) * u32(0x846CA68B))


@serial
def _moved(place: np.uint32, random: np.uint32, size: np.uint32) -> np.uint32:
    total = u32(place + u32(np.uint64(random) * np.uint64(size) >> np.uint64(32)))
    return min(total, u32(total - size))


@in_place
def _move(places: np.ndarray, others: np.ndarray, keys: np.ndarray, size: np.uint32) -> None:
    for sample in range(len(places)):
        places[sample] = _moved(places[sample], _scramble(others[sample], keys[sample]), size)


@serial
def _shuffle(grid: Permutation, keys: np.ndarray, first: int, rows: np.ndarray) -> None:
    samples, height, width = keys.shape[1], u32(grid.rows), u32(grid.columns)
    row, column, flags = (
        np.empty(samples, u32),
        np.empty(samples, u32),
        np.zeros(32 * rows.shape[1], np.uint8),
    )
    for edge in range(len(rows)):
        row.fill((first + edge) // grid.columns)
        column.fill((first + edge) % grid.columns)
        for at in range(0, len(keys), 2):
            _move(column, row, keys[at], width)
            _move(row, column, keys[at + 1], height)
        for sample in range(samples):
            place = u32(row[sample] * width + column[sample])
            flags[sample] = (place < u32(grid.negative)) + 2 * (place >= u32(grid.edges))
        for eight, word in enumerate(flags.view(np.uint64)):
            for sample in range(8 * eight, 8 * eight + 8 * ((word & np.uint64(0x0202020202020202)) > 0)):
                if flags[sample] == 2:
                    flags[sample] = (
                        _walk_on(grid, keys[:, sample], row[sample], column[sample]) < grid.negative
                    )
        _pack(flags, rows[edge])


@serial
def _walk_on(grid: Permutation, keys: np.ndarray, row: np.uint32, column: np.uint32) -> int:
    while row * grid.columns + column >= grid.edges:
        for at in range(0, len(keys), 2):
            column = _moved(column, _scramble(row, keys[at]), u32(grid.columns))
            row = _moved(row, _scramble(column, keys[at + 1]), u32(grid.rows))
    return int(row * grid.columns + column)


@serial
def _toss(chances: np.ndarray, low: np.ndarray, high: np.ndarray, first: int, rows: np.ndarray) -> None:
    flags = np.zeros(32 * rows.shape[1], np.uint8)
    for edge in range(len(rows)):
        chance = chances[first + edge]
        for sample in range(len(low)):
            x = _scramble(u32(first + edge), low[sample])
            flags[sample] = u32(_scramble(u32(x ^ x >> u32(16)), high[sample]) >> u32(1)) < chance
        _pack(flags, rows[edge])


@serial
def _pack(flags: np.ndarray, row: np.ndarray) -> None:
    """One product gathers the low bits of eight bytes into its top byte."""
    packed = row.view(np.uint8)
    for at, eight in enumerate(flags.view(np.uint64)):
        packed[at] = eight * np.uint64(0x0102040810204080) >> np.uint64(56)
