"""The two poles, and the edges among their members."""

from collections.abc import Iterator

from ...report.contents import Contents
from ...report.groups import members_table, pictures
from ...report.page import Chart, Finding, Groups, Section, Table
from .compute import headline


def sections(contents: Contents) -> Iterator[Section]:
    figures = contents.summary["poles"]
    groups = Groups("By pole", contents.nodes("pole"), ["Pole 0", "Pole 1"])
    meaning = "Polarity is the agreeing edges less the disagreeing ones, among the members, for each member."
    blocks: list[Table | Chart] = [
        *pictures(contents, groups),
        members_table(contents, groups, "The poles", "Pole"),
    ]
    finding = Finding("Who is at the heart of the conflict?", headline(figures), meaning)
    yield Section("poles", "Poles", "Neutral vertices are left out here.", blocks, finding, groups=groups)
