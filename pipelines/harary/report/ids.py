"""Finds the rows among the nodes of the ids that the edges name."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import arrow, filled, flags_of, numbers_of, whole
from ..core.slices import over_ranges

TABLE_SLOTS_PER_ID = 4
IDS_PER_BISECTION = 16  # hashing this many costs as much as one search by halves


class SortedIds:
    """The ascending `ids` of the nodes from the row `first` on. Integers with few gaps get a table."""

    def __init__(self, ids: pa.Array, first: int) -> None:
        self._ids, self._first, self._table = ids, first, np.empty(0, np.int32)
        if pa.types.is_integer(ids.type) and len(ids):
            known = numbers_of(ids)
            if (span := int(known[-1]) - int(known[0]) + 1) <= TABLE_SLOTS_PER_ID * len(ids):
                self._table = np.empty(span, np.int32)
                over_ranges(self._enter, len(ids))

    @property
    def lookups_at_once(self) -> int:
        """How many repay a call of `rows_of`, which without a table hashes all ids."""
        return 0 if len(self._table) else len(self._ids)

    def rows_of(self, wanted: pa.ChunkedArray) -> np.ndarray:
        if len(self._table):
            return self._table[self._slots(filled(wanted))]
        if len(wanted) * IDS_PER_BISECTION >= len(self._ids):
            return self._first + filled(pc.index_in(wanted, self._ids))
        found, last = np.zeros(len(wanted), np.int64), len(self._ids) - 1
        for bit in reversed(range(last.bit_length())):
            tried = np.minimum(found + (1 << bit), last)
            fits = flags_of(whole(pc.less_equal(self._ids.take(arrow(tried)), wanted)))
            found[fits] = tried[fits]
        return self._first + found

    def _enter(self, rows: slice) -> None:
        self._table[self._slots(numbers_of(self._ids)[rows])] = self._first + np.arange(rows.start, rows.stop)

    def _slots(self, ids: np.ndarray) -> np.ndarray:
        """A narrow type may be too narrow for the differences."""
        return np.subtract(ids, numbers_of(self._ids)[0], dtype=np.int64, casting="unsafe")
