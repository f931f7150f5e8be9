"""Grouping by sorting, on either device. Keys are compared whole, never through a hash."""

import numpy as np

from harary_kernels.runtime.device import Array, device_of


def run_starts(*columns: Array) -> Array:
    """For each row of sorted `columns`, whether it differs from the row before."""
    starts = device_of(columns[0]).xp.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def count_distinct(values: Array) -> int:
    return int(run_starts(device_of(values).xp.sort(values)).sum())


def ranks(values: Array) -> Array:
    """For each value, as int32, the number of distinct values below it."""
    xp = device_of(values).xp
    order = xp.argsort(values)
    rank = xp.empty(len(values), np.int32)
    rank[order] = xp.cumsum(run_starts(values[order]), dtype=np.int32) - 1
    return rank


def paired(major: Array, minor: Array) -> Array:
    """One int64 for each two non-negative int32, which sorts as they do."""
    return major.astype(np.int64) << 32 | minor


def multiplicity(values: Array) -> Array:
    """For each value, how often it occurs."""
    rank = ranks(values)
    return sum_by(rank, device_of(values).xp.ones_like(rank), len(rank))[rank]


def earlier_copies(values: Array) -> Array:
    """For each value, how often it occurs before."""
    xp = device_of(values).xp
    order = xp.argsort(values, kind="stable")
    starts = run_starts(values[order])
    copies = xp.empty(len(values), np.int64)
    copies[order] = xp.arange(len(values)) - xp.flatnonzero(starts)[xp.cumsum(starts) - 1]
    return copies


def first_copies(values: Array) -> Array:
    """For each value, as int32, the index at which it first occurs."""
    xp, rank = device_of(values).xp, ranks(values)
    first = xp.full(len(values), len(values), np.int32)
    xp.minimum.at(first, rank, xp.arange(len(values), dtype=np.int32))
    return first[rank]


def sum_by(group: Array, values: Array, groups: int) -> Array:
    """The total of `values` in each group. Unsigned totals wrap around."""
    xp = device_of(values).xp
    totals = xp.zeros(groups, values.dtype)
    xp.add.at(totals, group, values)
    return totals
