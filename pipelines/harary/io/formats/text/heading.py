"""Tells the title lines and the header of a text file from its first rows of data.

A line is passed over only on evidence that it is not data. Without any, it is read as a row, and reading
reports it if it is not a valid one.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....core.errors import InputError
from ....core.options.reading import ReadOptions
from ...edge_list import excerpt
from ...table.column_names import is_sign_name, named_ends, numbered_ends, words_of
from ...table.columns import counts_rows
from ...table.ids import is_integer
from ...table.values import ValueReader, is_number, is_sign_word
from .count_line import count_lines, may_count_the_others
from .records import PADDING, Record
from .sample import Sample, usual_width

MAX_TITLE_LINES = 30
WORDS_IN_NAME = 2  # "Source subreddit" may name a column, and "Back to school" does not
FEW_ROWS = 5  # too few for anything to stand out among them

_YEAR = re.compile(r"(19|20)[0-9]{2}")

# What a broken value looks like, as opposed to a column's name.
_NOT_A_LABEL = re.compile(r"(?i)[\W\d_].*|[+-]?(nan|inf|infinity|na|n/a|null|none)|", re.DOTALL)


class Heading(NamedTuple):
    titles: list[Record]
    header: Record | None
    names: list[str] | None  # from the header, or from a comment that stands for one
    body: list[Record]
    warnings: Sequence[str] = ()
    counts: Sequence[Record] = ()  # lines that count the vertices or the rows, if those turn out to agree


def find_heading(name: str, sample: Sample, options: ReadOptions) -> Heading:
    rows, values = sample.rows, ValueReader(options)
    title_count = _count_titles(rows, values, options) if options.skip_lines is None else 0
    is_free = options.skip_lines is None and options.header is None
    counts = count_lines(rows[title_count:]) if is_free else []
    titles, (first, *body) = rows[: title_count + len(counts)], rows[title_count + len(counts) :]
    is_header, warnings = options.header, []
    if is_header is None:
        _check_not_numbered_columns(name, first, body, values)
        is_header, is_sure = _judge_first_row(first, body, values, options)
        if not is_sure:
            guess, flag = ("a header", "--no-header") if is_header else ("an edge", "--header")
            warnings = [
                f"Line {first.line} of {name}, {excerpt(first.text)}, is taken as {guess}; see {flag}."
            ]
    if is_header:
        return Heading(titles, first, _with_row_names(first, body), body, warnings, counts)
    names = _names_in_comment(sample, values, options) if options.header is None and not titles else None
    if is_free and not counts and may_count_the_others(first, body):
        counts = [first]
    return Heading(titles, None, names, [first, *body], [] if names else warnings, counts)


def _names_ends(fields: Sequence[str], values: ValueReader, options: ReadOptions) -> bool:
    """Whether `fields` hold the names of both ends: those of `--columns`, or else usual ones."""
    extra = {name.casefold() for name in options.extra_columns if not name.isdigit()}
    if extra and len(fields) > 2 and extra <= {field.casefold() for field in fields}:
        return True
    wanted = {name.strip().casefold() for name in (options.columns or "").split(",")} - {""}
    if wanted := {name for name in wanted if not name.isdigit()}:
        return wanted <= {field.casefold() for field in fields}
    if any(values.is_value(field) and not is_sign_name(field) for field in fields[:3]):
        return False
    return bool(named_ends([field for field in fields if len(words_of(field)) <= WORDS_IN_NAME]))


def _count_titles(rows: list[Record], values: ValueReader, options: ReadOptions) -> int:
    width, leading = usual_width(rows), 0
    while leading < min(len(rows) - 1, MAX_TITLE_LINES) and not _is_like_data(rows[leading], rows, values):
        leading += 1
    headers = [
        index for index, row in enumerate(rows[: leading + 1]) if _names_ends(row.fields, values, options)
    ]
    # A title such as "From Rome to Paris" names both ends too, but is not as wide as the table.
    headers.sort(key=lambda index: abs(len(rows[index].fields) - width))
    if headers and (width > 2 or headers[0] == 0):  # among two columns, any two words are an edge
        return headers[0]
    count = 0
    while count < leading and _is_title(rows[count], rows[count + 1 :], width):
        count += 1
    return count


def _is_like_data(row: Record, rows: list[Record], values: ValueReader) -> bool:
    """Whether `row` starts with a number or with an id of another row, or has a value where signs are."""
    if is_number(row.fields[0]) or all(map(is_number, re.findall(r"[^\s,;|]+", row.text))):
        return True
    if len(row.fields) > 2 and values.is_value(row.fields[2]) and not _YEAR.fullmatch(row.fields[2]):
        return len(row.fields) == usual_width(rows) or values.read_one(row.fields[2]) < 0
    others = (each.fields[:2] for each in rows if len(each.fields) > 1 and each.text != row.text)
    words = {field for field in row.fields[:2] if field and not is_number(field)}
    return any(words.intersection(ids) for ids in others)


def _is_title(row: Record, later: list[Record], width: int) -> bool:
    if sum(map(bool, row.fields)) == 1 or (count_lines(later) and not any(map(is_number, row.fields[:1]))):
        return True
    if len(row.fields) > max(2, *(len(each.fields) for each in later)) and not is_number(row.fields[2]):
        return True
    stands_apart = later[0].line > row.line + row.text.count("\n") + 1
    above_numbers = _mostly(all(map(is_integer, each.fields[:2])) for each in later)
    if len(row.fields) < width and row.fields[0]:
        is_short_header = len(row.fields) == width - 1 and is_number(later[0].fields[0])
        return not is_short_header and (stands_apart or above_numbers)
    return above_numbers and not any(map(is_number, later[0].fields[:2] + row.fields[:2]))


def _judge_first_row(
    first: Record, body: list[Record], values: ValueReader, options: ReadOptions
) -> tuple[bool, bool]:
    """Whether `first` is a header, and whether the evidence for that answer is strong."""
    fields = first.fields
    if _names_ends(fields, values, options) or _heads_an_index(first, body) or _numbers_words(first, body):
        return True, True
    if any(map(is_number, fields[:3])):
        return False, True
    columns = [[row.fields[index] for row in body if index < len(row.fields)] for index in range(len(fields))]
    labels = [index for index, field in enumerate(fields) if _is_label(field, values)]
    numeric = [index for index, column in enumerate(columns) if _mostly(map(is_number, column))]
    sign_names = [index for index, field in enumerate(fields) if is_sign_name(field)]
    if numeric[:2] == [0, 1] or any(
        index in numeric or (index > 1 and index in labels) for index in sign_names
    ):
        return True, True
    if len(fields) > 2 and is_sign_word(fields[2]) and body and not any(map(is_sign_word, columns[2])):
        is_apart = {*fields[:2]}.isdisjoint(columns[0] + columns[1]) and _mostly(
            map(values.is_value, columns[2])
        )
        if is_apart:
            return True, bool(named_ends(fields) or numbered_ends(fields)) or len(body) > FEW_ROWS
    if _is_like_data(first, [first, *body], values) or (len(fields) > 2 and 2 not in labels):
        return False, True
    if len(fields) > 2 and (not body or any(_mostly(map(values.is_value, columns[each])) for each in labels)):
        return True, all(len(field) == 1 for field in fields) or bool(numbered_ends(fields))
    stem = fields[0][:-1]  # of node1 and node2, which are names unless node3 is among the ids
    if len(stem) > 1 and numbered_ends(fields) and not any(each.startswith(stem) for each in columns[0]):
        return True, True
    return False, len(body) <= FEW_ROWS


def _is_label(field: str, values: ValueReader) -> bool:
    return not values.is_value(field) and not _NOT_A_LABEL.fullmatch(field)


def _heads_an_index(first: Record, body: list[Record]) -> bool:
    """Whether `first` starts with the empty name that pandas and R give to an index."""
    if first.fields[0] or len(first.fields) < 3 or not body:
        return False
    names = first.fields[1:]
    return (
        counts_rows(names) or not any(map(is_number, names[:3])) or names == [row.fields[0] for row in body]
    )


def _numbers_words(first: Record, body: list[Record]) -> bool:
    """Whether `first` numbers columns of words: pandas' `0,1,2` above names, or a year above `friend`."""
    if _counts_columns(first) and body and not any(is_number(row.fields[0]) for row in body):
        return True
    third = [each for row in body for each in row.fields[2:3]]
    is_year = len(first.fields) > 2 and _YEAR.fullmatch(first.fields[2])
    return bool(is_year) and len(third) > 1 and all(map(is_sign_word, third))


def _counts_columns(first: Record) -> bool:
    return len(first.fields) > 1 and first.fields[0] == "0" and counts_rows(first.fields)


def _check_not_numbered_columns(name: str, first: Record, body: list[Record], values: ValueReader) -> None:
    """Stop at pandas' `0,1,2` above numbered vertices, unless it is like the rows below it."""
    if len(first.fields) < 3 or len(body) < 2 or not _counts_columns(first) or _numbers_words(first, body):
        return
    third = [each for row in body for each in row.fields[2:3]]
    are_signs = all(abs(values.read_one(each)) <= 1 for each in third)
    is_unlike = are_signs or not any(map(is_integer, third)) or len(first.fields) > 3
    is_apart = {"0", "1"}.isdisjoint(each for row in body for each in row.fields[:2])
    if is_unlike and (len(body) > FEW_ROWS or is_apart):
        cause = f"{excerpt(first.text)} may be an edge or a header; give --header or --no-header"
        raise InputError(name, cause, first.line)


def _with_row_names(header: Record, body: list[Record]) -> list[str]:
    """The columns' names. R's write.table gives its row names, which it quotes or counts, no name at all."""
    if not body or not _mostly(len(row.fields) == len(header.fields) + 1 for row in body):
        return header.fields
    row_names = [row.fields[0] for row in body]
    are_quoted = all(row.text.startswith('"') for row in [header, *body]) and all(map(is_integer, row_names))
    are_counted = len(body) > 1 and row_names[0] == "1" and counts_rows(row_names) and _third_is_an_id(body)
    has_row_names = are_counted or (are_quoted and len(set(row_names)) == len(row_names))
    return ["", *header.fields] if has_row_names else header.fields


def _third_is_an_id(body: list[Record]) -> bool:
    """Whether the third column is unlike signs, which it holds if the rows just have a column too many."""
    third = {row.fields[2] for row in body if len(row.fields) > 2}
    return not any(field.startswith("-") for field in third) and third != {"1"}


def _names_in_comment(sample: Sample, values: ValueReader, options: ReadOptions) -> list[str] | None:
    """The names in a comment such as SNAP's `# FromNodeId ToNodeId Sign`."""
    names = sample.syntax.fields_of(sample.last_comment.lstrip(PADDING).lstrip(sample.syntax.comments))
    if len(names) != usual_width(sample.rows) or not _names_ends(names, values, options):
        return None
    return names if len(names) == 2 or options.columns or any(map(is_sign_name, names)) else None


def _mostly(flags: Iterable[bool]) -> bool:
    given = list(flags)
    return 2 * sum(given) > len(given)
