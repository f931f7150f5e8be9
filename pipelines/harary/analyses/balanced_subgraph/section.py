"""The balanced subgraph's camps, and what was left out."""

from collections.abc import Iterator

from ...report.contents import Contents
from ...report.groups import members_table, pictures
from ...report.overview import Overview
from ...report.page import Chart, Finding, Groups, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import counted, out_of


def sections(contents: Contents) -> Iterator[Section]:
    figures, nodes = contents.summary["balanced-subgraph"], contents.summary["graph"]["nodes"]
    groups = Groups("By balanced camp", contents.nodes("balanced_camp"), ["Camp 0", "Camp 1"])
    answer = out_of(figures["nodes"], nodes, "vertex", "vertices")
    answer += f", with {counted(figures['edges'], 'edge')} among them."
    answer += " The time limit cut the search short." * figures["time_limit_reached"]
    meaning = "They are connected, and form two camps with no edge against them. A larger such set may exist."
    blocks: list[Table | Chart] = [
        *pictures(contents, groups, "Left out"),
        members_table(contents, groups, "The camps", "Camp"),
    ]
    finding = Finding("How much of it is perfectly balanced?", answer, meaning)
    yield Section("subgraph", "The balanced subgraph", "", blocks, finding, groups=groups)


def sections_across(overview: Overview) -> Iterator[Section]:
    meaning = "The share of all vertices in the largest connected set found whose edges agree with two camps."
    trend = Trend(
        "Vertices in the subgraph",
        meaning,
        overview.figure("balanced_subgraph_nodes", "nodes"),
        is_share=True,
    )
    yield trend_section(
        overview, "subgraph", "The balanced subgraph", "How much is perfectly balanced?", trend
    )
