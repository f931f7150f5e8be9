"""The first rows of a text file, and the separator that splits them best."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ....core.errors import InputError
from ....core.options.reading import BLANKS, SEPARATORS, ReadOptions
from ...limits import MAX_FIELDS
from ...table.column_names import named_ends
from ...table.ids import is_integer
from ...table.values import ValueReader
from .blocks import TextFile
from .records import COLONS, PADDING, Record, RecordSplitter, Syntax

SAMPLE_LINES = 200
SAMPLE_BYTES = 256 << 10
MIN_SAMPLE_LINES = 6

# As far as telling the separator goes.
SIGN_IS_WITHIN = 20  # columns
HEADER_IS_WITHIN = 5  # rows

QUOTES = {"double": '"', "single": "'", "none": ""}
VISIBLE_SEPARATORS = [character for character in SEPARATORS.values() if character != BLANKS]

_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")
_COLONS = re.compile(r"(?:[^\s,;|:\"]++::){2}[^\s,;|:]++(?:::|\s*+$)")
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*')


class Sample(NamedTuple):
    syntax: Syntax
    rows: list[Record]  # neither comments, nor empty, nor malformed
    is_whole: bool  # the file has no more
    last_comment: str  # above the first row
    hint_line: int | None  # of Excel's `sep=;`


class _Fit(NamedTuple):
    """How well a separator splits the sample. Shares are of all its rows."""

    syntax: Syntax
    rows: list[Record]
    even_share: float  # rows of the usual width
    signed_share: float  # those that also hold a value

    def has_bare_header(self) -> bool:
        """Whether a first row as wide as the others names both ends, without any visible separator."""
        width = usual_width(self.rows)
        bare = (
            row.fields for row in self.rows[:HEADER_IS_WITHIN] if set(row.text).isdisjoint(VISIBLE_SEPARATORS)
        )
        return self.even_share > 0.5 and any(len(fields) == width and named_ends(fields) for fields in bare)

    def ids_hold(self, characters: Sequence[str]) -> bool:
        """Whether most rows keep one of `characters`, unquoted, in their first two fields."""
        plain = [row for row in self.rows if not (self.syntax.quote and self.syntax.quote in row.text)]
        holding = sum(any(mark in "".join(row.fields[:2]) for mark in characters) for row in plain)
        return 2 * holding > len(self.rows)


@lru_cache(maxsize=1)  # several formats look at the same file
def take_sample(text: TextFile, options: ReadOptions) -> Sample:
    comments = "#%" if options.comments is None else options.comments
    syntax = Syntax(options.separator or BLANKS, QUOTES[options.quote], comments)
    lines, last_comment, is_whole = _first_lines(text, syntax)
    hint = EXCEL_HINT.fullmatch(lines[0][1]) if lines else None
    hint_line = lines.pop(0)[0] if hint else None
    values = ValueReader(options)
    if separator := options.separator or (hint[1] if hint and hint[1].isascii() else None):
        fit = _fit(Syntax(separator, syntax.quote, comments), lines, values)
    elif 2 * sum(bool(_COLONS.match(line)) for _, line in lines) > len(lines):
        fit = _fit(Syntax(COLONS, "", comments), lines, values)
    else:
        fits = [_fit(Syntax(each, syntax.quote, comments), lines, values) for each in VISIBLE_SEPARATORS]
        fit = _best_fit(text.name, fits, _fit(syntax, lines, values))
    for row in fit.rows:
        if len(row.fields) > MAX_FIELDS:
            raise InputError(text.name, f"the row has more fields than the limit of {MAX_FIELDS:,}", row.line)
    return Sample(fit.syntax, fit.rows, is_whole, last_comment, hint_line)


def usual_width(rows: Sequence[Record]) -> int:
    """The commonest number of fields above one; of two that are as common, the greater."""
    widths = Counter(len(row.fields) for row in rows if len(row.fields) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def growth_of(rows: Sequence[Record]) -> int:
    """1 or -1 if each row is that much longer than the last, from or towards a short one; or else 0."""
    widths = [len(row.fields) for row in rows]
    steps = {later - earlier for earlier, later in pairwise(widths)} if len(rows) > 2 else set()
    return steps.pop() if steps == {-1} or (steps == {1} and widths[0] <= 2) else 0


def _first_lines(text: TextFile, syntax: Syntax) -> tuple[list[tuple[int, str]], str, bool]:
    lines: list[tuple[int, str]] = []
    last_comment, size = "", 0
    for number, line in text.lines():
        if syntax.is_comment(line):
            last_comment = last_comment if lines else line
        elif line.strip(PADDING):
            if not lines and len(_CONTROL.findall(line[:1000])) > 1:
                raise InputError(text.name, "is neither text nor a binary format that Harary reads")
            if len(lines) == SAMPLE_LINES or (size > SAMPLE_BYTES and len(lines) >= MIN_SAMPLE_LINES):
                return lines, last_comment, False
            lines.append((number, line))
            size += len(line)
    return lines, last_comment, True


def _fit(syntax: Syntax, lines: list[tuple[int, str]], values: ValueReader) -> _Fit:
    records = [
        each for each in RecordSplitter(syntax).split(lines, final=True) if each.fields or each.problem
    ]
    rows = [record for record in records if record.fields]
    width = usual_width(rows)
    even = [row for row in rows if len(row.fields) == width > 1]
    if syntax.separator != BLANKS:  # the rows of a triangle are as regular as those of a table
        even = max([even, *(rows[top:] for top in range(HEADER_IS_WITHIN) if growth_of(rows[top:]))], key=len)
        width = max((len(row.fields) for row in even), default=width)
    where = slice(2, 3) if syntax.separator == BLANKS else slice(SIGN_IS_WITHIN)
    signed = sum(width > 2 and any(map(values.is_value, row.fields[where])) for row in even)
    return _Fit(syntax, rows, len(even) / max(len(records), 1), signed / max(len(records), 1))


def _best_fit(name: str, visible: list[_Fit], blanks: _Fit) -> _Fit:
    """Blanks also occur within names, so they are taken only where no visible separator does as well."""
    visible = [fit for fit in visible if fit.even_share and 2 * fit.even_share >= blanks.even_share]
    if not visible or blanks.has_bare_header():
        return blanks
    best = _best_visible(name, visible)
    if _few(best) and not best.signed_share and blanks.even_share > best.even_share:
        return blanks
    if blanks.signed_share <= best.signed_share or blanks.ids_hold([best.syntax.separator]):
        return best
    numbered = sum(all(map(is_integer, row.fields[:2])) for row in blanks.rows)
    if best.signed_share or _few(best) or 2 * numbered > len(blanks.rows):
        return blanks
    if 2 * blanks.signed_share < best.even_share:
        return best
    raise _two_readings(name, best, blanks)


def _few(fit: _Fit) -> bool:
    """Whether the separator splits no more than half of the rows."""
    return 2 * sum(len(row.fields) > 1 for row in fit.rows) <= len(fit.rows)


def _best_visible(name: str, fits: list[_Fit]) -> _Fit:
    def merit(fit: _Fit) -> tuple[bool, float, float, bool, bool]:
        is_tab, is_clean = fit.syntax.separator == "\t", not fit.ids_hold(VISIBLE_SEPARATORS)
        return not _few(fit), fit.signed_share, fit.even_share, is_clean, is_tab

    best, *others = sorted(fits, key=merit, reverse=True)
    if others and merit(others[0]) == merit(best) and not _few(best):
        raise _two_readings(name, best, others[0])
    return best


def _two_readings(name: str, *fits: _Fit) -> InputError:
    one, other = (fit.syntax.separator_name for fit in fits)
    return InputError(name, f"its fields may end at each {one} or at each {other}; choose with --separator")
