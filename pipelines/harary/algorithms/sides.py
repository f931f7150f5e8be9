"""Two sides and those on neither, as a column."""

import numpy as np

from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_true

from ..core.columns import Column


def side_column(sides: Array) -> tuple[Column, list[int]]:
    """The column of int8 `sides` of -1, 0 and 1, and the two sizes.

    It holds 0 for the larger side, or of equal ones the first member's, and null for 0.
    """
    plus, minus = count_true(sides > 0), count_true(sides < 0)
    larger = int(sides[abs(sides).astype(np.int32).argmax()]) if plus == minus else 1 if plus > minus else -1
    return Column((sides != larger).astype(np.int8), valid=sides != 0), [max(plus, minus), min(plus, minus)]
