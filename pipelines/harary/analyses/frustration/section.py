"""How far the graph is from two clean camps: by the trees, and by proof."""

from collections import Counter

import numpy as np

from ...core.arrays import numbers_of
from ...report.charts.distributions import tree_frustration
from ...report.contents import NOT_REACHED, Contents
from ...report.page import Chart, Finding, Section, Table
from ...report.wording import number, out_of
from ..balance.section import coverage

QUESTION = "How far is it from two clean camps?"
BALANCED = "It is balanced: two camps agree with every edge"
MEANING = (
    "The frustration index is the fewest edges whose signs must flip so that all friends share a camp and "
    "all foes are in opposite camps."
)


def section(contents: Contents) -> Section | None:
    proved, sampled = ("frustration" in contents.summary), ("balance" in contents.summary)
    if not (proved or sampled):
        return None
    blocks: list[Table | Chart] = [_tree_chart(contents)] if sampled else []
    if not proved:
        blocks.append(_tree_table(contents))
        return Section("frustration", "Frustration", "", blocks, _finding_of_trees(contents))
    lead = (
        "The upper bound is the best split into two camps that was found. The lower bound is proved: every "
        "cycle with an odd number of negative edges needs a flip, and cycles.parquet lists such cycles."
    )
    blocks.append(_bounds_table(contents))
    return Section("frustration", "Frustration", lead, blocks, _finding(contents))


def _weighted(contents: Contents) -> bool:
    return bool(contents.settings("frustration").get("weighted"))


def _finding(contents: Contents) -> Finding:
    figures = contents.summary["frustration"]
    lower, upper = number(figures["lower"]), number(figures["upper"])
    frustrated = figures["frustrated_edges"]
    covered = sum(int((flags != NOT_REACHED).sum()) for flags in contents.edge_values("frustrated"))
    place = " in the largest component" if covered < contents.summary["graph"]["edges"] else ""
    if frustrated == 0:
        return Finding(QUESTION, f"{BALANCED}{place}.", MEANING)
    weight = f", of total weight {upper}" if _weighted(contents) else ""
    proof = "No split does better" if figures["optimal"] else f"No split can get below {lower}"
    answer = (
        f"The best split found goes against {out_of(frustrated, covered, 'edge')}{place}{weight}. "
        f"{proof}: that is proved."
    )
    return Finding(QUESTION, answer, MEANING)


def _finding_of_trees(contents: Contents) -> Finding:
    figures, place = contents.summary["balance"], coverage(contents)
    if figures["least_frustration"] == 0:
        return Finding(QUESTION, f"{BALANCED}{place}.", MEANING)
    edges = out_of(figures["least_frustration"], figures["edges"], "edge")
    answer = (
        f"The trees' best split goes against {edges}{place}. The frustration analysis may find a better one."
    )
    return Finding(QUESTION, answer, MEANING)


def _bounds_table(contents: Contents) -> Table:
    figures, camp = contents.summary["frustration"], contents.nodes("camp")
    camps = np.bincount(camp[camp != NOT_REACHED], minlength=2)
    rows = [
        ("Lower bound, proved", number(figures["lower"])),
        *([("Of that, added by an exact solver", number(gain))] if (gain := figures["exact_gain"]) else []),
        ("Upper bound, the best split found", number(figures["upper"])),
        ("Proved optimal", "yes" if figures["optimal"] else "no"),
        *((f"Vertices in camp {index}", number(size)) for index, size in enumerate(camps)),
    ]
    caption = f"In {'weight' if _weighted(contents) else 'edges'}. Other splits may be just as good."
    if figures["time_limit_reached"]:
        caption += " The time limit cut the search short."
    return Table("The frustration index", caption, (), rows)


def _tree_table(contents: Contents) -> Table:
    figures = contents.summary["balance"]
    rows = [
        ("Edges balanced", number(figures["edges"])),
        ("Fewest signs flipped", number(figures["least_frustration"])),
        ("Mean signs flipped", f"{figures['mean_frustration']:,.1f}"),
    ]
    return Table("The trees in figures", "The frustration index is at most the fewest here.", (), rows)


def _tree_chart(contents: Contents) -> Chart:
    trees: Counter[int] = Counter()
    for batch in contents.saved.batches("trees", ["component", "frustration"]):
        flips = numbers_of(batch["frustration"])[numbers_of(batch["component"]) == 0]
        values, counts = np.unique(flips, return_counts=True)
        trees.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
    flips, counts = np.array(sorted(trees.items())).T
    interval = _interval_of_largest_component(contents)
    caption = "The signs that each tree flips to balance the graph."
    if interval:
        caption += " No tree can lie to the left of the dashed mark."
    if contents.summary["graph"]["components"] > 1:
        caption += " This chart covers only the largest component."
    return Chart("Frustration across the trees", caption, tree_frustration(flips, counts, interval))


def _interval_of_largest_component(contents: Contents) -> tuple[float, float] | None:
    """The index adds up over components, so the bounds less what the camps cost elsewhere still hold."""
    if "frustration" not in contents.summary or _weighted(contents):
        return None
    elsewhere = 0
    if contents.summary["graph"]["components"] > 1:
        component = contents.nodes("component")
        for edges in contents.edges("frustrated"):
            elsewhere += int(np.count_nonzero(component[edges.source[edges.value == 1]]))
    figures = contents.summary["frustration"]
    return max(figures["lower"] - elsewhere, 0), figures["upper"] - elsewhere
