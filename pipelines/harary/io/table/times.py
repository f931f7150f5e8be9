"""Reads a column of times as microseconds since 1970, in UTC. A time without a zone is in UTC."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import ENCODED, TEXT, arrow, chunks_of, flags_of, numbers_of, whole
from ...core.cells import as_text
from ...core.options.reading import EPOCH_UNITS
from ..edge_list import Place, excerpt

Locate = Callable[[int], Place]

MICRO = 10**6
SPREAD = 200  # rows at even steps, that stand for a column
# Without a format, numbers count from 1970 in the unit that puts the largest between 1973 and 2128.
PLAUSIBLE_SECONDS = (10**8, 5 * 10**9)
POSSIBLE_SECONDS = (-62_135_596_800, 253_402_300_799)  # the years 1 to 9999

_NUMBER = r"^[-+]?[0-9]+([.,][0-9]*)?([eE][-+]?[0-9]+)?$"
_CLOCK = (
    r"(?i)^(?P<before>.*?)(?:(?:^|T|[\s,]+)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2}(?:[.,][0-9]+)?))?\s*(?P<half>[AP]\.?M\.?)?\s*(?:Z|UTC|GMT)?"
    r"(?:(?P<east>[-+])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?)?(?P<after>[\s,].*)?)?$"
)
_BASIC_CLOCK = r"^([0-9]{8}T[0-9]{2})([0-9]{2})([0-9]{2})"  # ISO 8601 without separators
# Each way of writing dates, after `_tidied`. A column keeps to one, apart from the spellings that all allow.
# A lenient parser, such as dateutil's, would swap the day and the month row by row.
_ORDERS = ("%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d")
_CLEAR = ("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%d %b %y", "%b %d %y")
_FILLER = re.compile(r"(?i)\b((mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\b|(?<=[0-9])(st|nd|rd|th)\b")
_ZONE_NAME = re.compile(r"[0-9M] +(?!UTC|GMT)([A-Z]{2,4}T)\b")


class Times(NamedTuple):
    microseconds: np.ndarray
    unreadable: np.ndarray  # a mask
    form: str = _ORDERS[0]  # what the column has shown: the unit of its numbers, or the order of its dates


def read_times(column: pa.ChunkedArray, form: str | None, locate: Locate, shown: str | None = None) -> Times:
    """`form` is an epoch's unit or a pattern of `strptime`. Raises if the column could mean two things.

    For a piece of a longer column, `shown` is the `Times.form` of that column's `telling_rows`.
    """
    form, order = form or (shown if shown in EPOCH_UNITS else None), shown if shown in _ORDERS else None
    if form in (None, *EPOCH_UNITS):
        column = _typed(column, not order, not form)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        stamps = whole(column.cast(pa.timestamp("s")) if pa.types.is_date(kind) else column)
        return Times(*_from_epoch(stamps.cast(pa.int64()), stamps.type.unit, locate)[:2])
    if form not in (None, *EPOCH_UNITS):
        return _by_distinct(as_text(whole(column)), lambda texts, _: _by_pattern(texts, str(form)), locate)
    if kind != TEXT:
        return _from_epoch(whole(column), form, locate)
    numbers = None if order else _as_numbers(whole(column), bool(form))
    if numbers is not None:
        return _from_epoch(numbers, form, locate)
    return _by_distinct(whole(column), partial(_from_calendar, order), locate)


def telling_rows(column: pa.ChunkedArray) -> np.ndarray:
    """The few rows that decide how `column` is read: some at even steps, and the first of each kind."""
    typed, rows = whole(_typed(column, True, True)), np.arange(0, len(column), max(len(column) // SPREAD, 1))
    if pa.types.is_temporal(typed.type):
        return rows
    if (numbers := _as_numbers(typed, False) if typed.type == TEXT else typed) is None:
        dates = pc.replace_substring_regex(
            typed.fill_null(""), "[0-9]+:[0-9:.,]+|T[0-9]{6}", ""
        ).dictionary_encode()
        return np.union1d(rows, np.unique(numbers_of(dates.indices), return_index=True)[1])
    sizes = np.nan_to_num(np.abs(numbers_of(numbers.fill_null(0)).astype(np.float64)), posinf=0)
    least, most = PLAUSIBLE_SECONDS
    firsts = [((least * each <= sizes) & (sizes < most * each)).argmax() for each in EPOCH_UNITS.values()]
    return np.union1d(rows, [sizes.argmax(), *firsts])


def _typed(column: pa.ChunkedArray, as_numbers: bool, as_stamps: bool) -> pa.ChunkedArray:
    """`column` as numbers or as timestamps if all of it can be and may be, and otherwise as text."""
    kind = column.type
    is_numeric = pa.types.is_integer(kind) or pa.types.is_floating(kind)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind) or (is_numeric and as_numbers):
        return column
    kinds = [pa.int64(), pa.float64()] * as_numbers + [
        pa.timestamp("us"),
        pa.timestamp("us", "UTC"),
    ] * as_stamps
    chunks = [each if kind == ENCODED else as_text(each) for each in chunks_of(column)]
    for each in kinds:
        with suppress(pa.ArrowInvalid):
            as_text(chunks[0][:1]).cast(each)  # a cast that fails for every row is slow
            if kind == ENCODED:
                return pa.chunked_array([chunk.dictionary.cast(each).take(chunk.indices) for chunk in chunks])
            return pa.chunked_array(chunks).cast(each)
    return pa.chunked_array(list(map(as_text, chunks)))


def _as_numbers(texts: pa.Array, is_sure: bool) -> pa.Array | None:
    """`texts` as numbers and nulls, if that `is_sure` or if most of them are numbers."""
    is_number = flags_of(pc.match_substring_regex(texts, _NUMBER).fill_null(False))
    if not is_sure and 2 * is_number.sum() <= (numbers_of(pc.binary_length(texts).fill_null(0)) > 0).sum():
        return None
    return (
        pc.replace_substring(texts, ",", ".").take(arrow(np.arange(len(texts)), is_number)).cast(pa.float64())
    )


def why_no_time(text: str) -> str:
    if zone := _ZONE_NAME.search(text):
        return (
            f"{excerpt(text)} names its zone {zone[1]}, as several zones may; write an offset such as +01:00"
        )
    return (
        f"{excerpt(text)} is not a time like the others; see --time-format" if text else "the time is empty"
    )


def _from_epoch(column: pa.Array, unit: str | None, locate: Locate) -> Times:
    given = numbers_of(column)
    unreadable = flags_of(column.is_null()) | ~np.isfinite(given)
    numbers = np.where(unreadable, 0, given).astype(np.float64 if given.dtype.kind == "f" else np.int64)
    per_second = EPOCH_UNITS[unit := unit or _unit_of(numbers, unreadable, locate)]
    unreadable |= (numbers < per_second * POSSIBLE_SECONDS[0]) | (numbers > per_second * POSSIBLE_SECONDS[1])
    numbers[unreadable] = 0
    if per_second > MICRO:
        return Times((numbers // (per_second // MICRO)).astype(np.int64), unreadable, unit)
    scaled = numbers * (MICRO // per_second)
    return Times((scaled.round() if given.dtype.kind == "f" else scaled).astype(np.int64), unreadable, unit)


def _unit_of(numbers: np.ndarray, unreadable: np.ndarray, locate: Locate) -> str:
    if unreadable.all():
        return "s"
    sizes, (least, most) = np.abs(numbers), PLAUSIBLE_SECONDS
    row = int(np.where(unreadable, -1, sizes).argmax())
    unit = next(
        (unit for unit, scale in EPOCH_UNITS.items() if least <= int(sizes[row]) // scale < most), None
    )
    shown = f"{numbers[row]:.15g}" if numbers.dtype.kind == "f" else str(numbers[row])
    pattern = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}.get(
        len(shown)
    )
    spread = numbers[~unreadable][:: max(len(numbers) // SPREAD, 1)]
    if pattern and all(_parsed(f"{each:.0f}", pattern) is not None for each in spread) and shown[0] in "12":
        cause = f"the time {shown} may be a date or a count since 1970; give --time-format {pattern}"
        raise locate(row).error(f"{cause}, or --time-format {unit or 's'}")
    if unit is None:
        cause = f"the time {shown} is no recent count since 1970 in any unit"
        if 10**4 <= sizes[row] < 10**5:
            cause += ". If it is a spreadsheet's day number, save the column as dates; otherwise"
        else:
            cause += ";"
        raise locate(row).error(
            f"{cause} give --time-format {', '.join(EPOCH_UNITS)}, or a pattern such as %Y"
        )
    for other, scale in EPOCH_UNITS.items():
        if scale < EPOCH_UNITS[unit] and (odd := (least * scale <= sizes) & (sizes < most * scale)).any():
            cause = f"the time {numbers[odd.argmax()]} seems to be in {other}, and {shown} in {unit}"
            raise locate(int(odd.argmax())).error(
                f"{cause}; if both are in {unit}, give --time-format {unit}"
            )
    return unit


def _by_distinct(texts: pa.Array, read: Callable[[pa.Array, Locate], Times], locate: Locate) -> Times:
    encoded = texts.fill_null("").dictionary_encode()
    codes = numbers_of(encoded.indices)
    times = read(encoded.dictionary, lambda code: locate(int((codes == code).argmax())))
    return Times(times.microseconds[codes], times.unreadable[codes], times.form)


def _from_calendar(order: str | None, texts: pa.Array, locate: Locate) -> Times:
    """The clocks are read in bulk, and the few distinct dates one at a time."""
    texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, "[\n\u00a0\u2009\u202f]", " "))
    parts = pc.extract_regex(pc.replace_substring_regex(texts, _BASIC_CLOCK, r"\1:\2:\3"), _CLOCK)

    def number(name: str) -> np.ndarray:
        digits = pc.utf8_lpad(pc.replace_substring(parts.field(name), ",", "."), 1, "0")
        return numbers_of(digits.cast(pa.float64()))

    def starts(name: str, prefix: str) -> np.ndarray:
        return flags_of(pc.starts_with(parts.field(name), prefix, ignore_case=True))

    hour, minute, second = map(number, ("hour", "minute", "second"))
    of_twelve = starts("half", "a") | starts("half", "p")
    odd = (hour > np.where(of_twelve, 12, 23)) | (minute > 59) | (second >= 61) | (number("hours") > 23)
    hour = np.where(of_twelve, hour % 12 + 12 * starts("half", "p"), hour)
    zone = (60 * number("hours") + number("minutes")) * np.where(starts("east", "-"), -1, 1)
    clock = ((60 * (60 * hour + minute - zone) + second) * MICRO + 1e-3) // 1
    days = pc.binary_join_element_wise(parts.field("before"), parts.field("after"), pa.scalar(" ", TEXT))
    dates = _by_distinct(days, partial(_from_dates, order), locate)
    return Times(dates.microseconds + clock.astype(np.int64), dates.unreadable | odd, dates.form)


def _from_dates(shown: str | None, texts: pa.Array, locate: Locate) -> Times:
    given = [text.strip() for text in texts.to_pylist()]
    clear = list(map(_clear_date, given))
    readings = {
        order: [
            _parsed(_tidied(text), order) if found is None else found
            for text, found in zip(given, clear, strict=True)
        ]
        for order in ([shown] if shown else _ORDERS)
    }
    best, *others = sorted(readings, key=lambda order: readings[order].count(None))
    for other in others:
        if readings[other].count(None) == readings[best].count(None) and readings[other] != readings[best]:
            at = next(at for at, found in enumerate(readings[best]) if found != readings[other][at])
            one, another = (order.replace(" ", re.findall(r"\D", given[at])[0]) for order in (best, other))
            cause = f"the date {excerpt(given[at])} may be {one} or {another}"
            raise locate(at).error(f"{cause}; give --time-format with the whole pattern, such as {one}")
    return _as_times(readings[best])._replace(form=best)


def _clear_date(text: str) -> int | None:
    with suppress(ValueError):  # weeks, and dates without separators
        return _microseconds(datetime.fromordinal(date.fromisoformat(text).toordinal()))
    return next((found for each in _CLEAR if (found := _parsed(_tidied(text), each)) is not None), None)


def _tidied(text: str) -> str:
    """A date without its weekday, with one space between its parts, and with the month's name cut short."""
    words = re.findall(r"[0-9]+|[^\W\d_]+", _FILLER.sub("", text))
    return " ".join(word if word.isdigit() else word[:3] for word in words)


def _by_pattern(texts: pa.Array, pattern: str) -> Times:
    given = [" ".join(text.split()) for text in texts.to_pylist()]
    if "%f" not in pattern and "." not in pattern:  # a column of numbers that once held a gap
        given = [re.sub(r"^([0-9]+)\.0+$", r"\1", text) for text in given]
    if re.search("%[UVW]", pattern) and not re.search("%[aAuwdj]", pattern):  # strptime would ignore the week
        given = [f"{text} {'0' if '%U' in pattern else '1'}" for text in given]
        pattern = f"{pattern.replace('%Y', '%G') if '%V' in pattern else pattern} %w"
    return _as_times([_parsed(text, pattern) for text in given])


def _parsed(text: str, pattern: str) -> int | None:
    try:
        found = datetime.strptime(text, pattern)
        return _microseconds(_not_in_future(found) if "%y" in pattern else found)
    except (ValueError, re.error):
        return None


def _not_in_future(found: datetime) -> datetime:
    """A time whose year had two digits, in the hundred years that end with the next one."""
    last = date.today().year + 1
    return found.replace(year=last - (last - found.year) % 100)


def _microseconds(moment: datetime) -> int:
    since = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)
    return since // timedelta(microseconds=1)


def _as_times(found: list[int | None]) -> Times:
    return Times(
        np.array([each or 0 for each in found], np.int64), np.array([each is None for each in found], bool)
    )
