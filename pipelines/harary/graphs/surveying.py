"""Learns what a whole log is like from a few rows of each piece, so that no process has to hold it.

A piece's *outline* has the rows that decide how times are read. Its *survey* has those that decide the type
of the ids and the range of the values, and a count of its rows in each *cell*: one value of every key, and
one stretch of time that no bound of a window cuts.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import TEXT, arrow, decoded, numbers_of, whole
from ..core.options.reading import ReadOptions
from ..core.options.splitting import SplitOptions
from ..io.edge_list import EdgeList
from ..io.packing import edge_list_of, facts_of, packed, with_facts
from ..io.table.joining import in_one_column
from ..io.table.keys import encoded_key, take_times
from ..io.table.times import telling_rows
from .cleaning import apply_sign_map
from .numbering import rank_integers
from .windows import Windows

SAMPLED_ROWS = 50
PAIRS_PER_SAMPLE = 1024


class Reading(NamedTuple):
    """How the rows of every piece are to be understood."""

    options: ReadOptions
    split: SplitOptions
    time_form: str | None = None  # as the outlines have shown it

    def rows_of(self, table: pa.Table, lines_before: int) -> tuple[EdgeList, np.ndarray | None]:
        """The valid rows of a piece, and their times."""
        listed = edge_list_of(table, lines_before)
        return listed, take_times("", listed, self.options, self.time_form) if len(listed) else None

    def cell_columns(self, listed: EdgeList, time: np.ndarray | None) -> pa.Table:
        """The keys of some rows by their positions, and their `time`."""
        keys = [listed.extra[self.options.extra_columns.index(key)] for key in self.split.keys]
        moments = arrow(np.zeros(len(listed), np.int64) if time is None else time)
        return pa.Table.from_arrays([*keys, moments], [*map(str, range(len(keys))), "time"])

    def cell_numbers(self, name: str, cells: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """For each row of `cell_columns`, a number for its cell, and for each cell one of its rows."""
        columns = [
            numbers_of(
                whole(pa.chunked_array([each.indices for each in encoded_key(name, key, column).chunks]))
            )
            for key, column in zip(self.split.keys, cells.columns, strict=False)
        ]
        if self.split.window:
            columns.append(rank_integers([Windows.of(self.split).ticks(numbers_of(whole(cells["time"])))])[1])
        numbers = columns[0]
        for codes in columns[1:]:
            numbers = rank_integers([numbers.astype(np.int64) * (int(codes.max()) + 1) + codes])[1]
        rows = np.full(int(numbers.max()) + 1, -1)
        rows[numbers] = np.arange(len(numbers))
        return numbers, rows


def stacked_cells(tables: Sequence[pa.Table]) -> pa.Table:
    """Tables of cells as one, with the columns that all have, each in a type that holds its values."""
    names = [name for name in tables[0].column_names if name in tables[-1].column_names]
    return pa.Table.from_arrays([in_one_column([each[name] for each in tables]) for name in names], names)


def outline_of(options: ReadOptions, table: pa.Table) -> tuple[pa.Table]:
    """The outline of a piece, with the facts of its reading and its number of `rows`."""
    facts = facts_of(table)
    if "runs" not in facts:
        return (with_facts(**facts),)
    listed = replace(edge_list_of(table), bad_rows=[], skipped=np.empty(0, np.int64))
    has_times = options.time and not options.time_format and len(table)
    time = listed.extra[options.extra_columns.index(str(options.time))] if has_times else None
    listed.keep(np.arange(min(len(table), 1)) if time is None else telling_rows(time))
    outline = packed("", listed)
    return (with_facts(outline, **facts | facts_of(outline), rows=len(table)),)


def survey_of(name: str, reading: Reading, lines_before: int, table: pa.Table) -> tuple[pa.Table, pa.Table]:
    """A sample of a piece, and its cells. Without keys or windows, the hashes of some pairs instead."""
    listed, time = reading.rows_of(table, lines_before)
    count, telling, found, unmapped = len(listed), list[int](), pa.Table.from_arrays([], []), 0
    if count and (reading.split.by or reading.split.window):
        numbers, rows = reading.cell_numbers(name, cells := reading.cell_columns(listed, time))
        own = [
            *map(decoded, cells.take(arrow(rows[rows >= 0])).columns),
            arrow(np.bincount(numbers)[rows >= 0]),
        ]
        found = pa.Table.from_arrays(own, [*cells.column_names, "rows"])
    elif count:
        hashes = pair_hashes(listed.source, listed.target)
        found = pa.Table.from_arrays([arrow(np.unique(hashes[hashes % PAIRS_PER_SAMPLE == 0]))], ["hash"])
    if count:
        value = np.ones(count) if listed.value is None else listed.value
        value, unmapped = (
            apply_sign_map(value, sign_map) if (sign_map := reading.options.sign_map) else (value, 0)
        )
        sizes = [
            whole(pc.binary_length(end) if end.type == TEXT else end)
            for end in (listed.source, listed.target)
        ]
        telling = [
            int(find(each)) for each in (value, *map(numbers_of, sizes)) for find in (np.argmin, np.argmax)
        ]
    listed.keep(np.unique(np.array([*telling, *range(0, count, count // SAMPLED_ROWS + 1)], np.int64)))
    return with_facts(
        packed("", listed), rows=count, unmapped=unmapped, unparsed=len(facts_of(table)["bad_rows"])
    ), found


def pair_hashes(source: pa.ChunkedArray, target: pa.ChunkedArray) -> np.ndarray:
    """A hash of each row's pair, which is the same in both directions and in every process."""
    from pandas.util import hash_array

    def hashes_of(ids: pa.Array) -> np.ndarray:
        if pa.types.is_integer(ids.type):
            return hash_array(numbers_of(ids).astype(np.uint64))
        encoded = ids.dictionary_encode()
        distinct = encoded.dictionary.to_numpy(zero_copy_only=False)
        return hash_array(distinct, categorize=False)[numbers_of(encoded.indices)]

    return hash_array(hashes_of(whole(source)) + hashes_of(whole(target)))
