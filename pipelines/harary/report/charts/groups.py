"""Groups of vertices at any size: the sorted matrix in cells, and the groups as a network."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..wording import brief
from .canvas import BLUE, INK, VERMILION, chart

SIGNED = LinearSegmentedColormap.from_list("signed", [VERMILION, "white", BLUE])
FAINTEST = 0.25
LEAST_SHARE = 0.055  # of the matrix's side, for each group
KINDS: tuple[tuple[str, str, Any], ...] = (
    ("Positive", BLUE, "solid"),
    ("Negative", VERMILION, (0, (3, 1.5))),
)


@chart(height=4.9)
def block_matrix(
    axes: Axes, density: np.ndarray, borders: np.ndarray, names: Sequence[str], labels: Sequence[str]
) -> None:
    """`density` is each cell's positive less its negative edges, for each pair.

    A group's cells start at its border.
    """
    if not labels:  # each group gets room for its name, by repeating its cells
        cells = np.diff(borders)
        repeats = np.ceil(LEAST_SHARE * len(density) / cells).astype(int)
        each = np.repeat(np.arange(len(density)), np.repeat(repeats, cells))
        density, borders = density[np.ix_(each, each)], np.r_[0, np.cumsum(cells * repeats)]
    size, filled = np.log(abs(density) + (density == 0)), density != 0
    low, high = np.quantile(size[filled], [0.02, 0.98]) if filled.any() else (0, 0)
    shade = FAINTEST + (1 - FAINTEST) * np.clip((size - low) / (high - low), 0, 1) if high > low else 1
    axes.imshow(
        np.sign(density) * shade,
        cmap=SIGNED,
        vmin=-1,
        vmax=1,
        extent=(0, len(density), len(density), 0),
        interpolation="none",
    )
    for row, column in np.argwhere(density < 0) if labels else ():
        axes.plot([column + 0.3, column + 0.7], [row + 0.5] * 2, color="white", linewidth=1)
    for border in borders:
        axes.axhline(border, color=INK, linewidth=0.8, clip_on=False)
        axes.axvline(border, color=INK, linewidth=0.8, clip_on=False)
    middles = (borders[1:] + borders[:-1]) / 2
    axes.set_xticks(
        middles,
        names,
        fontsize=6 if np.diff(middles).min(initial=len(density)) < len(density) / 26 else 8,
        rotation=90 * (len(names) > 3 or np.diff(middles).min(initial=len(density)) < len(density) / 6),
    )
    axes.set_yticks(
        *((np.arange(len(labels)) + 0.5, labels) if labels else (middles, names)), fontsize=7 if labels else 8
    )
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    _legend(axes, [Patch(color=colour, label=name) for name, colour, _ in KINDS])


@chart(height=4.9)
def group_network(axes: Axes, names: Sequence[str], sizes: np.ndarray, ties: np.ndarray) -> None:
    """`ties` has the positive and then the negative edges between each two groups, and inside each."""
    count, most = len(names), max(int(np.triu(ties, 1).max(initial=0)), 1)
    angles = np.pi * (1 if count == 2 else 0.5) - 2 * np.pi * np.arange(count) / count
    points = np.exp(1j * angles) * (count > 1) * (0.9 if count == 2 else 1)
    for a, b in combinations(range(count), 2):
        aside = 1j * (points[b] - points[a]) / abs(points[b] - points[a])
        for (_, colour, dashes), edges, side in zip(KINDS, ties[:, a, b].tolist(), (1, -1), strict=True):
            if edges:
                ends, width = points[[a, b]] + 0.035 * side * aside, 0.4 + 4.6 * np.sqrt(edges / most)
                axes.plot(
                    ends.real,
                    ends.imag,
                    color=colour,
                    linewidth=width,
                    linestyle=dashes,
                )
                if count <= 3:
                    at = ends.mean() + side * (0.24 * aside.real + 0.14j * aside.imag)
                    axes.text(at.real, at.imag, brief(edges), color=colour, ha="center", va="center", size=9)
    axes.scatter(points.real, points.imag, 120 + 1500 * sizes / sizes.max(), "#f3f6f9", ec=INK, zorder=3)
    for group, (name, point) in enumerate(zip(names, points, strict=True)):
        inside = f"+{brief(ties[0, group, group])} / \N{MINUS SIGN}{brief(ties[1, group, group])}"
        is_above, reach = point.imag > -0.01, 4 + np.sqrt(120 + 1500 * sizes[group] / sizes.max()) / 2
        shift = (
            (0, reach if is_above else -reach)
            if count <= 3
            else (1.6 * reach * point.real + 14 * point.real, reach if is_above else -reach)
        )
        axes.annotate(
            f"{name}: {brief(sizes[group])}\n{inside}",
            (point.real, point.imag),
            shift,
            textcoords="offset points",
            ha="center",
            va="bottom" if is_above else "top",
            size=8,
        )
    axes.set(xlim=(-1.65, 1.65), ylim=(-1.55, 1.55), aspect="equal")
    axes.set_axis_off()
    _legend(
        axes, [Line2D([], [], color=colour, linestyle=dashes, label=name) for name, colour, dashes in KINDS]
    )


def _legend(axes: Axes, handles: Sequence[Patch | Line2D]) -> None:
    axes.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
