"""The array primitives against NumPy's indexing, at lengths around a word, a block and a tile."""

import numpy as np
import pytest

from harary_kernels.runtime import arrays
from harary_kernels.runtime.device import to_host

LENGTHS = [0, 1, 31, 32, 33, 257, 2049, 70_001]


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_a_selection_takes_spreads_and_ranks(device, length, share):
    random = np.random.default_rng(length)
    flags, values = random.random(length) < share, random.random(length)
    selection, everywhere = arrays.select(device.put(flags)), arrays.sequence(device, length)
    taken = selection.take(device.put(values))
    assert selection.count == flags.sum()
    assert np.array_equal(to_host(selection.indices()), np.flatnonzero(flags))
    assert np.array_equal(to_host(taken), values[flags])
    assert np.array_equal(to_host(selection.spread(taken)), values * flags)
    assert np.array_equal(to_host(selection.ranks(everywhere)), np.cumsum(flags) - flags)


@pytest.mark.parametrize("dtype", [bool, np.uint16, np.int32, np.float64])
def test_gather_and_scatter_move_values_of_any_width(device, dtype):
    random = np.random.default_rng(0)
    values, indices = random.integers(0, 60_000, 500).astype(dtype), random.permutation(500)[:300]
    there, expected = device.put(indices, np.int32), np.zeros_like(values)
    expected[indices] = values[indices]
    gathered = arrays.gather(device.put(values), there)
    assert np.array_equal(to_host(gathered), values[indices])
    assert np.array_equal(to_host(arrays.scatter(gathered, there, 500)), expected)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint64])
def test_extremes_reach_the_ends_of_each_type(device, dtype):
    limits = np.iinfo(dtype)
    values = np.random.default_rng(0).integers(limits.min, limits.max, 999, dtype)
    for some in (values, values[:1], np.array([limits.max, 5, limits.min], dtype)):
        assert arrays.extremes(device.put(some)) == (some.min(), some.max())


@pytest.mark.parametrize("length", [0, 7, 1024, 5000])
@pytest.mark.parametrize("span", [0, 9, 2**32 - 1, 2**50 - 1, 2**50, 2**52 - 1, 2**52, 2**64 - 1])
def test_sorted_order_is_stable_whether_or_not_a_key_and_its_index_fit_a_word(device, length, span):
    random, dtype = np.random.default_rng(length), np.int32 if span < 2**32 else np.int64
    least = -(span + 1) // 2
    values = np.r_[least, least + span, random.integers(least, least + span, 50, endpoint=True)]
    keys = random.choice(values, length).astype(dtype)
    order = to_host(arrays.sorted_order(device.put(keys)))
    assert order.dtype == np.int32
    assert order.tolist() == sorted(range(length), key=keys.tolist().__getitem__)
