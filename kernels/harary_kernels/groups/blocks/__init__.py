"""Anneals a grouping of the vertices into a set number of blocks.

Each vertex is offered a neighbour's block, or any block.
"""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...runtime.device import Array
from ...runtime.stopping import Stop, never

NO_MOVE = -1


class Blocks(NamedTuple):
    number: int
    weights: Array  # int64 for each edge: what it gains inside a block
    pinned: Array  # a flag for each vertex that may not move. One in each block keeps it from emptying
    block: Array  # int32 for each vertex, as is the next
    moves: Array


def anneal(
    csr: Csr, copies: int, blocks: Blocks, temperatures: np.ndarray, key: int, stop: Stop = never
) -> None:
    """A round for each row of `temperatures`, which has a column for each of the `copies` in `csr`."""
    csr.device.twin(__name__).anneal(
        csr, copies, blocks, csr.device.put(temperatures, np.float64), np.uint64(key), stop
    )
