"""The kernels behind reading, against NumPy's sorts."""

import numpy as np
import pytest

from harary_kernels.graph.csr import build_csr
from harary_kernels.graph.pairs import first_rows
from harary_kernels.runtime.device import to_host

SIZES = [(1, 0), (1, 5), (2, 20_000), (2049, 3), (3000, 40_000), (5_000_000, 9000)]


def random_ends(vertices, rows):
    return np.random.default_rng(rows).integers(0, vertices, (2, rows), np.int32)


@pytest.mark.parametrize(("vertices", "rows"), SIZES)
def test_first_rows(device, vertices, rows):
    ends = random_ends(vertices, rows)
    _, first, pair = np.unique(np.sort(ends, axis=0), axis=1, return_index=True, return_inverse=True)
    assert np.array_equal(to_host(first_rows(vertices, *map(device.put, ends))), first[pair])


def in_order(ends):
    return np.ascontiguousarray(ends[:, np.lexsort(ends[::-1])])


ARRANGEMENTS = {
    "random": lambda ends: ends,
    "lower end first": lambda ends: np.sort(ends, axis=0),
    "ascending": in_order,
    "both": lambda ends: in_order(np.sort(ends, axis=0)),
}


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
@pytest.mark.parametrize(("vertices", "rows"), SIZES)
def test_csr_across_buckets_and_digits(device, vertices, rows, arrangement):
    ends = ARRANGEMENTS[arrangement](random_ends(vertices, rows))
    tails, heads = ends.T.ravel(), ends[::-1].T.ravel()
    order = np.lexsort((heads, tails))
    csr = build_csr(vertices, *map(device.put, ends))
    assert np.array_equal(to_host(csr.degrees), np.bincount(tails, minlength=vertices))
    assert np.array_equal(to_host(csr.heads), heads[order])
    assert np.array_equal(to_host(csr.edges), order // 2)
