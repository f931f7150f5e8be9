"""A figure beside its values by chance."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .canvas import BLUE, VERMILION, chart

BINS = 40


@chart()
def against_chance(axes: Axes, values: np.ndarray, observed: float, label: str) -> None:
    low, high = min(values.min(), observed), max(values.max(), observed)
    distinct, counts = np.unique(values, return_counts=True)
    least_width = (high - low or 1) / 150
    if len(distinct) > BINS:
        counts, borders = np.histogram(values, BINS)
        distinct = (borders[1:] + borders[:-1]) / 2
    width = max(0.9 * np.diff(distinct).min(), least_width) if len(distinct) > 1 else least_width
    axes.bar(distinct, counts, width, color=BLUE, label="By chance")
    axes.axvline(observed, color=VERMILION, linestyle="--", label="Observed")
    axes.set(xlabel=label, ylabel="Samples")
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
