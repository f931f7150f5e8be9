"""The page of a job with many graphs: each figure across the partitions, and whose status moved most."""

from collections import Counter
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from ..core.arrays import filled
from . import provenance
from .charts import series
from .contents import Contents, largest
from .page import Cell, Chart, Finding, Page, Section, Table
from .wording import counted, number, shown

MOST_ROWS = 30
MOST_BARS = 16
COMMONEST, LONGEST_TEXT = 10, 24
MOST_CHARTS = 16  # in a section
MOST_MOVERS = 15
LONGEST_LABEL = 28
STEADY_DEGREE = 5  # with fewer edges, a vertex's status swings on one tie
GRAPH_FIGURES = ("nodes", "edges", "negative_edges", "components")


class Overview:
    """The partitions, as series along one key: the window, or else a last key that has an order."""

    def __init__(self, contents: Contents) -> None:
        self.table, keys = contents.saved.table("overview"), contents.summary["partitions"]["keys"]
        self.axis = None
        if "window_start" in keys:
            self.axis = "window_end" if contents.summary["config"].get("cumulative") else "window_start"
        elif _is_ordered(self.table[keys[-1]]) and len(self.table[keys[-1]].unique()) > 2:
            self.axis = keys[-1]
        self.others = [key for key in keys if key not in (self.axis, "window_start", "window_end")]

    @cached_property
    def series(self) -> np.ndarray:
        """Each partition's, by number. Without an axis all are one."""
        number = np.zeros(len(self.table), np.int64)
        for key in self.others if self.axis else ():
            codes = filled(self.table[key].combine_chunks().dictionary_encode(null_encoding="encode").indices)
            number = np.unique(number << 32 | codes, return_inverse=True)[1]
        return number

    @cached_property
    def x(self) -> np.ndarray:
        return self.table[self.axis].to_numpy() if self.axis else np.arange(len(self.table))

    @cached_property
    def drawn(self) -> list[np.ndarray]:
        """The partitions, in order, of the few series with the most edges."""
        edges = np.bincount(self.series, np.nan_to_num(self.figure("edges")))
        members = (
            np.flatnonzero(self.series == each) for each in np.sort(largest(len(series.STYLES), edges))
        )
        return [each[np.argsort(self.x[each], kind="stable")] for each in members]

    def figure(self, name: str) -> np.ndarray:
        return np.asarray(self.table[name].cast(pa.float64(), safe=False).to_numpy())

    def label(self, partition: int, with_axis: bool = True) -> str:
        keys = [*self.others, *filter(None, [self.axis if with_axis else None])]
        return ", ".join(_key_text(key, self.table[key][int(partition)].as_py()) for key in keys)

    def chart(self, name: str, title: str) -> Chart:
        values = self.figure(name)
        if self.axis:
            drawn = [
                series.Line(shown(self.label(each[0], False), LONGEST_LABEL), self.x[each], values[each])
                for each in self.drawn
            ]
            return Chart(title, "", series.lines(drawn, self.axis.replace("_", " ").capitalize()))
        if len(values) > MOST_BARS:
            return Chart(title, "", series.histogram(values))
        return Chart(
            title,
            "",
            series.bars([shown(self.label(each), LONGEST_LABEL) for each in range(len(values))], values),
        )


def page_of(contents: Contents) -> Page:
    summary, overview = contents.summary, Overview(contents)
    held, graph = summary["partitions"], summary["graph"]
    sections = [_graphs_section(overview, held)]
    for name in (name for name in summary["config"]["analyses"] if held["columns"][name]):
        sections.append(_figures_section(overview, name, held["columns"][name].get("overview", [])))
    if "status" in contents.node_columns and held["count"] > 1:
        sections.append(_movers_section(contents, overview))
    read = summary["input"]
    sections.append(
        Section(
            "input",
            "What was read",
            f"{counted(read['counts']['rows'], 'row')}.",
            [],
            notes=read["warnings"][:MOST_ROWS],
        )
    )
    size = f"{counted(held['count'], 'partition')}, with {counted(graph['edges'], 'edge')} in all."
    return Page(PurePath(read["path"]).name, size, [*sections, provenance.run_section(summary)])


def _graphs_section(overview: Overview, held: dict[str, Any]) -> Section:
    names = [name for name in GRAPH_FIGURES if name in overview.table.column_names]
    titles = [_title(name.replace("nodes", "vertices")) for name in names]
    blocks: list[Table | Chart] = list(map(overview.chart, names, titles))
    figures = [overview.figure(name) for name in names]
    rows = [
        [
            overview.label(index),
            *("failed" if np.isnan(each[index]) else number(each[index]) for each in figures),
        ]
        for index in range(min(held["count"], MOST_ROWS))
    ]
    caption = f"The first {MOST_ROWS}; overview.parquet has all." * (held["count"] > MOST_ROWS)
    blocks.append(
        Table(
            "The partitions",
            caption,
            ["Partition", *titles],
            rows,
            wide=True,
        )
    )
    notes = [f"{counted(held['failed'], 'partition')} failed.", *held["errors"]] * bool(held["failed"])
    notes += [f"Stored partitions that the job no longer has: {held['gone']:,}."] * bool(held["gone"])
    count = int(overview.series.max()) + 1
    lead = f"The lines are those {len(series.STYLES)} of {count:,} that have the most edges." * (
        count > len(series.STYLES)
    )
    finding = names and Finding(
        "How large are the graphs?",
        _range(overview, "edges", "The number of edges"),
        "Each partition is cleaned and analysed by itself.",
    )
    return Section("partitions", "The graphs", lead, blocks, finding or None, notes)


def _figures_section(overview: Overview, analysis: str, names: list[str]) -> Section:
    """A figure that is the same everywhere gets no chart."""
    titles = {name: _title(name[len(analysis) + 1 :]) for name in names}
    texts = [name for name in names if pa.types.is_large_string(overview.table[name].type)]
    names = [name for name in names if name not in texts]
    values = {name: np.unique(each[~np.isnan(each)]) for name in names for each in [overview.figure(name)]}
    varying = [name for name in names if len(values[name]) > 1]
    varying.sort(key=lambda name: name[len(analysis) + 1 :] in GRAPH_FIGURES)
    blocks: list[Table | Chart] = [overview.chart(name, titles[name]) for name in varying[:MOST_CHARTS]]
    same = [
        (titles[name], _figure_text(overview.table[name].drop_null()[0].as_py()))
        for name in names
        if len(values[name]) == 1
    ]
    blocks.append(Table("The same in every partition", "", (), same))
    blocks += [_commonest(overview, name, titles[name]) for name in texts]
    meaning = "The section has each figure that varies."
    finding = varying and Finding(
        f"How does {analysis} vary?",
        _range(overview, varying[0], f"Its figure “{titles[varying[0]].lower()}”"),
        meaning,
    )
    return Section(analysis, _title(analysis), "", blocks, finding or None)


def _commonest(overview: Overview, name: str, title: str) -> Table:
    """For a figure that is text, such as a hash."""
    column = overview.table[name]
    counts = Counter(column.drop_null().to_pylist())
    rows: list[list[Cell]] = [
        [
            text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT),
            overview.label(column.index(text).as_py()),
            number(count),
        ]
        for text, count in counts.most_common(COMMONEST)
    ]
    caption = f"The most common values, of {number(len(counts))}."
    return Table(title, caption, ("Value", "First in", "Partitions"), rows, text_columns=2)


def _range(overview: Overview, name: str, subject: str) -> str:
    values = overview.figure(name)
    low, high = (
        f"{number(round(values[at], 4))} ({overview.label(at)})"
        for at in (int(np.nanargmin(values)), int(np.nanargmax(values)))
    )
    return f"{subject} runs from {low} to {high}."


def _movers_section(contents: Contents, overview: Overview) -> Section:
    """For each vertex of a series, the span between its lowest status and its highest."""
    status, degree = contents.nodes("status"), contents.nodes("degree")
    partition = np.repeat(
        np.arange(len(overview.table)), filled(contents.saved.table("fingerprints", ["nodes_rows"])[0])
    )
    vertex = filled(contents.node_column("node").dictionary_encode().indices).astype(np.int64)
    vertex = 2 * vertex + (contents.nodes("part") if "part" in contents.node_columns else 0)
    track, least = overview.series[partition] << 33 | vertex, STEADY_DEGREE
    low, high = _extremes(track, status, (status >= 0) & (degree >= least))
    if not len(low):
        (low, high), least = _extremes(track, status, status >= 0), 1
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
            own = np.flatnonzero((track == track[row]) & (status >= 0))
            own = own[np.argsort(overview.x[partition[own]], kind="stable")]
            name = ", ".join(filter(None, [contents.name(row).text, overview.label(partition[row], False)]))
            drawn.append(series.Line(shown(name, LONGEST_LABEL), overview.x[partition[own]], status[own]))
        blocks.append(
            Chart("Status of the first few", "", series.lines(drawn, _title(overview.axis)), wide=True)
        )
    _, start, end, then, now = rows[0]
    answer = f"That of {contents.mention(low[top[0]])}: from {then} ({start}) to {now} ({end})."
    meaning = "Status is the share of balanced states in which a vertex stands with the majority."
    return Section(
        "movers", "Moves in status", "", blocks, Finding("Whose status moved most?", answer, meaning)
    )


def _extremes(track: np.ndarray, status: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the lowest and the highest status of each track in which these differ."""
    rows = np.flatnonzero(counted)
    rows = rows[np.lexsort((status[rows], track[rows]))]
    low, high = (rows[np.diff(track[rows], **{edge: -1}) != 0] for edge in ("prepend", "append"))  # type: ignore[arg-type]
    moved = status[high] > status[low]
    return low[moved], high[moved]


def _is_ordered(column: pa.ChunkedArray) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_timestamp, pa.types.is_date)
    return not column.null_count and any(is_kind(column.type) for is_kind in kinds)


def _key_text(key: str, value: Any) -> str:
    if hasattr(value, "hour"):
        return f"{'until ' * (key == 'window_end')}{value:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
    return (
        value
        if isinstance(value, str) and value.strip()
        else f"{key} {'null' if value is None else 'empty' if isinstance(value, str) else value}"
    )


def _figure_text(value: float) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else number(value)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
