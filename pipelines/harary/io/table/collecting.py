"""Gathers an input's rows, a batch or a row at a time, and deals with those that cannot be read."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import BadRow, EdgeList, Ids, Place, Places, Schema, excerpt
from ..limits import MAX_BAD_ROWS, MAX_ID_BYTES, MAX_ROWS
from .ids import ids_from_text
from .joining import concatenate_ids, concatenate_values, in_one_column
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


class Collector:
    """The rows of a table have a `schema`. Without one they are `signed` or not."""

    def __init__(
        self,
        name: str,
        options: ReadOptions,
        schema: Schema | None = None,
        unit: str = "line",
        signed: bool = True,
    ) -> None:
        self.values = ValueReader(options, schema.name_of(schema.columns.sign) if schema else "")
        self.counts: Counter[str] = Counter()
        self.is_whole = True  # or else it has a range of a file, whose decimal marks are judged with the rest
        self._name, self._options, self._schema, self._unit = name, options, schema, unit
        self._signed = schema.columns.sign is not None if schema else signed
        self._waiting: list[tuple[int, str, str, str, str, Sequence[str]]] = []
        self._batches: list[RowBatch] = []
        self._batch_starts = [0]
        self._marks: dict[str, Mark] = {}  # by line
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
            self._waiting.append((line, source, target, value, text, extra))
            if len(self._waiting) == ROWS_IN_BATCH:
                self._flush()

    def numbered_ends(self, line: int, ends: Sequence[str], size: int, text: str) -> list[str]:
        """Both `ends` as numbers print, if they are from 1 to `size`. Otherwise the row is rejected."""
        if all(end.isascii() and end.isdigit() and len(end) < 19 and 1 <= int(end) <= size for end in ends):
            return [end.lstrip("0") for end in ends]
        self.reject(line, f"{excerpt(text)} does not join two of the vertices 1 to {size:,}", text)
        return []

    def add_batch(self, batch: RowBatch, rejected: np.ndarray | None = None) -> None:
        """`rejected` is a mask of rows to leave out, of a batch on the host."""
        self._flush()
        for kind, mark in batch.values.marks.items() if batch.values else ():
            self._marks.setdefault(kind, Mark(int(batch.lines[mark.row]), mark.text))
        if rejected is not None and rejected.any():
            kept, columns = np.flatnonzero(~rejected), (batch.source, batch.target, *batch.extra)
            source, target, *extra = (column.take(arrow(kept)) for column in columns)
            values = Values(batch.values.numbers[kept], {}) if batch.values else None
            batch = RowBatch(source, target, values, np.asarray(batch.lines)[kept], extra)
        self._batches.append(batch)
        self._batch_starts.append(self._batch_starts[-1] + len(batch.lines))
        if self._batch_starts[-1] > MAX_ROWS:
            raise InputError(self._name, f"has more rows than the limit of {MAX_ROWS:,}")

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
        batches, semicolons = self._batches, detected.get("separator") == "semicolon"
        if decimal := self._options.decimal or (
            self.is_whole and decimal_mark(self._marks, self._place, semicolons)
        ):
            detected["decimal"] = decimal
        numbers = [batch.values.numbers for batch in batches if batch.values]
        listed = EdgeList(
            concatenate_ids([batch.source for batch in batches]),
            concatenate_ids([batch.target for batch in batches]),
            concatenate_values(numbers) if self._signed else None,
            detected=detected,
            counts=self.counts,
            bad_rows=sorted(self._bad_rows),
            locate=Places.of(self._name, self._unit, *(batch.lines for batch in batches)),
            skipped=_positions_of(
                sorted(row.place.number for row in self._bad_rows), self._batch_starts, batches
            ),
            marks={} if self.is_whole else self._marks,
            extra=list(map(in_one_column, zip(*(batch.extra for batch in batches), strict=True))),
        )
        if schema := self._schema:
            listed.detected |= schema.described()
            listed.warnings = schema.warnings()
            listed.extra_names = [
                schema.name_of(each) or f"column_{each + 1}" for each in schema.columns.extra
            ]
        return listed

    def _place(self, line: int) -> Place:
        return Place(self._name, line, self._unit)

    def _flush(self) -> None:
        rows, self._waiting = self._waiting, []
        if not rows:
            return
        lines, sources, targets, signs, texts, others = zip(*rows, strict=True)
        values = self.values.read(text_array(signs)) if self._signed else None
        rejected = np.isnan(values.numbers) if values else np.zeros(len(rows), bool)
        for row in np.flatnonzero(rejected).tolist():
            self.reject(lines[row], self.values.why_not(signs[row]), texts[row])
        extra = list(map(text_array, zip(*others, strict=True)))
        self.add_batch(
            RowBatch(text_array(sources), text_array(targets), values, np.array(lines), extra), rejected
        )
        kept = self._batches.pop()  # only the rows that stay decide the type of the ids
        self._batches.append(
            kept._replace(source=ids_from_text(kept.source), target=ids_from_text(kept.target))
        )


def _positions_of(bad_lines: Sequence[int], starts: Sequence[int], batches: Sequence[RowBatch]) -> np.ndarray:
    """Where the rows on these ascending lines stand among all rows, valid or not."""
    filled = [(start, each.lines) for start, each in zip(starts, batches, strict=False) if len(each.lines)]
    firsts, positions = [lines[0] for _, lines in filled], np.arange(len(bad_lines))
    for at, line in enumerate(bad_lines):
        if batch := bisect_right(firsts, line):
            start, lines = filled[batch - 1]
            positions[at] += start + bisect_left(lines, line)
    return positions
