"""The flow between blocs over time: a band for each bloc, and ribbons for those who move between them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.dates import date2num
from matplotlib.ticker import MaxNLocator

from ..wording import vertices
from .canvas import BLUE, GREY, ORANGE, VERMILION, chart
from .series import time_axis

# Okabe and Ito's colours, and then three of Paul Tol's.
COLOURS = (
    ORANGE,
    BLUE,
    "#009e73",
    "#cc79a7",
    VERMILION,
    "#56b4e9",
    "#f0e442",
    "#332288",
    "#882255",
    "#999933",
)
OTHERS = GREY
FLAT = 0.1  # on each side of a window, as a share of the shortest step
GAP = 0.08  # between two bands, as a share of the most vertices in a window
RIBBONS_FOR_A_WINDOW = 4  # on average; the smallest are left out
RIBBONS = (80, 400)  # but no fewer and no more than these
HEAVY = 0.08  # the share of the vertices at which a ribbon's outline is heaviest
ALONG = np.linspace(0, 1, 7)
EASED = ALONG**2 * (3 - 2 * ALONG)


@chart(9.6, 4.6, narrow=(4.6, 4.6))
def flow(
    axes: Axes,
    times: np.ndarray,
    sizes: np.ndarray,
    flows: np.ndarray,
    bands: Sequence[tuple[str, str]],
    label: str,
) -> None:
    """`sizes` is by window and band, and `flows` by step, old and new band. `bands` are (name, colour)."""
    x, colours = date2num(times), np.array([colour for _, colour in bands])
    flat = FLAT * (np.diff(x).min() if len(x) > 1 else 1)
    middles, top = _lanes(sizes)
    for middle, size, colour in zip(middles, sizes.T, colours, strict=True):
        half = np.repeat(size / 2, 2)
        along = np.add.outer(x, [-flat, flat]).ravel()
        axes.fill_between(along, middle - half, middle + half, where=half > 0, color=colour, lw=0.5)

    # Those who move leave from the side of their band that faces the other band.
    most = np.clip(RIBBONS_FOR_A_WINDOW * len(x), *RIBBONS)
    moves = flows * ~np.eye(len(bands), dtype=bool)
    step, old, new = np.argwhere(moves)[np.argsort(-moves[moves > 0], kind="stable")[:most]].T
    half, side = moves[step, old, new] / 2, np.sign(middles[new] - middles[old])
    start = middles[old] + side * (sizes[step, old] / 2 - half)
    end = middles[new] - side * (sizes[step + 1, new] / 2 - half)
    along = (x[step] + flat)[:, None] + np.outer(np.diff(x)[step] - 2 * flat, ALONG)
    path = start[:, None] + np.outer(end - start, EASED)
    outlines = np.stack(
        [np.c_[along, along[:, ::-1]], np.c_[path - half[:, None], path[:, ::-1] + half[:, None]]], 2
    )
    # A steep ribbon would be a hairline, so a larger one also gets a heavier and darker outline.
    weight = np.minimum(2 * half / (HEAVY * sizes.sum(axis=1).max()), 1)
    shades = to_rgba_array(colours)[old]
    shades[:, 3] = 0.3 + 0.45 * np.sqrt(weight)
    axes.add_collection(PolyCollection(list(outlines), color=shades, linewidths=2.5 * weight), autolim=False)

    axes.set(xlim=(x[0] - 4 * flat, x[-1] + 4 * flat), ylim=(0, top + GAP * top / 2), xlabel=label)
    time_axis(axes, 12 if axes.figure.bbox.width > 6 * axes.figure.dpi else 8)
    _scale(axes, top)
    _name_bands(axes, x, sizes, middles, bands)


def _lanes(sizes: np.ndarray) -> tuple[np.ndarray, float]:
    """The height of each band's middle, just clear of the bands before it, and the height of them all."""
    gap, top, middles = GAP * sizes.sum(axis=1).max(), np.zeros(len(sizes)), []
    for size in sizes.T:
        near = np.convolve(size, [1, 1, 1])[1:-1] > 0
        middles.append((top + size / 2)[near].max(initial=0) + gap)
        top[near] = middles[-1] + size[near] / 2
    return np.array(middles), top.max()


def _scale(axes: Axes, top: float) -> None:
    """In place of an axis, a bar as long as a round number of vertices."""
    count = max(int(MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(0, top / 2)[1]), 1)
    axes.spines["left"].set(
        bounds=((top - count) / 2, (top + count) / 2), linewidth=2, position=("outward", 4)
    )
    axes.set(yticks=[], ylabel=vertices(count))


def _name_bands(
    axes: Axes, x: np.ndarray, sizes: np.ndarray, middles: np.ndarray, bands: Sequence[tuple[str, str]]
) -> None:
    """A name goes where its band is thick, near the middle of its life, and clear of the other names."""
    backing = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 1.2}
    taken, room = list[tuple[float, float]](), (0.07 * np.ptp(axes.get_xlim()), 0.05 * axes.get_ylim()[1])
    for (name, colour), size, middle in zip(
        (each for each in bands if each[0]), sizes.T, middles, strict=False
    ):
        own = np.flatnonzero(size)
        merit = size[own] * (2 - abs(np.linspace(-1, 1, len(own))))
        for other in taken:
            merit[(abs(x[own] - other[0]) < room[0]) & (abs(middle - other[1]) < room[1])] /= 1e9
        taken.append((x[own[merit.argmax()]], middle))
        axes.text(*taken[-1], name, ha="center", va="center", size=9, bbox=backing | {"edgecolor": colour})
