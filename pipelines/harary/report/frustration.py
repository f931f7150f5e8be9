"""What the sections of `balance` and `frustration` share."""

from collections import Counter

import numpy as np

from ..core.arrays import numbers_of
from .charts.distributions import tree_frustration
from .contents import Contents
from .page import Chart

QUESTION = "How far is it from two clean camps?"
BALANCED = "It is balanced: two camps agree with every edge"
MEANING = (
    "The frustration index is the fewest edges whose signs must flip so that all friends share a camp and "
    "all foes are in opposite camps."
)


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
