"""Pairs the groups of two groupings of the same vertices, so that the most vertices stay in place.

A grouping is a host array with each vertex's group, numbered from 0, or `NO_VALUE` for a vertex in no group.
`core.arrays.filled` makes one from an analysis's `group_column`.
"""

from typing import NamedTuple

import numpy as np

from harary_kernels.assignment import heaviest_matching

from ..core.arrays import NO_VALUE
from ..core.many import starts_of


class Alignment(NamedTuple):
    old_group: np.ndarray  # for each new group, the old one that it continues, or `NO_VALUE`
    moved: np.ndarray  # for each vertex


def numbered_apart(group: np.ndarray, owner: np.ndarray, owners: int) -> tuple[np.ndarray, np.ndarray]:
    """The groupings of several `owners` under distinct numbers, and where the numbers of each start."""
    last = np.full(owners, NO_VALUE, group.dtype)
    np.maximum.at(last, owner, group)
    starts = starts_of(last.astype(np.int64) + 1)
    return np.where(group == NO_VALUE, NO_VALUE, starts[owner] + group), starts


def align(old: np.ndarray, new: np.ndarray, new_groups: int = 0) -> Alignment:
    """An optimal assignment of the groups of `new`, at least `new_groups` of them, to those of `old`.

    Groups that share no vertex are never paired. Being in no group is a place of its own: a vertex that is in
    none both times stays, and one that joins or leaves the groups has moved. Ties follow from the order of
    the groups' numbers alone, so pairs of groupings that share no numbers can be aligned in one call.
    """
    old, new = old.astype(np.int64, copy=False), new.astype(np.int64, copy=False)
    width, height = int(old.max(initial=0)) + 1, max(int(new.max(initial=NO_VALUE)) + 1, new_groups)
    grouped = (old != NO_VALUE) & (new != NO_VALUE)
    pairs, shared = np.unique(new[grouped] * width + old[grouped], return_counts=True)
    rows, columns = np.divmod(pairs, width)
    old_group = heaviest_matching(starts_of(np.bincount(rows, minlength=height)), columns, shared, width)
    moved = old != new
    moved[grouped] = old_group[new[grouped]] != old[grouped]
    return Alignment(old_group, moved)
