"""What identifies a vertex in a table: its id as text, and in a bipartite graph its part as well."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import numbers_of
from ...core.cells import as_text, joined

PART = "part"


def part_column(attributes: pa.Table) -> pa.Array | None:
    """The column `part`, if it holds only 0 and 1."""
    if PART not in attributes.column_names[1:] or not pa.types.is_integer(attributes[PART].type):
        return None
    part = attributes[PART].combine_chunks()
    return part if set(pc.unique(part).to_pylist()) <= {0, 1} else None


def keys_of(ids: pa.Array, part: pa.Array | None) -> pa.Array:
    return as_text(ids) if part is None else joined(as_text(part), ":", as_text(ids))


def first_repeat(keys: pa.Array) -> tuple[int, int] | None:
    """The positions of the first key that occurs again: where it stands first, and where next."""
    codes = numbers_of(keys.dictionary_encode().indices)  # in order of first appearance
    again = np.flatnonzero(codes != np.arange(len(codes)))
    return (int(codes[again[0]]), int(again[0])) if len(again) else None
