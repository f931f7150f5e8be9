"""Charts of how status and frustration are spread."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from ...core.slices import over_slices
from ..wording import number
from .canvas import BLUE, INK, VERMILION, chart

MOST_DOTS = 1000
STATUS_BINS = 40
TREE_BINS = 60
COUNTS = StrMethodFormatter("{x:,.0f}")


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator(5, integer=True, steps=[1, 2, 5, 10])


def _status_bins(status: np.ndarray, bins: int) -> np.ndarray:
    """Bins that are closed above, so that the line at one half parts the vertices as the findings do."""
    return np.clip(np.ceil(status * bins - 1e-9).astype(np.int32) - 1, 0, bins - 1)


@chart()
def status_histogram(axes: Axes, status: np.ndarray) -> None:
    bins = STATUS_BINS if len(status) > MOST_DOTS else STATUS_BINS // 2
    counts = sum(over_slices(lambda some: np.bincount(_status_bins(some, bins), minlength=bins), status))
    axes.bar((np.arange(bins) + 0.5) / bins, counts, 0.9 / bins, color=BLUE)
    axes.axvline(0.5, color=INK, linestyle=":", linewidth=1)
    axes.set(xlabel="Status", ylabel="Vertices", xlim=(0, 1))
    axes.yaxis.set(major_locator=_whole_ticks(), major_formatter=COUNTS)


@chart()
def status_against_degree(axes: Axes, status: np.ndarray, degree: np.ndarray) -> None:
    degree, top = np.maximum(degree, 1), max(int(degree.max()), 1)
    # Each column holds at least one whole degree, so that none is empty for want of one.
    borders = np.unique(np.geomspace(1, top + 1, 40).round()) - 0.5
    _status_against(axes, status, degree, borders)
    if top >= 30:
        axes.set_xscale("log")
        axes.xaxis.set(major_formatter=COUNTS, minor_formatter=NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_xlabel("Degree (edges at the vertex)")


@chart()
def status_against_influence(axes: Axes, status: np.ndarray, influence: np.ndarray) -> None:
    _status_against(axes, status, influence, np.linspace(0, 1, STATUS_BINS + 1))
    axes.plot([0, 1], [0, 1], color=INK, linestyle=":", linewidth=1)
    axes.set(xlabel="Influence", xlim=(-0.03, 1.03))


def _status_against(axes: Axes, status: np.ndarray, other: np.ndarray, borders: np.ndarray) -> None:
    """A dot for each vertex, or where those would hide each other, a count for each cell of a grid."""
    axes.set(ylabel="Status", ylim=(-0.03, 1.03))
    if len(status) <= MOST_DOTS:
        axes.scatter(other, status, 30 if len(status) < 100 else 12, BLUE, alpha=0.65, linewidths=0)
        return
    columns = len(borders) - 1

    def count(status: np.ndarray, other: np.ndarray) -> np.ndarray:
        cell = _status_bins(status, STATUS_BINS) * columns + np.searchsorted(borders[1:-1], other)
        return np.bincount(cell, minlength=STATUS_BINS * columns).reshape(-1, columns)

    counts = np.sum(over_slices(count, status, other), axis=0)
    scale = LogNorm(1, max(counts.max(), 10))
    rows = np.linspace(0, 1, STATUS_BINS + 1)
    mesh = axes.pcolormesh(borders, rows, counts, norm=scale, cmap="viridis_r", rasterized=True)
    bar = axes.figure.colorbar(mesh, label="Vertices", ticks=LogLocator(), format=COUNTS, pad=0.02)
    bar.minorticks_off()


@chart()
def tree_frustration(
    axes: Axes, flips: np.ndarray, trees: np.ndarray, interval: tuple[float, float] | None
) -> None:
    """How many `trees` flip each number of signs, beside the proved `interval` for the fewest possible."""
    low, high = int(min(flips[0], *(interval or [flips[0]]))), int(max(flips[-1], *(interval or [0])))
    width = (high - low) // TREE_BINS + 1
    counts = np.bincount((flips - low) // width, trees)
    centres = low + width * np.arange(len(counts)) + (width - 1) / 2
    axes.bar(centres, counts, 0.9 * width, color=BLUE, label=f"Trees: {number(flips[0])} at best")
    if interval:
        bounds = " to ".join(map(number, sorted(set(interval))))
        band = axes.axvspan(*interval, label=f"Fewest possible: {bounds}")
        band.set(facecolor=(VERMILION, 0.3), edgecolor=VERMILION, linewidth=1.5, linestyle="--")
    margin = max(0.04 * (high - low), 1)
    axes.set(xlabel="Signs flipped", ylabel="Trees", xlim=(low - margin, high + margin))
    axes.yaxis.set(major_locator=_whole_ticks(), major_formatter=COUNTS)
    axes.xaxis.set(major_locator=_whole_ticks(), major_formatter=COUNTS)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
