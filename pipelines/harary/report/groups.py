"""Pictures and members of groups. The edges are added up in one pass, so a graph may have any size."""

import numpy as np

from harary_kernels.runtime.arrays import sorted_order
from harary_kernels.runtime.threads import thread_count

from ..core.slices import in_threads
from .charts.groups import LEAST_SHARE, block_matrix, group_network
from .contents import Contents, largest
from .page import Cell, Chart, Groups, Names, Table
from .wording import number, shown

CELLS = 96  # along a side of the matrix
LEAST_CELLS = 5  # of a group that has as many vertices
LABELLED_UP_TO = 36
LONGEST_LABEL = 14
MEMBERS = 5


def pictures(contents: Contents, groups: Groups, others: str | None = None) -> list[Chart]:
    """Vertices outside the named groups are left out, or pooled under the name `others`."""
    degree, members = contents.nodes("degree"), _members(groups)
    if others is not None:
        members.append(np.flatnonzero((groups.group < 0) | (groups.group >= len(members))))
    sizes = np.array(list(map(len, members)), np.int64)
    if sizes.sum() < 2:
        return []
    order = np.concatenate(list(in_threads(lambda rows: _hubs_first(rows, degree), members, thread_count())))
    names = [name for name, size in zip([*groups.names, others or ""], sizes, strict=False) if size]
    sizes = sizes[sizes > 0]
    cells = np.minimum(
        sizes,
        np.maximum(CELLS * sizes // max(sizes.sum(), CELLS), LEAST_CELLS) if sizes.sum() > CELLS else sizes,
    )
    borders, cell = np.r_[0, np.cumsum(cells)], np.full(len(degree), -1, np.int16)
    cell[order] = sorted_cells = np.concatenate(
        [
            start + np.arange(size) * own // size
            for start, size, own in zip(borders, sizes, cells, strict=False)
        ]
    )
    ties, held = contents.ties(cell, int(borders[-1])), np.bincount(sorted_cells)
    between = np.add.reduceat(np.add.reduceat(ties, borders[:-1], axis=1), borders[:-1], axis=2)
    between //= 1 + np.eye(len(sizes), dtype=int)
    labels = [
        shown(contents.name(each).text, LONGEST_LABEL)
        for each in order[: len(order) * (len(order) <= LABELLED_UP_TO)]
    ]
    caption = "Vertices are sorted by group, and then by falling degree."
    if held.max() > 1:
        caption += (
            f" A cell pools up to {number(held.max())} of them, and is darker where its edges are denser."
        )
    caption += " Small groups are drawn wider." * bool(not labels and sizes.min() < LEAST_SHARE * sizes.sum())
    density = (ties[0] - ties[1]) / np.outer(held, held)
    return [
        Chart("The sorted matrix", caption, block_matrix(density, borders, names, labels)),
        Chart(
            "The network of groups",
            "Each group has its vertices, and its positive and negative edges inside.",
            group_network(names, sizes, between),
        ),
    ]


def members_table(contents: Contents, groups: Groups, title: str, heading: str) -> Table:
    degree, rows = contents.nodes("degree"), list[list[Cell]]()
    for group, members in enumerate(_members(groups)):
        if len(members):
            hubs = members[largest(MEMBERS, degree[members])]
            rows.append([str(group), Names(contents.names(hubs)), number(len(members))])
    headers = heading, f"Best-connected members (up to {MEMBERS})", "Vertices"
    return Table(title, "", headers, rows, text_columns=2, wide=True)


def _members(groups: Groups) -> list[np.ndarray]:
    return [np.flatnonzero(groups.group == each) for each in range(len(groups.names))]


def _hubs_first(rows: np.ndarray, degree: np.ndarray) -> np.ndarray:
    return rows[sorted_order(-degree[rows])]
