"""Splits lines into fields. This defines the syntax; the fast readers only ever agree with it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ....core.errors import InputError
from ....core.options.reading import BLANKS, SEPARATORS
from ...limits import MAX_LINE_BYTES, MAX_LINES_IN_ROW
from .blocks import SMALL_BLOCK, TextFile

PADDING = " \t\N{NO-BREAK SPACE}"
COLONS = "::"  # between the fields of MovieLens and its like, which have no quotes
UNCLOSED = "a quote is opened and never closed; if quotes are ordinary characters here, give --quote none"
MISPLACED = "text follows a closing quote; if quotes are ordinary characters here, give --quote none"

_BLANK_RUN = re.compile(r"[ \t]+")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Record(NamedTuple):
    """A row of the file. A comment and an empty row have no fields, and neither has one with a problem."""

    line: int
    text: str
    fields: list[str]  # without the empty ones at the end
    problem: str | None = None


class _Malformed(Exception):
    pass


@dataclass(frozen=True)
class Syntax:
    separator: str
    quote: str  # empty for none
    comments: str

    @cached_property
    def padding(self) -> str:
        """The blanks that are dropped around an unquoted field."""
        return PADDING if self.separator == BLANKS else PADDING.replace(self.separator, "")

    @property
    def delimiter(self) -> str:
        """The separator as the one character that a CSV library is given."""
        return "\x1f" if self.separator == COLONS else self.separator

    @property
    def separator_name(self) -> str:
        return next((name for name, each in SEPARATORS.items() if each == self.separator), self.separator)

    def is_comment(self, line: str) -> bool:
        start = line.lstrip(PADDING)[:1]
        return bool(start) and start in self.comments

    def split(self, text: str) -> list[str]:
        if self.quote and self.quote in text:
            fields = self._split_quoted(text)
        else:
            raw = (
                _BLANK_RUN.split(text.strip(PADDING))
                if self.separator == BLANKS
                else text.split(self.separator)
            )
            fields = [field.strip(self.padding) for field in raw]
            if self.separator == BLANKS and len(fields) > 2:
                fields = self._before_comment(fields)
        while fields and not fields[-1]:
            fields.pop()
        return fields

    def fields_of(self, text: str) -> list[str]:
        """The fields of one line, or none if it is malformed."""
        try:
            return self.split(text)
        except _Malformed:
            return []

    def _before_comment(self, fields: list[str]) -> list[str]:
        """Between blanks, a comment may follow the third field or, with a lone mark, the second."""
        for index, field in enumerate(fields[2:], 2):
            if field and field[0] in self.comments and (index > 2 or len(field) == 1):
                return fields[:index]
        return fields

    def _split_quoted(self, text: str) -> list[str]:
        fields, position = [], 0
        while match := self._field.match(text, position):
            quoted, plain, separator = match.groups()
            is_quoted = quoted is not None
            fields.append(
                quoted.replace(2 * self.quote, self.quote) if is_quoted else plain.rstrip(self.padding)
            )
            if not separator:
                return fields
            position = match.end()
        raise _Malformed(MISPLACED if self._closed.match(text, position) else UNCLOSED)

    @cached_property
    def _closed(self) -> re.Pattern[str]:
        quote = self.quote
        return re.compile(f"[{self.padding}]*+{quote}((?:[^{quote}]++|{quote}{quote})*+){quote}")

    @cached_property
    def _field(self) -> re.Pattern[str]:
        blanks = self.separator == BLANKS
        stop = r" \t" if blanks else re.escape(self.separator)
        after_quote = "" if blanks else f"[{self.padding}]*+"
        plain = f"[{self.padding}]*+(?!{self.quote})([^{stop}]*+)"
        return re.compile(rf"(?:{self._closed.pattern}{after_quote}|{plain})([{stop}]|\Z)")


class RecordSplitter:
    """Makes records of lines that arrive in parts. A quoted field may span lines, and parts."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._held: list[tuple[int, str]] = []

    @property
    def inside_quotes(self) -> bool:
        """Whether the last part ended within a record."""
        return bool(self._held)

    def split(self, numbered_lines: Iterable[tuple[int, str]], final: bool) -> Iterator[Record]:
        lines, self._held = [*self._held, *numbered_lines], []
        index = closing = 0
        while index < len(lines):
            record = self._record(*lines[index])
            if record.problem == UNCLOSED:
                # Lines that left one quote open leave any open, so the search never goes back.
                closing = self._closing_line(lines, max(closing, index + 1))
                spanned = lines[index : closing + 1] if closing - index < MAX_LINES_IN_ROW else []
                fits = 0 < sum(len(text) for _, text in spanned) <= MAX_LINE_BYTES
                if fits and closing == len(lines) and not final:
                    self._held = spanned
                    return
                if fits and closing < len(lines):
                    whole = self._record(record.line, "\n".join(text for _, text in spanned))
                    if whole.problem != MISPLACED:
                        record, index = whole, closing
            yield record
            index += 1

    def _record(self, line: int, text: str) -> Record:
        if self._syntax.is_comment(text) or text == "\x1a":  # old Windows programs end a file with Ctrl-Z
            return Record(line, text, [])
        try:
            fields = self._syntax.split(text)
        except _Malformed as error:
            return Record(line, text, [], str(error))
        problem = text_problem(text)
        return Record(line, text, [] if problem else fields, problem)

    def _closing_line(self, lines: list[tuple[int, str]], start: int) -> int:
        """The first of `lines` from `start` that does not leave an open quote open; else their number."""
        quote = self._syntax.quote
        for index in range(start, len(lines)):
            text = lines[index][1]
            if quote in text and self._record(0, quote + text).problem != UNCLOSED:
                return index
        return len(lines)


def text_records(text: TextFile, syntax: Syntax) -> Iterator[Record]:
    """Each record that has fields, for tables in which no row can be passed over."""
    splitter = RecordSplitter(syntax)
    for block in chain(text.blocks(SMALL_BLOCK), [None]):
        for record in splitter.split(block.numbered_lines() if block else [], final=block is None):
            if record.problem:
                raise InputError(text.name, record.problem, record.line)
            if record.fields:
                yield record


def text_problem(text: str) -> str | None:
    """Why a line is not text, if it is not."""
    found = None if text.isascii() and "\0" not in text else _NOT_TEXT.search(text)
    if found is None:
        return None
    if found[0] == "\0":
        return "the line holds a zero byte"
    return "the line is not text in the file's encoding; see --encoding"


def text_lines(text: TextFile, comments: str = "") -> Iterator[tuple[int, str]]:
    """The filled lines with their numbers, for formats in which no line can be passed over."""
    for number, line in text.filled_lines(comments):
        if problem := text_problem(line):
            raise InputError(text.name, problem, number)
        yield number, line
