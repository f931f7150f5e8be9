"""Warnings about an input that was read, but may not mean what its owner thinks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import TEXT, bytes_of, flags_of
from ..core.graph import Rows
from ..core.options.reading import ReadOptions
from .column_names import names_an_item
from .edge_list import BadRow, excerpt


def about_rows(
    bad_rows: Sequence[BadRow], counts: Mapping[str, int], unmapped: int, options: ReadOptions
) -> Iterator[str]:
    if bad_rows:
        place, cause, _ = bad_rows[0]
        yield f"Unreadable rows skipped: {len(bad_rows):,}. The first is {place}: {cause}"
    if unmapped:
        yield f"Rows whose value --sign-map does not name, and which keep it: {unmapped:,}."
    if counts["conflicting_pairs"] and options.duplicates is None:
        yield (
            f"Pairs with rows of both signs: {counts['conflicting_pairs']:,}. The first row wins, so the "
            "result depends on row order; --duplicates sum and --duplicates negative do not."
        )


def about_signs(rows: Rows, options: ReadOptions) -> Iterator[str]:
    if len(rows.sign) and int(rows.sign.min()) >= 0:
        lowest, highest = (float(end) + options.threshold for end in (rows.weight.min(), rows.weight.max()))
        yield (
            f"No value is negative: they run from {lowest:g} to {highest:g}. For labels give --sign-map "
            "(such as 0=-,1=+), and for ratings give --threshold (such as 3)."
        )


def about_kinds(detected: Mapping[str, Any]) -> Iterator[str]:
    target = str(detected.get("columns", {}).get("target", ""))
    if names_an_item(target) and detected["ids"] == "integer" and not detected["bipartite"]:
        yield f"A source and a {excerpt(target)} with the same number are one vertex; --bipartite parts them."


def about_few_ids(
    ids: pa.Array, rows: int, detected: Mapping[str, Any], options: ReadOptions
) -> Iterator[str]:
    is_square = detected.get("format") == "edges" and rows == 3 and detected["signed"]
    if is_square and options.format is None and not options.columns and set(ids.to_pylist()) <= {0, 1}:
        yield "The input is read as 3 edges. If it is a matrix, give --format matrix."


def about_text_ids(ids: pa.Array) -> Iterator[str]:
    """Of distinct `ids`: numbers that a spreadsheet has respelt, and names that are spelt in two ways."""
    odd = np.flatnonzero(~flags_of(pc.match_substring_regex(ids, r"^-?[0-9]+$")))
    if 0 < len(odd) < len(ids):
        are_numbers = pc.all(pc.match_substring_regex(ids, r"^[-+]?[0-9][-+0-9.,eE]*$")).as_py()
        if are_numbers or 2 * len(odd) <= len(ids):
            yield (
                f"Of {len(ids):,} ids, {len(ids) - len(odd):,} are integers and the others, such as "
                f"{excerpt(ids[int(odd[0])].as_py())}, are not. All are read as text, so 1 and 1.0 differ."
            )
    is_ascii = bytes_of(ids.cast(TEXT))[0].max(initial=0) < 128
    folded = pc.ascii_lower(ids) if is_ascii else pc.utf8_lower(pc.utf8_normalize(ids, "NFKC"))
    if surplus := len(ids) - len(folded.unique()):
        keys = folded.to_pylist()
        first = keys.index(Counter(keys).most_common(1)[0][0])
        one, other = (ascii(ids[index].as_py()[:60]) for index in (first, keys.index(keys[first], first + 1)))
        yield (
            f"Ids that differ from another only in case or Unicode form, such as {one} and {other}, are "
            f"separate vertices: {surplus:,}. --text-ids says that this is meant."
        )
