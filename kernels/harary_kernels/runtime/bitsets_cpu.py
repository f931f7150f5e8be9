"""What the Numba twins do with rows of bits, which they view as uint64: see `bitsets.py`."""

import numpy as np

from .jit import in_place

ONE = np.uint64(1)
NONE = np.uint64(0)
ALL = ~NONE

# The words that `count_bits` can add into one byte.
_SPAN = 255
_LOW_BITS = np.uint64(0x0101010101010101)


@in_place
def trees_of_word(trees: int, word: int) -> np.uint64:
    """The bits of `word` that stand for a tree of the batch."""
    left = trees - 64 * word
    return ALL if left >= 64 else (ONE << np.uint64(left)) - ONE


@in_place
def count_bits(words: np.ndarray, counts: np.ndarray) -> None:
    """Add to `counts[b]` the `words` that have bit `b` set. An addition counts eight bits, a byte each."""
    for start in range(0, len(words), _SPAN):
        span = words[start : start + _SPAN]
        for bit in range(8):
            packed = NONE
            for at in range(len(span)):
                packed += span[at] >> np.uint64(bit) & _LOW_BITS
            for byte in range(8):
                counts[8 * byte + bit] += np.int64(packed >> np.uint64(8 * byte) & np.uint64(0xFF))
