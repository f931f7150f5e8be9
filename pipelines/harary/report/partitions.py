"""The page of a job with many graphs: what each analysis shows across them, and the graphs themselves."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from ..core.analysis import Analysis
from . import provenance
from .charts.series import STYLES
from .contents import Contents
from .overview import Overview
from .page import Page, Section
from .trends import Trend, trend_section
from .wording import counted


def page_of(contents: Contents, analyses: Iterable[Analysis]) -> Page:
    summary, overview = contents.summary, Overview(contents)
    held, read = summary["partitions"], summary["input"]
    sections = [
        section
        for each in analyses
        if held["columns"][each.name]
        for section in each.sections_across(overview)
    ]
    notes = read["warnings"][: provenance.MOST_LINES]
    sections += [
        _graphs_section(overview),
        Section("input", "What was read", f"{counted(read['counts']['rows'], 'row')}.", [], notes=notes),
        provenance.run_section(summary),
    ]
    size, count = (
        counted(held["count"], "window" if overview.has_windows else "partition"),
        overview.series_count,
    )
    size += f" in {count:,} series" * (count > 1)
    if overview.has_windows:
        size += f" ({overview.period(int(overview.x.argmin()), int(overview.x.argmax()))})"
    size += f", with {counted(summary['graph']['edges'], 'edge')} in all."
    size += f" The charts have the {len(STYLES)} series with the most edges." * (count > len(STYLES))
    return Page(PurePath(read["path"]).name, size, sections)


def _graphs_section(overview: Overview) -> Section:
    section = trend_section(
        overview,
        "partitions",
        "The graphs",
        "How large are the graphs?",
        Trend("Vertices", "A graph has the vertices that its own rows name.", overview.figure("nodes")),
        Trend("Edges", "Each graph is cleaned by itself.", overview.figure("edges")),
        Trend("Negative edges", "As a share of all edges.", overview.figure("negative_edges", "edges"), True),
    )
    held = overview.contents.summary["partitions"]
    notes = [f"{counted(held['failed'], 'partition')} failed.", *held["errors"]] * bool(held["failed"])
    notes += [f"Stored partitions that the job no longer has: {held['gone']:,}."] * bool(held["gone"])
    return replace(section, notes=notes)
