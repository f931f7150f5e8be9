"""The part of the report on partitions that says whose status moved most."""

import numpy as np

from ...report.charts import series
from ...report.contents import largest
from ...report.overview import Overview
from ...report.page import Cell, Chart, Finding, Section, Table
from ...report.trends import LONGEST_LABEL, axis_label
from ...report.wording import shown

MOST_MOVERS = 15
STEADY_DEGREE = 5  # with fewer edges, a vertex's status swings on one tie
MEANING = "Status is the share of balanced states in which a vertex stands with the majority."


def section(overview: Overview) -> Section:
    """For each vertex of a series, the span between its lowest status and its highest."""
    contents, partition = overview.contents, np.repeat(np.arange(len(overview)), np.diff(overview.starts))
    status, degree = contents.nodes("status"), contents.nodes("degree")
    vertex = contents.vertices(np.arange(len(status)))
    history, least = overview.series[partition] << 33 | vertex, STEADY_DEGREE
    low, high = _extremes(history, status, (status >= 0) & (degree >= least))
    if not len(low):
        (low, high), least = _extremes(history, status, status >= 0), 1
    top = largest(MOST_MOVERS, status[high] - status[low], np.minimum(degree[low], degree[high]))
    rows: list[list[Cell]] = []
    for ends in zip(low[top], high[top], strict=True):
        before, after = sorted(ends, key=lambda row: overview.x[partition[row]])
        labels = [overview.label(partition[row]) for row in (before, after)]
        rows.append([contents.name(before), *labels, f"{status[before]:.2f}", f"{status[after]:.2f}"])
    caption = "Each vertex's lowest and highest status" + f", where it has at least {least} edges" * (
        least > 1
    )
    blocks: list[Table | Chart] = [
        Table(
            "Whose status moved most",
            f"{caption}.",
            ["Vertex", "From", "To", "Status then", "Status after"],
            rows,
            3,
            wide=True,
        )
    ]
    if not rows:
        return Section("movers", "Moves in status", "No vertex has another status in another partition.", [])
    if overview.axis:
        drawn = []
        for row in low[top][: len(series.STYLES)]:
            own = np.flatnonzero((history == history[row]) & (status >= 0))
            own = own[np.argsort(overview.x[partition[own]], kind="stable")]
            name = ", ".join(filter(None, [contents.name(row).text, overview.series_label(partition[row])]))
            drawn.append(series.Line(shown(name, LONGEST_LABEL), overview.x[partition[own]], status[own]))
        blocks.append(
            Chart("Status of the first few", "", series.lines(drawn, axis_label(overview)), wide=True)
        )
    _, start, end, then, now = rows[0]
    answer = f"That of {contents.mention(low[top[0]])}: from {then} ({start}) to {now} ({end})."
    return Section(
        "movers", "Moves in status", "", blocks, Finding("Whose status moved most?", answer, MEANING)
    )


def _extremes(history: np.ndarray, status: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the lowest and the highest status of each history in which these differ."""
    rows = np.flatnonzero(counted)
    rows = rows[np.lexsort((status[rows], history[rows]))]
    low, high = (rows[np.diff(history[rows], **{edge: -1}) != 0] for edge in ("prepend", "append"))  # type: ignore[arg-type]
    moved = status[high] > status[low]
    return low[moved], high[moved]
