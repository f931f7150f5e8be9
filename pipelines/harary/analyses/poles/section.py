"""The two poles, and the edges among their members."""

from collections.abc import Iterator

from ...report.blocs import group_sections
from ...report.contents import Contents
from ...report.groups import members_table, pictures
from ...report.overview import Overview
from ...report.page import Chart, Finding, Groups, Section, Table
from ...report.trends import Trend, trend_section
from .compute import headline

MEANING = "Polarity is the agreeing edges less the disagreeing ones, among the members, for each member."


def sections(contents: Contents) -> Iterator[Section]:
    figures = contents.summary["poles"]
    groups = Groups("By pole", contents.nodes("pole"), ["Pole 0", "Pole 1"])
    blocks: list[Table | Chart] = [
        *pictures(contents, groups),
        members_table(contents, groups, "The poles", "Pole"),
    ]
    finding = Finding("Who is at the heart of the conflict?", headline(figures), MEANING)
    yield Section("poles", "Poles", "Neutral vertices are left out here.", blocks, finding, groups=groups)


def sections_across(overview: Overview) -> Iterator[Section]:
    yield from group_sections(overview, "poles", "pole", "Pole")
    members = overview.figure("poles_sizes_0", "nodes") + overview.figure("poles_sizes_1", "nodes")
    yield trend_section(
        overview,
        "poles",
        "Polarity",
        "How polarised are they?",
        Trend("Polarity", MEANING, overview.figure("poles_polarity")),
        Trend("Vertices in a pole", "As a share of all. The others are neutral.", members, is_share=True),
    )
