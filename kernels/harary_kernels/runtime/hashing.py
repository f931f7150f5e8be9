"""Counter-based random numbers for the CPU twins. `common.cuh` has the same functions for the GPU.

A draw is a pure function of its coordinates, so no result depends on threads, batches or the device.
The mixer is the finaliser of SplitMix64 (Steele, Lea and Flood, OOPSLA 2014).
"""

import numpy as np

from .jit import serial


@serial
def mix64(value: int | np.integer) -> np.uint64:
    """A bijection on 64-bit words in which every input bit affects every output bit."""
    x = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@serial
def draw(key: int | np.integer, coordinate: int | np.integer) -> np.uint64:
    """The random word at `coordinate` of the stream `key`. Nest calls for several coordinates."""
    return mix64(mix64(key) ^ np.uint64(coordinate))


@serial
def below(word: int | np.integer, limit: int | np.integer) -> np.int64:
    """A random word scaled to 0..limit-1, for a limit under 2^32: the high half of word * limit."""
    x, scale, half = np.uint64(word), np.uint64(limit), np.uint64(32)
    return np.int64(((x >> half) * scale + (((x & np.uint64(0xFFFFFFFF)) * scale) >> half)) >> half)
