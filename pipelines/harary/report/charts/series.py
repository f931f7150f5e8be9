"""Charts of one figure across partitions."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..wording import number
from .canvas import BLUE, INK, ORANGE, VERMILION, chart

STYLES = tuple(zip((BLUE, VERMILION, "#009e73", ORANGE, "#cc79a7", INK), "osD^vP", strict=True))
MOST_MARKS = 40
MOST_POINTS = 1000
BINS = 40
NUMBERS = FuncFormatter(lambda value, _: number(round(value, 12)))
SHARES = FuncFormatter(lambda value, _: f"{number(round(100 * value, 10))}%")


class Line(NamedTuple):
    name: str
    x: np.ndarray  # ascending numbers or times
    y: np.ndarray  # NaN where a partition failed


@chart(height=2.7)
def lines(axes: Axes, drawn: Sequence[Line], label: str, are_shares: bool = False) -> None:
    handles = []
    for line, (colour, mark) in zip(drawn, cycle(STYLES)):
        x, y = _thinned(line)
        handles += axes.plot(
            x, y, color=colour, linewidth=1.5, marker=mark * (len(x) <= MOST_MARKS), markersize=4
        )
    if drawn[0].x.dtype.kind == "M":
        time_axis(axes)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=drawn[0].x.dtype.kind in "iu"))
    axes.set_xlabel(label)
    are_whole = not any(np.nan_to_num(line.y % 1).any() for line in drawn)
    axes.yaxis.set(
        major_locator=MaxNLocator(5, integer=are_whole and not are_shares, steps=[1, 2, 5, 10]),
        major_formatter=SHARES if are_shares else NUMBERS,
    )
    if drawn[0].name:
        names = [line.name for line in drawn]
        axes.legend(
            handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0, fontsize=8
        )


def time_axis(axes: Axes, most_ticks: int = 8) -> None:
    """With fewer than 8 ticks, Matplotlib finds no step for nearly three months."""
    ticks = AutoDateLocator(minticks=3, maxticks=most_ticks)
    axes.xaxis.set(major_locator=ticks, major_formatter=ConciseDateFormatter(ticks))


@chart(height=2.7)
def bars(axes: Axes, names: Sequence[str], values: np.ndarray, texts: Sequence[str]) -> None:
    drawn = axes.barh(range(len(names)), np.nan_to_num(values), 0.7, color=BLUE)
    axes.bar_label(drawn, texts, padding=3, fontsize=8)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)


@chart(height=2.7)
def histogram(axes: Axes, values: np.ndarray, are_shares: bool) -> None:
    axes.hist(values[~np.isnan(values)], BINS, color=BLUE, rwidth=0.9)
    axes.set_ylabel("Partitions")
    axes.xaxis.set(major_locator=MaxNLocator(5), major_formatter=SHARES if are_shares else NUMBERS)
    axes.yaxis.set(major_locator=MaxNLocator(5, integer=True), major_formatter=NUMBERS)


def _thinned(line: Line) -> tuple[np.ndarray, np.ndarray]:
    """Of a long line, the lowest and the highest point of each stretch."""
    if len(line.x) <= MOST_POINTS:
        return line.x, line.y
    stretches, y = np.array_split(np.arange(len(line.x)), MOST_POINTS // 2), np.nan_to_num(line.y)
    kept = np.unique([each[pick(y[each])] for each in stretches for pick in (np.argmin, np.argmax)])
    return line.x[kept], line.y[kept]
