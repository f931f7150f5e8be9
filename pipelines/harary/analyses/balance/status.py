"""Who stands with the majority."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import NO_VALUE
from ...core.slices import in_threads
from ...report.charts.distributions import (
    MOST_DOTS,
    status_against_degree,
    status_against_influence,
    status_histogram,
)
from ...report.contents import Contents, largest
from ...report.page import Cell, Chart, Finding, Groups, Section, Table
from ...report.wording import counted, number, out_of, percent, vertices

LISTED = 10
WELL_CONNECTED = 20  # edges
BANDS = ("Above 0.75", "Above 0.5, up to 0.75", "Above 0.25, up to 0.5", "Up to 0.25")


class Ranked(NamedTuple):
    """Some vertices from both ends of the order by status. Hubs win ties."""

    highest: np.ndarray
    lowest: np.ndarray

    @classmethod
    def among(cls, contents: Contents, mask: np.ndarray, count: int) -> "Ranked":
        status, degree = contents.nodes("status"), contents.nodes("degree")
        return cls(*(largest(count, status, degree, mask, direction) for direction in (1, -1)))


def section(contents: Contents) -> Section:
    figures, status = contents.summary["balance"], contents.nodes("status")
    reached = status != NO_VALUE
    columns = [contents.nodes(name) for name in ("status", "degree", "influence")]
    own, degree, influence = in_threads(lambda column: column[reached], columns, len(columns))
    ranked = Ranked.among(contents, reached, min(LISTED, -(-len(own) // 2)))
    lead = (
        "Each spanning tree gives a balanced state: the graph with just enough signs flipped to agree with "
        "that tree and fall into two sides, of which one is the majority. These figures count "
        f"{counted(figures['trees'], 'tree')}."
    )
    everywhere = contents.settings("balance")["components"] == "all"
    if everywhere:
        lead += " Each component has its own trees and its own majority."
    if left_out := len(status) - len(own):
        reason = "without an edge" if everywhere else "outside the largest component"
        lead += f" They leave out {vertices(left_out)} {reason}."
    blocks: list[Table | Chart] = [
        *_charts(own, degree, influence),
        _bands(own),
        *_vertex_tables(contents, ranked),
    ]
    group = np.where(reached, status <= 0.5, np.int8(NO_VALUE))
    groups = Groups("By status", group, ["Status above 0.5", "0.5 or below"])
    return Section("balance", "Status", lead, blocks, _finding(contents, own, ranked), groups=groups)


def coverage(contents: Contents) -> str:
    """Words to follow a count, if the trees left some edges out."""
    partial = contents.summary["balance"]["edges"] < contents.summary["graph"]["edges"]
    return " in the largest component" if partial else ""


def _finding(contents: Contents, status: np.ndarray, ranked: Ranked) -> Finding:
    within = int(np.count_nonzero(status > 0.5))
    answer = (
        f"{out_of(within, len(status), 'vertex', 'vertices')}{coverage(contents)} "
        f"{'is' if within == 1 else 'are'} with the majority more often than not."
    )
    if status.min() < status.max():
        highest, lowest = (_extreme(contents, each[0]) for each in ranked)
        answer += f" The highest status is {highest}; the lowest is {lowest}."
    meaning = (
        "Status is how often a vertex lands on the majority side when the network is split in two in many "
        "ways: 0 is never and 1 is always."
    )
    return Finding("Who stands with the majority?", answer, meaning)


def _extreme(contents: Contents, vertex: int) -> str:
    status = contents.nodes("status")
    sharing = int(np.count_nonzero(status == status[vertex]))
    holder = f"shared by {vertices(sharing)}" if sharing > 1 else f"for {contents.mention(vertex)}"
    return f"{status[vertex]:.3f}, {holder}"


def _charts(status: np.ndarray, degree: np.ndarray, influence: np.ndarray) -> list[Chart]:
    marks = "Each dot is a vertex." if len(status) <= MOST_DOTS else "Darker cells hold more vertices."
    return [
        Chart(
            "Distribution of status",
            "Vertices to the right of the dotted line are with the majority more often than not.",
            status_histogram(status),
        ),
        Chart(
            "Status against degree",
            f"Whether the well connected are also with the majority. {marks}",
            status_against_degree(status, degree),
        ),
        Chart(
            "Status against influence",
            "Influence is how often a vertex and a neighbour are both in the majority. Far above the dotted "
            "line, a vertex is in the majority without its neighbours.",
            status_against_influence(status, influence),
        ),
    ]


def _bands(status: np.ndarray) -> Table:
    above = [np.count_nonzero(status > border) for border in (0.75, 0.5, 0.25)]
    counts = np.diff([0, *above, len(status)])
    rows = [
        (band, number(count), percent(count, len(status))) for band, count in zip(BANDS, counts, strict=True)
    ]
    caption = f"The mean is {status.mean():.3f} and the median {np.median(status):.3f}."
    return Table("Status in figures", caption, ("Status", "Vertices", "Share"), rows)


def well_connected(contents: Contents) -> np.ndarray | None:
    """A mask of the hubs that have a status, if vertices with few edges would crowd them out of a list."""
    reached = contents.nodes("status") != NO_VALUE
    hubs = reached & (contents.nodes("degree") >= WELL_CONNECTED)
    return hubs if 2 * LISTED <= np.count_nonzero(hubs) < np.count_nonzero(reached) / 2 else None


def _vertex_tables(contents: Contents, ranked: Ranked) -> list[Table]:
    groups = [("", "Of equals, the better connected comes first.", ranked)]
    if (hubs := well_connected(contents)) is not None:
        caption = f"Among the {vertices(hubs.sum())} with at least {WELL_CONNECTED} edges."
        groups.append((", well connected", caption, Ranked.among(contents, hubs, LISTED)))
    return [
        _vertex_table(contents, f"{end} status{suffix}", caption, listed)
        for suffix, caption, both in groups
        for end, listed in zip(("Highest", "Lowest"), both, strict=True)
    ]


def _vertex_table(contents: Contents, title: str, caption: str, listed: np.ndarray) -> Table:
    status, influence, degree = (contents.nodes(name) for name in ("status", "influence", "degree"))
    error = contents.nodes("status_error") if "status_error" in contents.node_columns else None

    def row(vertex: int) -> list[Cell]:
        spread = "" if error is None or error[vertex] == NO_VALUE else f"\xa0±\xa0{error[vertex]:.3f}"
        figures = f"{status[vertex]:.3f}{spread}", f"{influence[vertex]:.3f}", number(degree[vertex])
        return [contents.name(vertex), *figures]

    caption += "" if error is None else " ± is one standard error."
    return Table(
        title, caption, ("Vertex", "Status", "Influence", "Degree"), [row(vertex) for vertex in listed]
    )
