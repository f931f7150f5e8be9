"""The factions that clustering found, and the edges between them."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import NO_VALUE, filled
from ...report.blocs import group_sections
from ...report.charts.matrix import tie_matrix
from ...report.contents import Contents
from ...report.groups import members_table, pictures
from ...report.overview import Overview
from ...report.page import Chart, Finding, Groups, Section, Table
from ...report.trends import Trend, trend_section
from ...report.wording import number, out_of, percent, vertices
from .compute import bound_in_words, in_words

SHOWN = 7


def sections(contents: Contents) -> Iterator[Section]:
    sizes = _faction_sizes(contents)
    are_blocks = bool(contents.settings("cluster").get("clusters"))
    shown = min(len(sizes) if are_blocks else int(np.count_nonzero(sizes > 1)), SHOWN)
    positive, negative = _ties(contents, shown, min(len(sizes), shown + 1))
    labels = [*map(str, range(shown)), "rest"][: len(positive)]
    most = max(positive.max(initial=0), negative.max(initial=0))
    lead = "Factions are numbered from 0, the largest first. Each cell counts edges, and darker is more."
    if shown < len(sizes):
        lead += (
            f" “Rest” pools {vertices(sizes[shown:].sum())} in smaller factions or in none, so its own cell "
            "mixes edges inside and between groups."
        )
    blocks: list[Table | Chart] = [
        Chart(
            "Positive edges",
            "Those on the outlined diagonal agree with the factions; the others go against them.",
            tie_matrix(positive, labels, most, positive=True),
        ),
        Chart(
            "Negative edges",
            "Those on the outlined diagonal go against the factions; the others agree with them.",
            tie_matrix(negative, labels, most, positive=False),
        ),
    ]
    edges = int(np.triu(positive + negative).sum())
    names = [f"Faction {number}" for number in range(shown)]
    groups = Groups("By faction", contents.nodes("cluster"), names)
    title = "The largest factions" if (sizes[shown:] > 1).any() else "The factions"
    blocks += [*pictures(contents, groups, "Rest"), members_table(contents, groups, title, "Faction")]
    yield Section(
        "factions",
        "Factions",
        lead,
        blocks if edges else [],
        _finding(contents, sizes, edges, are_blocks),
        groups=groups,
    )


def sections_across(overview: Overview) -> Iterator[Section]:
    yield from group_sections(overview, "cluster", "cluster", "Faction")
    against = "The share of the edges that are negative inside a faction, or positive between two."
    yield trend_section(
        overview,
        "factions",
        "How well the factions fit",
        "How clear are the factions?",
        Trend(
            "Disagreeing edges", against, overview.figure("cluster_disagreeing_edges", "edges"), is_share=True
        ),
        Trend("Factions", "Their number, without the vertices that stand alone.", _faction_counts(overview)),
    )


def _faction_counts(overview: Overview) -> np.ndarray:
    """For each partition, its clusters of more than one vertex."""
    clusters = overview.figure("cluster_clusters")
    partition = np.repeat(np.arange(len(overview)), np.nan_to_num(clusters).astype(int))
    sizes = filled(overview.contents.saved.table("clusters", ["size"])["size"])
    return clusters - np.bincount(partition[sizes == 1], minlength=len(overview))


def _faction_sizes(contents: Contents) -> np.ndarray:
    """The vertices in each cluster, largest first. One of a single vertex does not count as a faction."""
    cluster = contents.nodes("cluster")
    return np.bincount(cluster[cluster != NO_VALUE])


def _ties(contents: Contents, shown: int, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """The positive and the negative edges between each two groups: the factions `shown`, then the rest."""
    arcs = contents.ties(np.minimum(contents.nodes("cluster"), shown), groups)
    positive, negative = arcs // (1 + np.eye(groups, dtype=int))
    return positive, negative


def _finding(contents: Contents, sizes: np.ndarray, edges: int, are_blocks: bool) -> Finding:
    figures, alone = contents.summary["cluster"], int(np.count_nonzero(sizes == 1))
    against = figures["disagreeing_edges"]
    answer = in_words(len(sizes), alone, are_blocks)
    if len(sizes) > alone:
        answer += f" The largest has {vertices(sizes[0])} ({percent(sizes[0], sizes.sum())})"
        answer += f" and the next {number(sizes[1])}." if len(sizes) > alone + 1 else "."
    answer += f" The grouping goes against {out_of(against, edges, 'edge')}"
    weighs = figures["disagreements"] != against
    answer += f", of total weight {number(figures['disagreements'])}." if weighs else "."
    if figures["time_limit_reached"]:
        answer += " The time limit cut the search short."
    if "lower" in figures:
        answer += " " + bound_in_words(figures, contents.settings("cluster").get("alpha", 0.5))
    least = "the edges that weigh least" if weighs else "the fewest edges"
    meaning = (
        f"Factions are the groups found that go against {least}: negative ones inside a group, or positive "
        "ones between two."
    )
    return Finding("Which factions does it hold?", answer, meaning)
