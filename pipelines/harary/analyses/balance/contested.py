"""The edges whose signs the rest of the network contradicts most."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa

from ...report.contents import Contents
from ...report.page import Cell, Finding, Section, Table
from ...report.wording import out_of, percent
from .status import LISTED, WELL_CONNECTED, coverage, well_connected


def section(contents: Contents) -> Section:
    hubs = well_connected(contents)
    with ThreadPoolExecutor(1) as pool:
        flipped = pool.submit(contents.count_edges, "flipped_share", lambda shares: shares > 0.5)
        most = contents.largest_edges(LISTED, "flipped_share", among=[None] if hubs is None else [None, hubs])
    blocks = [
        _table(contents, "Most contested", "Edges with equal shares are in the order of the input.", most[0])
    ]
    if hubs is not None:
        caption = f"Among those with at least {WELL_CONNECTED} edges at each end."
        blocks.append(_table(contents, "Most contested, well connected", caption, most[1]))
    lead = "“Flipped” is the share of the balanced states that change the edge's sign."
    if not blocks[0].rows:
        lead = "No balanced state changes the sign of any edge."
    return Section(
        "contested", "Contested edges", lead, blocks, _finding(contents, flipped.result(), blocks[0])
    )


def _finding(contents: Contents, count: int, most: Table) -> Finding:
    edges = out_of(count, contents.summary["balance"]["edges"], "edge")
    answer = f"{edges}{coverage(contents)} {'is' if count == 1 else 'are'} flipped more often than not."
    if not count:
        answer = "No edge is flipped more often than not."
    if most.rows and (len(most.rows) == 1 or most.rows[0][-1] != most.rows[1][-1]):
        one, other, sign, share = most.rows[0]
        answer += f" The most flipped, at {share}, is the {sign} edge between {one} and {other}."
    meaning = "An edge is flipped when a split of the network puts friends apart, or foes together."
    return Finding("Which ties are contested?", answer, meaning)


def _table(contents: Contents, title: str, caption: str, edges: pa.Table) -> Table:
    signs, shares = edges["sign"].to_pylist(), edges["flipped_share"].to_pylist()
    rows: list[list[Cell]] = [
        [*ends, "positive" if sign > 0 else "negative", percent(share)]
        for ends, sign, share in zip(contents.end_names(edges), signs, shares, strict=True)
    ]
    return Table(title, caption, ("Between", "And", "Sign", "Flipped"), rows, text_columns=3)
