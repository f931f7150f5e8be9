"""The noise of a Metropolis move. `noise.cuh` has the same for the GPU."""

import numpy as np

from .jit import serial


@serial
def exponential(word: np.uint64, lane: int) -> np.float32:
    """About -log2 of a uniform draw, read off the bits of a float so that both devices round alike."""
    mixed = np.uint32(np.uint32(word) + np.uint32(word >> np.uint64(32)) * np.uint32(lane))
    mixed = np.uint32((mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x2C1B3C6D))
    bits = np.float32(np.int32((mixed >> np.uint32(8)) | np.uint32(1))).view(np.int32)
    return np.float32(np.int32((151 << 23) - bits)) * np.float32(2.0**-23)
