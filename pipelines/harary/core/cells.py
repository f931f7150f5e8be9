"""Turns a column of any type into text."""

import json

import pyarrow as pa
import pyarrow.compute as pc

from .arrays import TEXT, text_array

ROWS_AT_ONCE = 1 << 16


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def as_text(column: pa.Array) -> pa.Array:
    """`column` as text, nulls kept. Lists and records become JSON, as does what Arrow cannot print."""
    try:
        return column.cast(TEXT)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        texts = text_array([json.dumps(cell, ensure_ascii=False, default=str) for cell in column.to_pylist()])
        return pc.if_else(column.is_valid(), texts, pa.nulls(len(texts), TEXT))


def joined(*pieces: str | pa.Array) -> pa.Array:
    """The pieces of each row run together, and null where any is null. A string stands in every row."""
    parts = [text_array([piece])[0] if isinstance(piece, str) else piece for piece in (*pieces, "")]
    return pc.binary_join_element_wise(*parts)
