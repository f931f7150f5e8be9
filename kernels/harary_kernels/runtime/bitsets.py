"""Rows of bits: how a batch of trees holds one bit for each vertex and tree.

The bits are a uint32 array of shape (vertices, words). Tree `t` of the batch is bit `t % 32` of word
`t // 32`, and bits past the last tree are zero. On a GPU each lane of a warp takes one word of a row. The
number of words is even, so that the CPU can view the rows as uint64 and give each thread 64 trees.
"""

import numpy as np

MAX_BATCH = 1024


def words_for(trees: int) -> int:
    """The length of a row for a batch of `trees`."""
    if not 0 < trees <= MAX_BATCH:
        raise ValueError(f"a batch holds 1 to {MAX_BATCH} trees, not {trees}")
    return 2 * -(-trees // 64)


def pack_row(flags: np.ndarray) -> np.ndarray:
    """One flag for each tree, as a row."""
    row = np.zeros(4 * words_for(len(flags)), np.uint8)
    row[: -(-len(flags) // 8)] = np.packbits(flags, bitorder="little")
    return row.view(np.uint32)
