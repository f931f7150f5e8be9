"""The pairs that matching found."""

from collections.abc import Iterator

from ...report.contents import Contents
from ...report.overview import Overview
from ...report.page import Cell, Finding, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import counted, number, percent

LISTED = 10
MEANING = (
    "A matching joins vertices in twos along positive edges, heavy ones first, each vertex at most once."
)


def sections(contents: Contents) -> Iterator[Section]:
    figures, nodes = contents.summary["match"], contents.summary["graph"]["nodes"]
    pairs = figures["pairs"]
    finding = Finding(
        "Who pairs up?",
        f"{counted(pairs, 'pair')}, with {percent(2 * pairs, nodes)} of the vertices and a total weight of "
        f"{number(figures['weight'])}.",
        MEANING,
    )
    totals = [
        ("Pairs", number(pairs)),
        ("Their total weight", number(figures["weight"])),
        ("Vertices without a partner", number(nodes - 2 * pairs)),
    ]
    blocks = [_heaviest(contents), Table("All pairs", "A heavier matching may exist.", (), totals)]
    yield Section("match", "Pairs", "", blocks, finding)


def sections_across(overview: Overview) -> Iterator[Section]:
    yield trend_section(
        overview,
        "match",
        "Pairs",
        "How many pair up?",
        Trend("Vertices with a partner", MEANING, 2 * overview.figure("match_pairs", "nodes"), is_share=True),
        Trend("Weight of the pairs", "The sum over all pairs.", overview.figure("match_weight")),
    )


def _heaviest(contents: Contents) -> Table:
    (edges,) = contents.largest_edges(LISTED, "weight", flag="matched")
    weights = edges["weight"].to_pylist()
    rows: list[list[Cell]] = [
        [*ends, number(weight)] for ends, weight in zip(contents.end_names(edges), weights, strict=True)
    ]
    caption = "Pairs of equal weight are in the order of the input."
    return Table("Heaviest pairs", caption, ("Vertex", "Partner", "Weight"), rows, text_columns=2)
