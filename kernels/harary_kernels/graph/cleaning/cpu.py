"""The NumPy twin of `cleaning.cu`."""

import numpy as np


def weigh(value: np.ndarray, shift: float, sign_of_zero: int) -> tuple[np.ndarray, np.ndarray]:
    with np.errstate(over="ignore"):
        weight = value + shift
    sign = 1 - 2 * (weight < 0).view(np.int8)
    if sign_of_zero != 1:
        sign[weight == 0] = sign_of_zero
    return weight, sign


def sort_out(
    source: np.ndarray, target: np.ndarray, weight: np.ndarray, sign: np.ndarray, first: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    dropped, is_loop, is_first = sign == 0, source == target, first == np.arange(len(first), dtype=np.int32)
    usable, fates = ~(dropped | is_loop), (weight == 0, ~np.isfinite(weight), dropped, is_loop & ~dropped)
    return usable & is_first, usable & ~is_first, [int(np.count_nonzero(each)) for each in fates]


def count_repeats(edge_sign: np.ndarray, edge: np.ndarray, sign: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, conflict = np.ones(len(edge_sign), np.int32), np.zeros(len(edge_sign), bool)
    np.add.at(rows, edge, np.int32(1))
    conflict[edge[sign != edge_sign[edge]]] = True
    return rows, conflict


def are_negative(sign: np.ndarray) -> np.ndarray:
    return sign < 0
