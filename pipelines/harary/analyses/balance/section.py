"""What the trees say: who stands with the majority, which edges are contested, and how many signs flip."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...core.arrays import numbers_of
from ...report.charts.distributions import tree_frustration
from ...report.contents import Contents
from ...report.page import Chart, Finding, Section, Table
from ...report.wording import number, out_of
from . import contested, status

QUESTION = "How far is it from two clean camps?"
BALANCED = "It is balanced: two camps agree with every edge"
MEANING = (
    "The frustration index is the fewest edges whose signs must flip so that all friends share a camp and "
    "all foes are in opposite camps."
)


def sections(contents: Contents) -> Iterator[Section]:
    yield status.section(contents)
    yield contested.section(contents)
    if "frustration" not in contents.summary:  # whose section shows the trees beside its bounds
        blocks: list[Table | Chart] = [tree_chart(contents, None), _tree_table(contents)]
        yield Section("frustration", "Frustration", "", blocks, _finding_of_trees(contents))


def _finding_of_trees(contents: Contents) -> Finding:
    figures, place = contents.summary["balance"], status.coverage(contents)
    if figures["least_frustration"] == 0:
        return Finding(QUESTION, f"{BALANCED}{place}.", MEANING)
    edges = out_of(figures["least_frustration"], figures["edges"], "edge")
    answer = (
        f"The trees' best split goes against {edges}{place}. The frustration analysis may find a better one."
    )
    return Finding(QUESTION, answer, MEANING)


def _tree_table(contents: Contents) -> Table:
    figures = contents.summary["balance"]
    rows = [
        ("Edges balanced", number(figures["edges"])),
        ("Fewest signs flipped", number(figures["least_frustration"])),
        ("Mean signs flipped", f"{figures['mean_frustration']:,.1f}"),
    ]
    return Table("The trees in figures", "The frustration index is at most the fewest here.", (), rows)


def tree_chart(contents: Contents, interval: tuple[float, float] | None) -> Chart:
    """`interval` bounds the frustration index of the largest component."""
    trees: Counter[int] = Counter()
    for batch in contents.saved.batches("trees", ["component", "frustration"]):
        flips = numbers_of(batch["frustration"])[numbers_of(batch["component"]) == 0]
        values, counts = np.unique(flips, return_counts=True)
        trees.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
    flips, counts = np.array(sorted(trees.items())).T
    caption = "The signs that each tree flips to balance the graph."
    if interval:
        caption += " No tree can lie to the left of the dashed mark."
    if contents.summary["graph"]["components"] > 1:
        caption += " This chart covers only the largest component."
    return Chart("Frustration across the trees", caption, tree_frustration(flips, counts, interval))
