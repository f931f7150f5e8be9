"""For pairs of vertices, the signed and directed paths of two steps between them.

These are the 16 triads of Leskovec, Huttenlocher and Kleinberg (WWW 2010). Each neighbour of the end with
fewer is looked up among those of the other.
"""

import numpy as np

from ..graph.csr import Csr
from ..runtime.device import Array

TIES = 4
"""Of a vertex with a neighbour: positive out, negative out, positive in and negative in."""


def count_paths(csr: Csr, ties: Array, source: Array, target: Array) -> Array:
    """As int32 rows of 16: the common neighbours by their tie with the source, then with the target.

    `ties` is uint8 for each edge, with a bit for each of the `TIES` that its lower end has with its higher.
    """
    counts = csr.device.xp.zeros((len(source), TIES * TIES), np.int32)
    csr.device.twin(__name__).count_paths(csr, ties, source, target, counts)
    return counts
