"""The one check of a chosen reading: do these columns look like two ends and a sign?

Where they do not and another reading is clearly right, that one is taken. Otherwise reading stops, with the
cause and a flag. What a header or a flag says is believed.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import filterfalse

import numpy as np

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import Columns, excerpt
from .column_names import (
    is_coordinate,
    is_likely_sign,
    is_sign_name,
    is_time,
    named_ends,
    named_signs,
    numbered_ends,
    words_of,
)
from .matrices import is_wide_matrix
from .values import ValueReader, is_number, is_sign_word

SIGNS = {-1, 0, 1}
FEW_ROWS = 2
LIKE_A_TIME = 10**8
WIDEST_CHECKED = 50
MATRIX_HINT = (
    "For a matrix give --format matrix, and --bipartite if its rows and columns are separate kinds of "
    "vertex; for an edge list give --format edges, or name its --columns"
)


def plausible(
    name: str,
    header: Sequence[str] | None,
    sample: Sequence[Sequence[str]],
    columns: Columns,
    options: ReadOptions,
) -> Columns:
    """`columns`, or the clearly better choice. `sample` holds the first values of each column, as text."""
    table = _Table(header or [], sample[: max(WIDEST_CHECKED, *columns.used) + 1], ValueReader(options))
    doubts: list[str] = []
    if not (header and (named_ends(header) or numbered_ends(header))):
        columns = table.in_sif_order(columns) or columns
        doubts += table.doubts_about_ends(columns, options) if options.format is None else []
    for doubt in [*doubts, *table.doubts_about_sign(columns)]:
        raise InputError(name, doubt)
    return columns


class _Table:
    def __init__(self, header: Sequence[str], sample: Sequence[Sequence[str]], values: ValueReader) -> None:
        self.header, self.texts = header, sample
        number_of = {text: values.read_one(text) for text in set().union(*sample)}
        self.numbers = [list(map(number_of.__getitem__, column)) for column in sample]
        self.values = [set(filterfalse(math.isnan, column)) for column in self.numbers]

    def in_sif_order(self, columns: Columns) -> Columns | None:
        """The reading in which the sign stands between the ends or before them, if it clearly does."""
        first, second, third = columns.source, columns.target, columns.sign
        if third is None or is_sign_name(self._name(third)):
            return None
        for sign, end in ((second, first), (first, second)):
            if not self._holds_values(sign):
                continue
            recur, own = not set(self.texts[end]).isdisjoint(self.texts[third]), self.values[sign]
            are_words = not any(map(is_number, self.texts[sign]))
            if not self._holds_values(end) and not any(map(is_number, self.texts[third])):
                is_clear = not self._holds_values(third) and (
                    are_words or _is_odd(own) or (own == {1} and recur)
                )
            else:
                are_signs = are_words or (own == {-1, 1} and len(self.texts[sign]) > FEW_ROWS)
                is_clear = are_signs and recur and not _is_odd(self.values[third] | self.values[end])
                is_clear &= not self.values[third] <= SIGNS
            if is_clear:
                return Columns(end, third, sign)
        return None

    def doubts_about_ends(self, columns: Columns, options: ReadOptions) -> Iterator[str]:
        ends, rows = columns.used[:2], min(map(len, self.texts))
        is_named = columns.sign is not None and is_sign_name(self._name(columns.sign))
        cells = np.array([column[:rows] for column in self.numbers]).T
        if (
            not is_named
            and rows
            and np.isnan(cells[:, 1:]).mean() < 0.5
            and self._holds_values(1)
            and is_wide_matrix(np.nan_to_num(cells))
        ):
            yield f"looks like a matrix: its columns hold numbers of one kind. {MATRIX_HINT}"
        yield from self._doubts_about_shape(columns, cells, is_named)
        like_signs = [
            index
            for index, own in enumerate(self.values)
            if {-1} <= own <= SIGNS and self._holds_values(index)
        ]
        if not is_named and columns.sign in like_signs and len(set(like_signs) - set(ends)) > 2:
            yield f"looks like a matrix: {len(like_signs)} columns hold nothing but signs. {MATRIX_HINT}"
        for end, other in (ends, ends[::-1]):
            texts, own, shown = self.texts[end], self.values[end], self._shown(end)
            if end in like_signs and len(texts) > FEW_ROWS and not options.text_ids:
                yield f"{shown} holds only signs, and would give the vertices. {MATRIX_HINT}"
            stray = [
                text for text in texts if any(text.count(a) != text.count(b) for a, b in ("()", "[]", "{}"))
            ]
            if 2 * len(stray) > len(texts) and not (options.text_ids or options.separator):
                yield (
                    f"ids such as {excerpt(stray[0])} would hold a stray bracket. Remove the brackets, or "
                    "give the --separator; if the ids are meant so, give --text-ids"
                )
            fractions = [
                text for text, number in zip(texts, self.numbers[end], strict=True) if number % 1 > 0
            ]
            # Some ids do look so, as arXiv's 1001.0234 does; but then both ends do, and none is below 1.
            is_id_like = min(own, default=1) >= 1 and any(number % 1 for number in self.values[other])
            if fractions and self._holds_values(end) and not (is_id_like or options.text_ids):
                yield (
                    f"{shown} holds fractions such as {excerpt(fractions[0])}, and would give the vertices. "
                    f"{MATRIX_HINT}; if these are ids, give --text-ids"
                )

    def _doubts_about_shape(self, columns: Columns, cells: np.ndarray, is_named: bool) -> Iterator[str]:
        """Edges that stand in the columns, and ends that are the same in every row."""
        rows, width = cells.shape
        are_ids = rows in (2, 3) and bool(((cells[:2] >= 0) & (cells[:2] % 1 == 0)).all())
        if are_ids and not self.header and width > 2 * rows and cells[:2].max() < LIKE_A_TIME:
            yield (
                f"its {rows} long rows may be the sources and the targets. If so, transpose it so that each "
                "edge is a row; if each row is an edge, give --format edges"
            )
        constant = [end for end in columns.used[:2] if rows > FEW_ROWS and len(set(self.texts[end])) == 1]
        unused = [each for each in range(width) if each not in columns.used and not is_time(self._name(each))]
        is_signed = columns.sign is not None and min(self.values[columns.sign], default=0) < 0
        # A sorted list may start with many edges of one vertex.
        is_doubtful = len(constant) == 2 or (constant and self.header and not (is_named or is_signed))
        if is_doubtful and len(unused) > (not self.header):
            yield (
                f"{self._shown(constant[0])} is the same in the first {rows} rows, and would give the "
                "vertices; choose with --columns SOURCE,TARGET,SIGN"
            )

    def doubts_about_sign(self, columns: Columns) -> Iterator[str]:
        """A sign that is never negative, beside an unused column that is signed or is named for a side."""
        sign = columns.sign
        if sign is None or min(self.values[sign], default=0) < 0 or sign in named_signs(self.header)[0]:
            return
        for index, own in enumerate(self.values):
            name, is_signed = self._name(index), min(own, default=0) < 0 and self._holds_values(index)
            is_apt = (
                is_sign_name(name)
                or is_likely_sign(name)
                or not (is_sign_name(self._name(sign)) or is_coordinate(name))
            )
            is_flag = own == {0, 1} or {text.casefold() for text in self.texts[index]} == {"true", "false"}
            sides = [word for word in words_of(name) if is_sign_word(word) and is_flag]
            if index in columns.used or not (sides or {-1} <= own <= SIGNS or (is_signed and is_apt)):
                continue
            used = (*columns.used[:2], index)
            flags = "--columns " + ",".join(self._name(each) or str(each + 1) for each in used)
            if sides and not is_signed:
                yes, no = "-+" if ValueReader(ReadOptions()).read_one(sides[0]) < 0 else "+-"
                flags += f" --sign-map 1={yes},0={no}" if own else f" --sign-map true={yes},false={no}"
            yield (
                f"both {self._shown(sign)} and {self._shown(index)} may hold the signs, and the first is "
                f"never negative; choose with --columns SOURCE,TARGET,SIGN, as in {flags}"
            )

    def _holds_values(self, index: int) -> bool:
        """Whether most of its filled cells are numbers or signs."""
        return 2 * sum(not math.isnan(each) for each in self.numbers[index]) > sum(
            map(bool, self.texts[index])
        )

    def _name(self, index: int) -> str:
        return self.header[index] if self.header else ""

    def _shown(self, index: int) -> str:
        return excerpt(self.header[index]) if self.header else f"column {index + 1}"


def _is_odd(numbers: set[float]) -> bool:
    """Whether any is unlike a vertex's number."""
    return any(number < 0 or number % 1 for number in numbers)
