"""NumPy's own counts."""

import numpy as np


def count_true(flags: np.ndarray) -> int:
    return int(np.count_nonzero(flags))


def count_negative(sign: np.ndarray) -> int:
    return count_true(sign < 0)


def count_bytes(codes: np.ndarray) -> np.ndarray:
    return count_each(codes, 256)


def count_each(values: np.ndarray, length: int) -> np.ndarray:
    return np.bincount(values, minlength=length).astype(np.int64, copy=False)


def sum_each(values: np.ndarray, amounts: np.ndarray, length: int) -> np.ndarray:
    return np.bincount(values, amounts, length).astype(float, copy=False)
