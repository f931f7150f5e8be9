"""What the samplers' kernels share. `batch.cuh` has the same for the GPU.

A sampler's kernel returns *parents*: for each vertex and tree, as int32, the edge to the vertex's parent, or
`ROOT`. Their shape is (trees, vertices) on the CPU, where a thread takes a whole tree, and (vertices, trees)
on a GPU, where neighbouring threads take the same vertex in neighbouring trees.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.device import Array
from ...runtime.hashing import draw
from ...runtime.jit import serial

ROOT = -1
UNREACHED = -2


class TreeBatch(NamedTuple):
    """Consecutive trees of every component."""

    trees: int
    first: int  # the number of the first tree
    keys: Array  # uint64 per tree: the stream of its random draws
    roots: Array  # int32, of shape (trees, components)

    def part(self, start: int, stop: int) -> "TreeBatch":
        keys = self.keys[start:stop]
        return TreeBatch(len(keys), self.first + start, keys, self.roots[start:stop])


@serial
def tree_keys(seed: int, first: int, count: int) -> np.ndarray:
    """The keys of `count` trees. Each depends on the seed and the tree's number, and on nothing else."""
    keys = np.empty(count, np.uint64)
    for tree in range(count):
        keys[tree] = draw(seed, first + tree)
    return keys
