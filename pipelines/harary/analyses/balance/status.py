"""Who stands with the majority."""

import numpy as np

from ...core.arrays import NO_VALUE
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


def section(contents: Contents) -> Section:
    figures, status = contents.summary["balance"], contents.nodes("status")
    reached = np.flatnonzero(status != NO_VALUE)
    lead = (
        "Each spanning tree gives a balanced state: the graph with just enough signs flipped to agree with "
        "that tree and fall into two sides, of which one is the majority. These figures count "
        f"{counted(figures['trees'], 'tree')}."
    )
    everywhere = contents.settings("balance")["components"] == "all"
    if everywhere:
        lead += " Each component has its own trees and its own majority."
    if left_out := len(status) - len(reached):
        reason = "without an edge" if everywhere else "outside the largest component"
        lead += f" They leave out {vertices(left_out)} {reason}."
    blocks: list[Table | Chart] = [
        *_charts(contents, reached),
        _bands(status[reached]),
        *_vertex_tables(contents, reached),
    ]
    group = np.where(status == NO_VALUE, NO_VALUE, status <= 0.5)
    groups = Groups("By status", group, ["Status above 0.5", "0.5 or below"])
    return Section("balance", "Status", lead, blocks, _finding(contents, reached), groups=groups)


def coverage(contents: Contents) -> str:
    """Words to follow a count, if the trees left some edges out."""
    partial = contents.summary["balance"]["edges"] < contents.summary["graph"]["edges"]
    return " in the largest component" if partial else ""


def _finding(contents: Contents, reached: np.ndarray) -> Finding:
    status = contents.nodes("status")[reached]
    within = int(np.count_nonzero(status > 0.5))
    answer = (
        f"{out_of(within, len(status), 'vertex', 'vertices')}{coverage(contents)} "
        f"{'is' if within == 1 else 'are'} with the majority more often than not."
    )
    if status.min() < status.max():
        highest, lowest = (_extreme(contents, reached, direction) for direction in (1, -1))
        answer += f" The highest status is {highest}; the lowest is {lowest}."
    meaning = (
        "Status is how often a vertex lands on the majority side when the network is split in two in many "
        "ways: 0 is never and 1 is always."
    )
    return Finding("Who stands with the majority?", answer, meaning)


def _extreme(contents: Contents, among: np.ndarray, direction: int) -> str:
    status, (vertex,) = contents.nodes("status"), _ranked(contents, among, direction, 1)
    sharing = int(np.count_nonzero(status[among] == status[vertex]))
    holder = f"shared by {vertices(sharing)}" if sharing > 1 else f"for {contents.mention(vertex)}"
    return f"{status[vertex]:.3f}, {holder}"


def _ranked(contents: Contents, among: np.ndarray, direction: int, count: int) -> np.ndarray:
    """Those with the highest status, or with the lowest for a negative `direction`. Hubs win ties."""
    return among[largest(count, direction * contents.nodes("status")[among], contents.nodes("degree")[among])]


def _charts(contents: Contents, reached: np.ndarray) -> list[Chart]:
    status, degree, influence = (contents.nodes(name)[reached] for name in ("status", "degree", "influence"))
    marks = "Each dot is a vertex." if len(reached) <= MOST_DOTS else "Darker cells hold more vertices."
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
    counts = np.bincount(np.searchsorted([0.25, 0.5, 0.75], status), minlength=len(BANDS))[::-1]
    rows = [
        (band, number(count), percent(count, len(status))) for band, count in zip(BANDS, counts, strict=True)
    ]
    caption = f"The mean is {status.mean():.3f} and the median {np.median(status):.3f}."
    return Table("Status in figures", caption, ("Status", "Vertices", "Share"), rows)


def well_connected(contents: Contents) -> np.ndarray | None:
    """A mask of the hubs that have a status, if vertices with few edges would crowd them out of a list."""
    reached = contents.nodes("status") != NO_VALUE
    hubs = reached & (contents.nodes("degree") >= WELL_CONNECTED)
    return hubs if 2 * LISTED <= hubs.sum() < reached.sum() / 2 else None


def _vertex_tables(contents: Contents, reached: np.ndarray) -> list[Table]:
    groups = [("", "Of equals, the better connected comes first.", reached)]
    if (hubs := well_connected(contents)) is not None:
        caption = f"Among the {vertices(hubs.sum())} with at least {WELL_CONNECTED} edges."
        groups.append((", well connected", caption, np.flatnonzero(hubs)))
    count = min(LISTED, -(-len(reached) // 2))
    return [
        _vertex_table(contents, f"{end} status{suffix}", caption, _ranked(contents, among, direction, count))
        for suffix, caption, among in groups
        for end, direction in (("Highest", 1), ("Lowest", -1))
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
