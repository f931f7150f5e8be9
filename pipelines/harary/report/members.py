"""Who is in each group of a partition and who moved, by name, within a budget for the whole page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import NO_VALUE
from .charts.flow import OTHERS
from .contents import Contents, largest
from .page import Cell, Fold, Names, Swatch, Table
from .wording import number

MOST_GROUPS = 10  # listed for one partition
MOST_FLOWS = 10
BYTES_FOR_NAMES = 1_200_000
BYTES_AROUND_A_NAME = 13
NAMES_IN_A_LINE = 12
GROUPS_IN_A_LINE = 3
ALONE, OTHER, ABSENT = -2, -3, -4  # beside `NO_VALUE`, what a vertex may have in place of a group
PALE = "#dfe3e7"
WORDS = {NO_VALUE: "No group", ALONE: "Alone", OTHER: "Others"}


class Flow(NamedTuple):
    old: int
    new: int
    rows: np.ndarray  # of the nodes


def flows_of(rows: np.ndarray, old: np.ndarray, new: np.ndarray) -> list[Flow]:
    """The vertices in `rows` by their old and new group: the largest flows, and then all others as one."""
    pair = (old.astype(np.int64) - ABSENT) << 32 | (new - ABSENT)
    kept = commonest(pair, MOST_FLOWS)
    flows = [
        Flow((each >> 32) + ABSENT, (each & 0xFFFFFFFF) + ABSENT, rows[pair == each])
        for each in kept.tolist()
    ]
    return [each for each in (*flows, Flow(OTHER, OTHER, rows[~np.isin(pair, kept)])) if len(each.rows)]


def with_the_lone_pooled(group: np.ndarray) -> np.ndarray:
    """`group`, with `ALONE` for each vertex that has one to itself."""
    _, inverse, sizes = np.unique(group, return_inverse=True, return_counts=True)
    return np.where((sizes[inverse] == 1) & (group >= 0), ALONE, group)


def commonest(values: np.ndarray, count: int) -> np.ndarray:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[largest(count, counts)]


class Roster:
    """Lists the groups, which are called `noun`, for one of the page's `folds`. Some have `colours`."""

    def __init__(self, contents: Contents, noun: str, colours: Mapping[int, str], folds: int) -> None:
        self.contents, self.noun, self.colours = contents, noun, colours
        rows = len(contents.node_column("node"))
        sample = contents.names(np.linspace(0, rows - 1, min(rows, 200), dtype=int))
        length = BYTES_AROUND_A_NAME + np.mean([len(each.encode()) for each in sample])
        self._names = int(BYTES_FOR_NAMES / folds / length)

    def swatch(self, group: int) -> Swatch:
        return Swatch(
            WORDS.get(group, f"{self.noun} {group}"),
            self.colours.get(group, PALE if group == NO_VALUE else OTHERS),
        )

    def listed(self, rows: np.ndarray, most: int) -> Names:
        """The vertices in these `rows` of the nodes, or the `most` best connected, sorted by name."""
        chosen = np.sort(rows[largest(most, self.contents.nodes("degree")[rows])])
        names = self.contents.names(chosen)
        return Names(sorted(names) if self.contents.name_columns else names, len(rows) - len(chosen))

    def arrivals(self, rows: np.ndarray, new: np.ndarray) -> list[Cell]:
        """A line on the vertices in `rows`, by the groups to which they moved."""
        groups = _split(rows, new, GROUPS_IN_A_LINE)
        most = _longest([each for _, each in groups], NAMES_IN_A_LINE)
        leads = {NO_VALUE: "Now in no group: ", ALONE: "Now alone: ", OTHER: "Elsewhere: "}
        return [
            replace(self.listed(own, most), lead=leads.get(group, f"To {self.noun.lower()} {group}: "))
            for group, own in groups
        ]

    def fold(
        self,
        label: str,
        line: Sequence[Cell],
        rows: np.ndarray,
        group: np.ndarray,
        flows: Sequence[Flow] = (),
    ) -> Fold:
        """One partition, which has these `rows` of the nodes."""
        groups = _split(rows, group, MOST_GROUPS)
        most = _longest([*(own for _, own in groups), *(each.rows for each in flows)], self._names)
        members: list[list[Cell]] = [
            [self.swatch(each), self.listed(own, most), number(len(own))] for each, own in groups
        ]
        moves: list[list[Cell]] = [
            [self.swatch(old), self.swatch(new), self.listed(own, most), number(len(own))]
            for old, new, own in flows
        ]
        tables = [
            Table("", "", (self.noun, "Members", "Size"), members, text_columns=2),
            Table("", "", ("From", "To", "Who moved", "Count"), moves, text_columns=3),
        ]
        return Fold(label, [(self.swatch(each).colour, len(own)) for each, own in groups], line, tables)


def _split(rows: np.ndarray, group: np.ndarray, most: int) -> list[tuple[int, np.ndarray]]:
    """`rows` by `group`: the `most` largest groups, then the others as one, and then those in none."""
    kept = commonest(group[group >= 0], most)
    group = np.where((group < 0) | np.isin(group, kept), group, OTHER)
    groups = [(each, rows[group == each]) for each in (*kept.tolist(), OTHER, ALONE, NO_VALUE)]
    return [(each, own) for each, own in groups if len(own)]


def _longest(lists: Sequence[np.ndarray], total: int) -> int:
    """The length to which the longest of `lists` must be cut, so that all have at most `total` entries."""
    sizes = np.sort([len(each) for each in lists])
    return int(((total - np.cumsum(sizes) + sizes) // np.arange(len(sizes), 0, -1)).max(initial=1))
