"""A first line that counts the vertices or the rows: `n m` as in Gset, `n`, or `n n m`.

Only the whole file can confirm it. A line that is shorter than the rows must agree with them. One that could
itself be a row stays a row unless it does.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.arrays import integer_range
from ....core.errors import InputError
from ...edge_list import EdgeList, excerpt, on_host
from ...table.ids import in_one_type
from ...table.matrices import check_declared_vertices
from .records import Record
from .sample import usual_width

FEW_ROWS = 5  # among so few, a row may count the others by chance


def count_lines(rows: Sequence[Record]) -> list[Record]:
    """The first one or two of `rows`, if they hold only counts and are too short to be edges."""
    found: list[Record] = []
    width = min(usual_width(rows[1:]), 3)
    for row in rows[: min(2, len(rows) - 1)]:
        counts = _counts_in([row])
        if not counts or len(row.fields) >= width or (found and len(_counts_in([*found, row])) != 2):
            break
        found.append(row)
    return found if len(found) < len(rows) and len(rows[len(found)].fields) >= width else []


def may_count_the_others(first: Record, body: Sequence[Record]) -> bool:
    counts = _counts_in([first])
    return len(counts) > 1 and counts[-1] >= len(body) > 1 and counts[0] > 2 and len(set(counts[:-1])) == 1


def with_counts(name: str, listed: EdgeList, lines: Sequence[Record], is_row: bool) -> EdgeList:
    """`listed` with the vertices that `lines` declare. With `is_row`, the line was read as its first row."""
    counts, rows = _counts_in(lines), len(listed) + len(listed.bad_rows) - is_row
    counts_rows = counts[-1] == rows or (2 * counts[-1] == rows and not is_row)  # each edge both ways
    if is_row and not counts_rows:
        return listed
    listed = replace(listed, source=on_host(listed.source), target=on_host(listed.target))
    rest = replace(listed, skipped=listed.skipped - is_row)
    if is_row:
        rest.keep(np.arange(1, len(listed)))
    ids, vertices = _distinct_ids(rest), counts[0] if len(set(counts[:-1])) < 2 else max(counts[:-1])
    lowest, highest = (pc.min(ids).as_py(), pc.max(ids).as_py()) if len(ids) else (0, 0)
    fits = pa.types.is_integer(ids.type) and lowest >= 0 and highest < vertices + (lowest > 0)
    agrees = len(ids) == vertices or (fits and (len(counts) > 1 or 2 * highest > vertices))
    shown = excerpt(lines[0].text)
    if is_row and agrees and len(counts) == 2 and rows <= min(FEW_ROWS, vertices):
        listed.warnings.append(
            f"{shown} in {name} is read as an edge. If it counts the others, give --skip-lines."
        )
        return listed
    if is_row and not agrees:
        return listed
    if not (agrees or counts_rows) or (len(counts) > 1 and not (counts_rows and len(ids) <= vertices)):
        cause = (
            f"{shown} is no edge, and does not count the {len(ids):,} vertices or the {rows:,} rows below it"
        )
        raise InputError(
            name, f"{cause}; if the file is whole, give --skip-lines {lines[-1].line}", lines[0].line
        )
    if agrees and len(ids) < vertices and (len(counts) > 1 or not counts_rows) and len(set(counts[:-1])) < 2:
        check_declared_vertices(name, vertices, rows, lines[0].line)
        rest.vertices = integer_range(min(lowest, 1), vertices + min(lowest, 1))
    rest.counts["title_lines"] += is_row
    return rest


def _counts_in(lines: Sequence[Record]) -> list[int]:
    text = " ".join(field for line in lines for field in line.fields)
    return list(map(int, text.split())) if re.fullmatch(r"[0-9]{1,18}(\s+[0-9]{1,18}){0,2}", text) else []


def _distinct_ids(listed: EdgeList) -> pa.Array:
    return pa.chunked_array(in_one_type([listed.source.unique(), listed.target.unique()])).unique()
