"""Decides whether ids are integers or text. Text becomes an integer only if that loses nothing."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ...core.arrays import TEXT, bytes_of, numbers_of

INT64 = pa.int64()
ZERO, NINE, MINUS = b"09-"

_INTEGER = re.compile(r"-?[0-9]+")


def is_integer(text: str) -> bool:
    return bool(_INTEGER.fullmatch(text))


def ids_from_text(texts: pa.Array) -> pa.Array:
    """`texts` as int64 or uint64 if that loses nothing, and otherwise as they are."""
    for integer in (INT64, pa.uint64()):
        if (numbers := as_integers(texts, integer)) is not None:
            return numbers
    return texts


def as_integers(texts: pa.Array, integer: pa.DataType = INT64) -> pa.Array | None:
    """`texts` as integers, if each is exactly how its number prints: not 007, -0 or 0x1F."""
    if len(texts) == 0:
        return texts.cast(integer)
    data, offsets = bytes_of(texts)
    lengths, starts = np.diff(offsets), offsets[:-1]
    if lengths.min() == 0 or data.max() > NINE:
        return None
    leading = data[starts]
    if (lengths[leading == ZERO] > 1).any():
        return None
    try:
        texts[:1].cast(integer)  # a cast that fails for every row is slow
        numbers = texts.cast(integer)
    except pa.ArrowInvalid:
        return None
    return None if (data[starts[leading == MINUS] + 1] == ZERO).any() else numbers


def in_one_type(parts: Sequence[pa.Array]) -> list[pa.Array]:
    """`parts` as int64 if all fit, else as uint64 if all fit, else as text."""
    parts = [part.dictionary_decode() if isinstance(part, pa.DictionaryArray) else part for part in parts]
    if all(pa.types.is_integer(part.type) for part in parts if len(part)):
        for integer in (INT64, pa.uint64()):
            if all(_fits(part, integer) for part in parts):
                return [part if part.type == integer else part.cast(integer) for part in parts]
    return [part.cast(TEXT) for part in parts]


def _fits(part: pa.Array, integer: pa.DataType) -> bool:
    if part.type == integer or len(part) == 0:
        return True
    numbers = numbers_of(part)
    return int(numbers.max()) < 2**63 if integer == INT64 else int(numbers.min()) >= 0
