"""Counts of flags and of small integers.

Use these rather than CuPy's `sum`, `any` or `all` of flags, or its `bincount`, which calls `any`. Each of
those compiles two CUB kernels at first use, and that takes as long as some forty other kernels.
"""

import numpy as np

from ..device import Array, device_of


def count_true(flags: Array) -> int:
    """How many of the Boolean `flags` are set."""
    return device_of(flags).twin(__name__).count_true(flags)


def count_negative(sign: Array) -> int:
    """How many of the int8 signs are -1."""
    return device_of(sign).twin(__name__).count_negative(sign)


def count_bytes(codes: Array) -> np.ndarray:
    """For each of the 256 values, on the host, as int64, how often it occurs among the uint8 `codes`."""
    return device_of(codes).twin(__name__).count_bytes(codes)


def count_each(values: Array, length: int) -> Array:
    """For each of 0 to `length - 1`, as int64, how often it occurs in `values`, which holds no other."""
    return device_of(values).twin(__name__).count_each(values, int(length))


def sum_each(values: Array, amounts: Array, length: int) -> Array:
    """Likewise, the sum of float64 `amounts` with each. A GPU adds in any order, so they must be whole."""
    return device_of(values).twin(__name__).sum_each(values, amounts, int(length))
