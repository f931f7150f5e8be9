"""Warnings about an input that was read, but may not mean what its owner thinks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import TEXT, arrow, bytes_of, flags_of
from ..core.options.reading import ReadOptions
from ..io.edge_list import BadRow, excerpt

FEW_NEGATIVE = 0.05


def about_rows(bad_rows: Sequence[BadRow], unmapped: int) -> Iterator[str]:
    if bad_rows:
        place, cause, _ = bad_rows[0]
        yield f"Unreadable rows skipped: {len(bad_rows):,}. The first is {place}: {cause}"
    if unmapped:
        yield f"Rows whose value --sign-map does not name, and which keep it: {unmapped:,}."


def about_conflicts(pairs: int, options: ReadOptions) -> Iterator[str]:
    if pairs and options.duplicates is None:
        yield (
            f"Pairs with rows of both signs: {pairs:,}. Each takes the mean of its rows (in a MULTICUT file, "
            "their sum), and is dropped if they cancel. --duplicates sets another rule."
        )


def about_ties(ties: int, negative: int, options: ReadOptions) -> Iterator[str]:
    """Of a projection: that it has no ties, or that nearly all are positive by agreement alone."""
    if options.project and not ties:
        yield "The projection has no ties: no pair has enough in common, or a weight that is kept."
    elif options.project and negative < FEW_NEGATIVE * ties and not options.backbone:
        mean = "" if options.agreement_threshold == "mean" else "--agreement-threshold mean or "
        yield (
            f"Only {negative:,} of the projection's {ties:,} ties are negative, which is under "
            f"{FEW_NEGATIVE:.0%}. Give {mean}--backbone sdsm to tell who agrees more or less than is usual."
        )


def about_few_ids(
    ids: pa.Array, rows: int, detected: Mapping[str, Any], options: ReadOptions
) -> Iterator[str]:
    is_square = detected.get("format") == "edges" and rows == 3 and detected["signed"]
    if is_square and options.format is None and not options.columns and set(ids.to_pylist()) <= {0, 1}:
        yield "The input is read as 3 edges. If it is a matrix, give --format matrix."


def about_text_ids(ids: pa.Array) -> Iterator[str]:
    """Of distinct `ids`: numbers that a spreadsheet has respelt, and names that are spelt in two ways."""
    data, offsets = bytes_of(ids.cast(TEXT))
    is_integer = data.take(offsets[:-1], mode="clip") <= ord("9") if len(data) else np.zeros(len(ids), bool)
    is_integer[is_integer] = flags_of(pc.match_substring_regex(ids.filter(arrow(is_integer)), r"^-?[0-9]+$"))
    odd = np.flatnonzero(~is_integer & is_integer.any())
    if len(odd):
        are_numbers = pc.all(pc.match_substring_regex(ids, r"^[-+]?[0-9][-+0-9.,eE]*$")).as_py()
        if are_numbers or 2 * len(odd) <= len(ids):
            yield (
                f"Of {len(ids):,} ids, {len(ids) - len(odd):,} are integers and the others, such as "
                f"{excerpt(ids[int(odd[0])].as_py())}, are not. All are read as text, so 1 and 1.0 differ."
            )
    folded = (
        pc.ascii_lower(ids) if data.max(initial=0) < 128 else pc.utf8_lower(pc.utf8_normalize(ids, "NFKC"))
    )
    if surplus := not folded.equals(ids) and len(ids) - _count_distinct(folded):
        keys = folded.to_pylist()
        first = keys.index(Counter(keys).most_common(1)[0][0])
        one, other = (ascii(ids[index].as_py()[:60]) for index in (first, keys.index(keys[first], first + 1)))
        yield (
            f"Ids that differ from another only in case or Unicode form, such as {one} and {other}, are "
            f"separate vertices: {surplus:,}. --text-ids says that this is meant."
        )


def _count_distinct(texts: pa.Array) -> int:
    """Texts that end in different bytes differ, so each thread takes those of a few last bytes."""
    (data, offsets), threads = bytes_of(texts.cast(TEXT)), min(pa.cpu_count(), 1 + len(texts) // 100_000)
    share = data[offsets[1:] - 1] % threads
    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(lambda own: len(texts.filter(arrow(share == own)).unique()), range(threads)))
