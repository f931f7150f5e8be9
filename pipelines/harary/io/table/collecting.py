"""Gathers an input's rows, a batch or a row at a time, and deals with those that cannot be read."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import BadRow, EdgeList, Ids, Place
from ..limits import MAX_BAD_ROWS, MAX_ID_BYTES, MAX_ROWS
from .ids import ids_from_text
from .joining import concatenate_ids, concatenate_values
from .values import Mark, ValueReader, Values, decimal_mark

ROWS_IN_BATCH = 1 << 16
SHOWN_OF_BAD_ROW = 1000


class RowBatch(NamedTuple):
    """Consecutive valid rows."""

    source: Ids
    target: Ids
    values: Values | None
    lines: Sequence[int] | np.ndarray  # each row's line, or its position in a table
    extra: Sequence[pa.Array] = ()


class _Row(NamedTuple):
    line: int
    source: str
    target: str
    value: str
    text: str
    extra: Sequence[str]


class Collector:
    def __init__(
        self, name: str, options: ReadOptions, signed: bool = True, unit: str = "line", sign_name: str = ""
    ) -> None:
        self.values = ValueReader(options, sign_name)
        self.counts: Counter[str] = Counter()
        self._name, self._options, self._signed, self._unit = name, options, signed, unit
        self._waiting: list[_Row] = []
        self._batches: list[RowBatch] = []
        self._batch_starts = [0]
        self._marks: dict[str, Mark] = {}
        self._bad_rows: list[BadRow] = []

    def add_row(
        self, line: int, source: str, target: str, value: str, text: str, extra: Sequence[str] = ()
    ) -> None:
        """Add a row whose fields are still text. `text` is the whole row, in case it proves unreadable."""
        if not (source and target):
            self.reject(line, f"the {'target' if source else 'source'} is empty", text)
        elif max(len(source), len(target)) > MAX_ID_BYTES:
            self.reject(line, f"an id is longer than the limit of {MAX_ID_BYTES:,} bytes", text)
        else:
            self._waiting.append(_Row(line, source, target, value, text, extra))
            if len(self._waiting) == ROWS_IN_BATCH:
                self._flush()

    def add_batch(self, batch: RowBatch) -> None:
        self._flush()
        start = self._batch_starts[-1]
        if start + len(batch.lines) > MAX_ROWS:
            raise InputError(self._name, f"has more rows than the limit of {MAX_ROWS:,}")
        for kind, mark in batch.values.marks.items() if batch.values else ():
            self._marks.setdefault(kind, Mark(start + mark.row, mark.text))
        self._batches.append(batch)
        self._batch_starts.append(start + len(batch.lines))

    def reject(self, line: int, cause: str, text: str) -> None:
        """Stop at an unreadable row, or note it if the options say to go on."""
        if self._options.bad_rows == "error":
            self._flush()  # an earlier row may be unreadable too
            raise self._place(line).error(cause)
        if len(self._bad_rows) == MAX_BAD_ROWS:
            raise self._place(line).error(f"{cause}. That is past the limit of {MAX_BAD_ROWS:,} skipped rows")
        self._bad_rows.append(BadRow(self._place(line), cause, text[:SHOWN_OF_BAD_ROW]))

    def finish(self, **detected: Any) -> EdgeList:
        self._flush()
        batches = self._batches
        locate = _Locator(self._place(0), self._batch_starts, [batch.lines for batch in batches])
        semicolons = detected.get("separator") == "semicolon"
        if decimal := self._options.decimal or decimal_mark(self._marks, locate, semicolons):
            detected["decimal"] = decimal
        numbers = [batch.values.numbers for batch in batches if batch.values]
        return EdgeList(
            concatenate_ids([batch.source for batch in batches]),
            concatenate_ids([batch.target for batch in batches]),
            concatenate_values(numbers) if self._signed else None,
            detected=detected,
            counts=self.counts,
            bad_rows=sorted(self._bad_rows),
            locate=locate,
            skipped=locate.positions_of(sorted(row.place.number for row in self._bad_rows)),
            extra=list(map(pa.chunked_array, zip(*(batch.extra for batch in batches), strict=True))),
        )

    def _place(self, line: int) -> Place:
        return Place(self._name, line, self._unit)

    def _flush(self) -> None:
        rows, self._waiting = self._waiting, []
        if not rows:
            return
        lines, sources, targets, texts, _, others = zip(*rows, strict=True)
        extra = list(map(text_array, zip(*others, strict=True)))
        batch = RowBatch(text_array(sources), text_array(targets), None, np.array(lines), extra)
        if self._signed:
            values = self.values.read(text_array(texts))
            for index in np.flatnonzero(np.isnan(values.numbers)).tolist():
                self.reject(rows[index].line, self.values.why_not(rows[index].value), rows[index].text)
            batch = without_rows(batch._replace(values=values), np.isnan(values.numbers))
        self.add_batch(batch._replace(source=ids_from_text(batch.source), target=ids_from_text(batch.target)))


def without_rows(batch: RowBatch, dropped: np.ndarray) -> RowBatch:
    """A batch on the host, less the rows of the mask `dropped`."""
    if not dropped.any():
        return batch
    kept, values = np.flatnonzero(~dropped), batch.values
    if values:
        rows = {
            kind: min(int(kept.searchsorted(mark.row)), len(kept) - 1) for kind, mark in values.marks.items()
        }
        marks = {kind: Mark(row, values.marks[kind].text) for kind, row in rows.items() if row >= 0}
        values = Values(values.numbers[kept], marks)
    positions: pa.Array = arrow(kept)
    source, target, *extra = (each.take(positions) for each in (batch.source, batch.target, *batch.extra))
    return RowBatch(source, target, values, np.asarray(batch.lines)[kept], extra)


@dataclass
class _Locator:
    """From a row's index to its place. It holds the batches' lines, and none of their columns."""

    place: Place
    starts: list[int]
    lines: list[Any]

    def __call__(self, row: int) -> Place:
        batch = bisect_right(self.starts, row) - 1
        return self.place._replace(number=int(self.lines[batch][row - self.starts[batch]]))

    def positions_of(self, bad_lines: Sequence[int]) -> np.ndarray:
        """Where the rows on these ascending lines stand among all rows, valid or not."""
        filled = [(start, lines) for start, lines in zip(self.starts, self.lines, strict=False) if len(lines)]
        firsts, positions = [lines[0] for _, lines in filled], np.arange(len(bad_lines))
        for at, line in enumerate(bad_lines):
            if batch := bisect_right(firsts, line):
                start, lines = filled[batch - 1]
                positions[at] += start + bisect_left(lines, line)
        return positions
