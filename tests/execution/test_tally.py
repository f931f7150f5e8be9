"""Ranges against Python's sets, and the rules by which tallies add up."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from execution.toy import Toy, assert_exact
from harary.execution.ranges import gaps, merged, shares
from harary.execution.tally import Tally, narrowed

spans = st.builds(range, st.integers(0, 500), st.integers(0, 500))


def members(ranges):
    return [tree for part in ranges for tree in part]


@given(spans, st.lists(spans, max_size=6))
def test_unions_and_gaps_are_those_of_sets(within, taken):
    union = merged(taken)
    assert members(union) == sorted(set(members(taken)))
    assert not {part.stop for part in union} & {part.start for part in union}
    assert members(gaps(within, taken)) == sorted(set(within) - set(members(taken)))


@given(st.lists(spans, max_size=6), st.integers(-1, 9))
def test_shares_are_disjoint_parts_of_what_is_free(ranges, takers):
    free = merged(ranges)
    parts = shares(free, takers)
    assert len(parts) <= max(takers, 0) and all(parts)
    assert bool(parts) == (takers > 0 and bool(free))
    assert len(members(parts)) == len(set(members(parts)) & set(members(free)))


@given(st.permutations([range(5), range(5, 300), range(300, 301), range(301, 900)]), st.booleans())
def test_tallies_add_up_in_any_order_packed_or_not(order, pack):
    total = Tally()
    for trees in order:
        part = Toy().run(trees)
        total.add(part.packed() if pack else part)
    assert_exact(total, 900)
    assert total.missing(1000) == [range(900, 1000)]


def test_a_tree_is_never_added_twice():
    total = Toy().run(range(100))
    with pytest.raises(ValueError, match="different samples"):
        total.add(Toy().run(range(99, 200)))
    assert_exact(total, 100)


@pytest.mark.parametrize(
    ("value", "size"), [(255, 1), (256, 2), (65535, 2), (65536, 4), (2**32 - 1, 4), (2**32, 8), (-1, 8)]
)
def test_narrowing_keeps_every_value(value, size):
    narrow = narrowed(np.array([0, value]))
    assert (narrow.tolist(), narrow.itemsize) == ([0, value], size)
    assert np.can_cast(narrow.dtype, np.int64)
