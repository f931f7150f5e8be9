"""The counting kernels, against `collections.Counter`."""

from collections import Counter

import numpy as np
import pytest

from harary_kernels.runtime.device import to_host
from harary_kernels.runtime.histograms import count_bytes, count_each, count_true, sum_each

SIZES = [0, 1, 255, 256, 257, 700_001]


def counted(values, length):
    seen = Counter(values.tolist())
    return [seen[value] for value in range(length)]


@pytest.mark.parametrize("size", SIZES)
def test_flags_and_bytes(device, size):
    codes = (256 * np.random.default_rng(size).random(size) ** 3).astype(np.uint8)
    assert count_bytes(device.put(codes)).tolist() == counted(codes, 256)
    assert count_true(device.put(codes > 9)) == sum(code > 9 for code in codes.tolist())
    assert count_true(device.put(codes > 9)[1::2]) == sum(code > 9 for code in codes.tolist()[1::2])


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_integers(device, size, dtype):
    values = (1000 * np.random.default_rng(size).random(size) ** 3).astype(dtype)
    counts = to_host(count_each(device.put(values), 1003))
    assert counts.dtype == np.int64 and counts.tolist() == counted(values, 1003)


@pytest.mark.parametrize("size", SIZES)
def test_whole_amounts(device, size):
    random = np.random.default_rng(size)
    values, amounts = random.integers(0, 50, size, np.int32), random.integers(-9, 2**30, size)
    sums = to_host(sum_each(device.put(values), device.put(amounts, np.float64), 52))
    assert sums.dtype == np.float64 and sums.tolist() == [amounts[values == each].sum() for each in range(52)]


def test_nothing_to_count(device):
    assert len(count_each(device.xp.empty(0, np.int32), 0)) == 0
