"""Options that say how to read and clean an input."""

import codecs
import math
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from .base import NoEffectOnResult, Options

BLANKS = " "
"""As a separator: any run of spaces and tabs."""

EPOCH_UNITS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}  # in a second
SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": BLANKS}


class ReadOptions(Options):
    """How an input is read and cleaned."""

    duplicates: Literal["mean", "sum", "first", "last", "latest", "negative", "drop", "error"] | None = Field(
        None, description="What to do with several rows for one pair. Unset: mean, or sum for MULTICUT."
    )
    bipartite: bool | None = Field(None, description="Sources and targets are separate kinds of vertex.")
    threshold: float | None = Field(None, description="Subtract this from every value; below it is negative.")
    sign_map: str | None = Field(None, description="Replace values before all else, as in 0=+,1=- or foe=-2.")
    zeros: Literal["positive", "negative", "drop"] = Field(
        "drop", description="The sign of a row of weight zero, or drop for no edge."
    )
    min_abs: float = Field(0.0, ge=0, description="Drop the ties whose weight is nearer to zero than this.")
    project: Literal["source", "target"] | None = Field(
        None, description="Of a two-mode input, such as votes: tie its sources, or its targets, by agreement."
    )
    min_common: int = Field(
        1, ge=0, lt=2**31, description="In a projection, the fewest common neighbours that make a tie."
    )
    agreement_threshold: float | Literal["mean"] = Field(
        0.0, description="In a projection, subtract this from every agreement: from -1 to 1, or mean."
    )
    backbone: Literal["sdsm"] | None = Field(
        None, description="In a projection, keep only pairs that agree more, or less, than by chance."
    )
    significance: float = Field(0.05, gt=0, lt=1, description="The level of the backbone's two-tailed test.")
    bad_rows: Literal["error", "skip"] = Field(
        "error", description="Stop at a row that cannot be read, or list it and go on."
    )
    format: str | None = Field(None, description="The file's format, such as edges, matrix or pajek.")
    columns: str | None = Field(
        None, description="The source, target and (if any) sign columns, by name or number: 2,3,vote."
    )
    header: bool | None = Field(None, description="Whether the first row names the columns.")
    skip_lines: int | None = Field(None, ge=0, description="Lines to pass over at the top of a text file.")
    separator: str | None = Field(
        None, description="Between fields: tab, comma, semicolon, pipe, space or any one character."
    )
    comments: str | None = Field(None, description="The characters that start a comment line, or none.")
    quote: Literal["double", "single", "none"] = Field("double", description="The quotes around a field.")
    decimal: Literal["point", "comma"] | None = Field(None, description="The decimal mark.")
    encoding: str | None = Field(None, description="A text file's encoding, such as utf-8 or shift-jis.")
    text_ids: bool = Field(False, description="Keep ids as text even if all are integers.")
    relation: str | None = Field(
        None,
        description="Which of several relations or matrices to read, by name or number; or all.",
    )
    time: str | None = Field(None, description="The column of each row's time, by name or number.")
    time_format: str | None = Field(
        None, description="How times are written: s, ms, us or ns since 1970, or a pattern such as %d/%m/%Y."
    )
    reader: Annotated[Literal["auto", "arrow", "cudf"], NoEffectOnResult] = Field(
        "auto", description="The library that parses. auto takes cuDF on a GPU where its import pays."
    )

    _extra_columns: tuple[str, ...] = PrivateAttr(())

    @property
    def extra_columns(self) -> tuple[str, ...]:
        """The columns, by name or number, that a reader hands on beside the ends and the sign."""
        return self._extra_columns

    def with_extra_columns(self, columns: Iterable[str]) -> Self:
        copy = self.model_copy()
        copy._extra_columns = tuple(dict.fromkeys(columns))
        return copy

    def settings(self) -> dict[str, Any]:
        """The values that affect the result. Unset, `threshold` acts as 0 and `bipartite` as false."""
        return super().settings() | {"threshold": self.threshold or 0.0, "bipartite": bool(self.bipartite)}

    @model_validator(mode="after")
    def _check_time(self) -> Self:
        if self.time is None and (self.duplicates == "latest" or self.time_format):
            needs = "time_format" if self.time_format else "duplicates = 'latest'"
            raise ValueError(f"{needs} needs time, the column of each row's time")
        return self

    @model_validator(mode="before")
    @classmethod
    def _imply_two_modes(cls, given: dict[str, Any]) -> dict[str, Any]:
        return (
            given | {"bipartite": True} if given.get("project") and given.get("bipartite") is None else given
        )

    @model_validator(mode="after")
    def _check_projection(self) -> Self:
        given = self.model_dump(exclude_defaults=True)
        if self.project and not self.bipartite:
            raise ValueError("project needs a two-mode input, so bipartite cannot be off")
        for key in ("min_common", "agreement_threshold", "backbone"):
            if key in given and not self.project:
                raise ValueError(f"{key} needs project: source or target, the mode whose vertices are tied")
        for key in ("agreement_threshold", "min_abs"):
            if key in given and self.backbone:
                raise ValueError(
                    f"{key} has no effect on a backbone, whose ties weigh 1 or -1; set significance"
                )
        if not self.backbone and ("significance" in given or not self.min_common):
            raise ValueError(
                f"{'significance' if self.min_common else 'min_common = 0'} needs backbone = 'sdsm'"
            )
        return self

    @field_validator("agreement_threshold", mode="before")
    @classmethod
    def _check_agreement_threshold(cls, given: Any) -> Any:
        value = _number_or_word(str(given))
        if value != "mean" and (isinstance(value, str) or abs(value) > 1):
            raise ValueError("must be a number from -1 to 1, or mean")
        return value

    @field_validator("time_format")
    @classmethod
    def _check_time_format(cls, given: str | None) -> str | None:
        if given not in (None, *EPOCH_UNITS) and "%" not in str(given):
            raise ValueError(f"must be {', '.join(EPOCH_UNITS)}, or a pattern such as %d/%m/%Y")
        return given

    @field_validator("sign_map", mode="before")
    @classmethod
    def _check_sign_map(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            given = ",".join(f"{key}={value}" for key, value in given.items())
        if isinstance(given, str):
            parse_sign_map(given)
        return given

    @field_validator("columns", mode="before")
    @classmethod
    def _check_columns(cls, given: Any) -> Any:
        if isinstance(given, list | tuple):
            given = ",".join(map(str, given))
        if isinstance(given, str) and len(given.split(",")) not in (2, 3):
            raise ValueError("must name two or three columns, as in from,to,vote or 2,3,1")
        return given

    @field_validator("relation", "time", mode="before")
    @classmethod
    def _number_as_text(cls, given: Any) -> Any:
        return str(given) if isinstance(given, int) else given

    @field_validator("separator")
    @classmethod
    def _check_separator(cls, given: str | None) -> str | None:
        if given is None:
            return None
        character = {**SEPARATORS, r"\t": "\t"}.get(given, given)
        if len(character) != 1 or not character.isascii() or character in "\0\r\n\"'":
            raise ValueError(f"must be {', '.join(SEPARATORS)}, or one ASCII character that is not a quote")
        return character

    @field_validator("comments")
    @classmethod
    def _check_comments(cls, given: str | None) -> str | None:
        if given not in (None, "none") and not all("!" <= mark <= "~" for mark in given or ""):
            raise ValueError("must be visible ASCII characters, or none")
        return "" if given == "none" else given

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, given: str | None) -> str | None:
        if given is None:
            return None
        try:
            "a".encode(given)
        except (LookupError, UnicodeError):
            raise ValueError("is not a text encoding that Python knows") from None
        return codecs.lookup(given).name


def parse_sign_map(text: str) -> dict[str | float, float]:
    """The replacements in `text`. A key is a number, or a word in lower case."""
    replacements: dict[str | float, float] = {}
    for item in text.split(","):
        key, equals, value = (part.strip().replace("\N{MINUS SIGN}", "-") for part in item.rpartition("="))
        result = _number_or_word({"+": "1", "-": "-1"}.get(value, value))
        if not equals or isinstance(result, str):
            raise ValueError("must be VALUE=SIGN pairs, where SIGN is +, - or a number, as in 0=+,1=-")
        if replacements.setdefault(_number_or_word(key), result) != result:
            raise ValueError(f"gives {key!r} two meanings")
    for word, result in replacements.items():
        if isinstance(word, str) and replacements.get(result, result) != result:
            raise ValueError(f"turns {word!r} into {result:g}, which it also replaces")
    return replacements


def _number_or_word(text: str) -> str | float:
    try:
        return float(text) if math.isfinite(float(text)) else text.casefold()
    except ValueError:
        return text.casefold()
