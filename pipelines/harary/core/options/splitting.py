"""Options that split one input into many graphs."""

import re
from typing import Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from .base import Options

MONTHS = {"y": 12, "q": 3, "mo": 1}
SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "min": 60, "s": 1}
_WORDS = {"year": "y", "quarter": "q", "month": "mo", "week": "w", "day": "d", "hour": "h", "minute": "min"}
_LONGEST_YEARS = 1000


class Span(NamedTuple):
    """A length of time on the calendar: of months, or else of seconds."""

    months: int
    seconds: int

    @classmethod
    def parse(cls, text: str) -> "Span":
        found = re.fullmatch(r"([0-9]{0,12}) ?([a-z]+)", text.strip().lower())
        count, unit = (int(found[1] or 1), found[2]) if found else (0, "")
        unit = (_WORDS | {"second": "s"}).get(unit.removesuffix("s"), unit)
        if unit == "m":
            raise ValueError(f"may be months or minutes: write {count}mo or {count}min")
        span = cls(count * MONTHS.get(unit, 0), count * SECONDS.get(unit, 0))
        if not any(span):
            raise ValueError(f"must be a count and one of {', '.join([*MONTHS, *SECONDS])}, as in 1y or 30d")
        if span.months / 12 + span.seconds / SECONDS["d"] / 366 > _LONGEST_YEARS:
            raise ValueError(f"must be at most {_LONGEST_YEARS:,} years")
        return span


class SplitOptions(Options):
    by: str | None = Field(
        None, description="Make a graph for each value of these columns or Hive folders, as in region,year."
    )
    window: str | None = Field(
        None, description="Make a graph for each window of the time column, such as 1y, 3mo, 1w or 6h."
    )
    step: str | None = Field(
        None, description="Start a window this often. Unset, each starts as the last ends."
    )
    cumulative: bool = Field(False, description="Keep the first window's start, so that the graphs grow.")

    @property
    def keys(self) -> list[str]:
        return [name.strip() for name in self.by.split(",")] if self.by else []

    @field_validator("by", mode="before")
    @classmethod
    def _check_by(cls, given: Any) -> Any:
        if isinstance(given, list | tuple | int):
            given = str(given) if isinstance(given, int) else ",".join(map(str, given))
        names = [name.strip().casefold() for name in given.split(",")] if isinstance(given, str) else []
        if "" in names or len(set(names)) < len(names):
            raise ValueError("must name each column once, as in region,year")
        return given

    @field_validator("window", "step")
    @classmethod
    def _check_span(cls, given: str | None) -> str | None:
        if given is not None:
            Span.parse(given)
        return given

    @model_validator(mode="after")
    def _needs_a_window(self) -> Self:
        if self.window is None and (self.step or self.cumulative):
            raise ValueError(f"{'step' if self.step else 'cumulative'} needs window, such as 1y")
        return self
