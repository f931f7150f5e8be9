"""Finds each vertex and edge of one result in another: in the partition with the same keys, by its ids."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.graph.pairs import first_rows
from harary_kernels.runtime.device import CPU

from ...core.arrays import NO_VALUE, arrow, filled, whole
from ...core.errors import RunError, UsageError
from ...graphs.numbering import rank_ids, rank_integers, split_like
from ...io.limits import MAX_ROWS
from ...storage.saved import SavedResult
from ...storage.step_results import FIGURES
from ...storage.stored import INDEX
from .kinds import has_two_modes, keys_of


class Partitions(NamedTuple):
    """Those of both results: the old one's, and then those that only the new one has."""

    keys: pa.Table  # without columns for single graphs
    of_old: np.ndarray  # the number here of each of that result's
    of_new: np.ndarray
    failed: np.ndarray  # in either result

    def __len__(self) -> int:
        return len(self.failed)


class Join(NamedTuple):
    """The full outer join of two tables, less the rows of failed partitions. It is in order of partition."""

    old: np.ndarray  # a row of that table, or `NO_VALUE`
    new: np.ndarray
    partition: np.ndarray

    @property
    def in_both(self) -> np.ndarray:
        return (self.old != NO_VALUE) & (self.new != NO_VALUE)

    def where(self, flags: np.ndarray) -> "Join":
        return Join._make(each[flags] for each in self)


def join_partitions(old: SavedResult, new: SavedResult) -> Partitions:
    if not (names := keys_of(old)):
        return Partitions(pa.table({}), np.zeros(1, np.int32), np.zeros(1, np.int32), np.zeros(1, bool))
    tables = [each.table(FIGURES, [*names, "failed"]).select([*names, "failed"]) for each in (old, new)]
    try:
        both = pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException:
        before, now = (", ".join(f"{name}: {each[name].type}" for name in names) for each in tables)
        raise UsageError(
            f"the folders have keys of different types: {old.path} has {before}, and {new.path} {now}."
        ) from None
    number = np.zeros(len(both), np.int64)
    for name in names:  # Arrow numbers values in the order in which they first appear
        codes = filled(whole(both[name]).dictionary_encode(null_encoding="encode").indices)
        number = filled(arrow(number.astype(np.int64) << 32 | codes).dictionary_encode().indices)
    keys = both.select(names).take(arrow(np.unique(number, return_index=True)[1]))
    of_old, of_new = np.split(number, [len(tables[0])])
    return Partitions(keys, of_old, of_new, np.bincount(number, filled(both["failed"])) > 0)


def join_graphs(old: SavedResult, new: SavedResult, partitions: Partitions) -> tuple[Join, Join]:
    """The joins of `nodes` and of `edges`. An edge is the same whichever end is its source."""
    results, two_modes = (old, new), has_two_modes(old)
    if (rows := sum(each.summary["tables"]["edges"]["rows"] for each in results)) > MAX_ROWS:
        raise RunError(f"the folders have {rows:,} edges together, and the limit of diff is {MAX_ROWS:,}")
    owners = {
        table: [_owners(*each, table) for each in ((old, partitions.of_old), (new, partitions.of_new))]
        for table in ("nodes", "edges")
    }
    places = ("nodes", "node"), ("edges", "source"), ("edges", "target")
    ids, ranks = rank_ids(
        [each.table(table, [name])[name] for table, name in places for each in results], CPU
    )
    count = len(ids)
    if two_modes or len(partitions) > 1:  # then an id alone does not name a vertex
        parts = [filled(each.table("nodes", ["part"])["part"]) if two_modes else 0 for each in results]
        parts += [0, 0, int(two_modes), int(two_modes)]
        keys = [
            (owner * np.int64(2) + part) * count + rank
            for owner, part, rank in zip(owners["nodes"] + 2 * owners["edges"], parts, ranks, strict=True)
        ]
        distinct, numbers = rank_integers([each for each in keys if len(each)])
        count, ranks = len(distinct), split_like(keys, numbers)
        del keys
    old_row = np.full(count, NO_VALUE, np.int32)
    old_row[ranks[0]] = np.arange(len(ranks[0]))
    first = first_rows(count, np.concatenate(ranks[2:4]), np.concatenate(ranks[4:]))[len(ranks[2]) :]
    return (
        _outer(old_row[ranks[1]], owners["nodes"], partitions),
        _outer(np.where(first < len(ranks[2]), first, NO_VALUE), owners["edges"], partitions),
    )


def _owners(result: SavedResult, numbers: np.ndarray, table: str) -> np.ndarray:
    """The partition of each row of `table`."""
    if not keys_of(result):
        return np.zeros(result.summary["tables"][table]["rows"], np.int32)
    return np.repeat(numbers, filled(result.table(INDEX, [f"{table}_rows"])[f"{table}_rows"]))


def _outer(old_row: np.ndarray, owners: list[np.ndarray], partitions: Partitions) -> Join:
    """`old_row` has one for each new row. In a partition, the new rows come before the removed ones."""
    is_kept = np.zeros(len(owners[0]) + 1, bool)  # with a last place for `NO_VALUE`
    is_kept[old_row] = True
    removed = np.flatnonzero(~is_kept[:-1]).astype(np.int32)
    join = Join(
        np.concatenate([old_row, removed]),
        np.concatenate([np.arange(len(old_row), dtype=np.int32), np.full_like(removed, NO_VALUE)]),
        np.concatenate([owners[1], owners[0][removed]]),
    )
    if len(partitions) == 1:
        return join
    order = np.argsort(join.partition, kind="stable")
    return join.where(order[~partitions.failed[join.partition[order]]])
