"""The alignment of two groupings, against SciPy's dense assignment."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from harary.algorithms.alignment import align


def groupings(seed):
    rng = np.random.default_rng(seed)
    size, groups = rng.integers(0, 150), rng.integers(1, 25, 2)
    old, other = (rng.integers(-1, count, size) for count in groups)
    return old, np.where(rng.random(size) < rng.random(), other, rng.integers(groups[1], size=25)[old])


def test_the_most_vertices_stay():
    for seed in range(600):
        old, new = groupings(seed)
        shared = np.zeros((26, 26), int)
        np.add.at(shared, (new, old), 1)
        most = shared[:-1, :-1][linear_sum_assignment(shared[:-1, :-1], maximize=True)].sum()
        old_group, moved = align(old, new)
        paired = np.flatnonzero(old_group >= 0)
        assert len(set(old_group[paired])) == len(paired) and shared[paired, old_group[paired]].all()
        assert shared[paired, old_group[paired]].sum() == most
        assert (~moved).sum() == most + shared[-1, -1]


def test_groupings_side_by_side_are_aligned_as_they_are_alone():
    cases = [groupings(seed) for seed in range(100)]
    old, new = (
        np.concatenate([np.where(case[side] < 0, -1, case[side] + 25 * at) for at, case in enumerate(cases)])
        for side in (0, 1)
    )
    assert (align(old, new).moved == np.concatenate([align(*case).moved for case in cases])).all()


@pytest.mark.parametrize(
    ("old", "new", "old_group", "moved"),
    [
        ([0, 0, 1, 1], [1, 1, 0, 0], [1, 0], [0, 0, 0, 0]),
        ([0, 0, 0, 0], [1, 1, 0, 0], [0, -1], [1, 1, 0, 0]),
        ([-1, -1, -1, 0], [0, 0, -1, -1], [-1], [1, 1, 0, 1]),
    ],
)
def test_swaps_ties_and_vertices_in_no_group(old, new, old_group, moved):
    found = align(np.array(old, np.int8), np.array(new, np.int8))
    assert (found.old_group.tolist(), found.moved.tolist()) == (old_group, moved)
