"""Multicut instances drawn from seeds: images, their region graphs, correlations and planted camps."""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.sparse import coo_array
from scipy.spatial import Delaunay, KDTree

PIXELS_PER_CELL, THRESHOLD = 4000, 0.18
# Each kind of edge: the rows and columns that it spans, and the pixels from one such edge to the next.
REACHES = [(0, 1, 1), (1, 0, 1), (0, 4, 2), (4, 0, 2), (0, 12, 4), (12, 0, 4), (9, 9, 4)]


class Problem(NamedTuple):
    vertices: int
    ends: np.ndarray  # a row for each edge
    cost: np.ndarray  # of cutting the edge

    def disagreement(self, labels: np.ndarray) -> float:
        together = labels[self.ends[:, 0]] == labels[self.ends[:, 1]]
        return float(np.abs(self.cost[together == (self.cost < 0)]).sum())

    @property
    def least_energy(self) -> float:
        """The energy of a clustering without disagreement."""
        return float(self.cost[self.cost < 0].sum())


def summed(vertices: int, ends: np.ndarray, cost: np.ndarray) -> Problem:
    """The problem with one edge for each pair, and no loops."""
    between = ends[:, 0] != ends[:, 1]
    matrix = coo_array((cost[between], np.sort(ends[between]).T), (vertices, vertices))
    matrix.sum_duplicates()
    return Problem(vertices, np.column_stack(matrix.coords).astype(np.int32), matrix.data)


def pixel_graph(picture: np.ndarray, threshold: float = THRESHOLD) -> Problem:
    """Short and long edges between pixels, which attract if their colours are within `threshold`."""
    height, width, _ = picture.shape
    number = np.arange(height * width, dtype=np.int32).reshape(height, width)
    ends, costs = [], []
    for rows, columns, step in REACHES:
        near = np.s_[: height - rows : step, : width - columns : step]
        far = np.s_[rows::step, columns::step]
        ends.append(np.column_stack([number[near].ravel(), number[far].ravel()]))
        costs.append(np.tanh(1 - np.linalg.norm(picture[near] - picture[far], axis=2).ravel() / threshold))
    return Problem(
        height * width, np.concatenate(ends), np.concatenate(costs).astype(np.float32).astype(float)
    )


def cells(height: int, width: int, seed: int) -> Problem:
    """The pixel graph of Voronoi cells of random colours, under smooth and under white noise."""
    random, count = np.random.default_rng(seed), height * width // PIXELS_PER_CELL + 2
    tree = KDTree(random.random((count, 2)) * (height, width))
    _, nearest = tree.query(np.moveaxis(np.indices((height, width)), 0, -1), workers=-1)
    smooth = gaussian_filter(random.normal(0, 0.8, (height, width, 3)), (4, 4, 0))
    return pixel_graph(random.random((count, 3))[nearest] + smooth + random.normal(0, 0.03, smooth.shape))


def regions(side: int, block: int, seed: int) -> Problem:
    """A square of `cells`, in which each square of `block` pixels a side is one vertex."""
    pixels, across = cells(side, side, seed), -(-side // block)
    row, column = np.divmod(pixels.ends, side)
    return summed(across**2, row // block * across + column // block, pixels.cost)


def supervoxels(vertices: int, seed: int) -> Problem:
    """Touching supervoxels of long cells in a volume. Costs are log-odds, and misled around some spots."""
    random = np.random.default_rng(seed)
    points = random.random((vertices, 3))
    starts, heads = Delaunay(points).vertex_neighbor_vertices
    ends = np.column_stack([np.repeat(np.arange(vertices), np.diff(starts)), heads])
    ends = ends[ends[:, 0] < ends[:, 1]]
    walks = np.cumsum(random.normal(0, 0.04, (vertices // 100, 40, 3)), axis=1)
    cell = KDTree((walks + random.random((len(walks), 1, 3))).reshape(-1, 3) % 1).query(points)[1] // 40
    to_spot = KDTree(random.random((vertices // 30, 3))).query(points[ends].mean(axis=1))[0]
    clarity = 2.5 - 5 * np.exp(-((to_spot * vertices ** (1 / 3)) ** 2))
    truth = np.where(cell[ends[:, 0]] == cell[ends[:, 1]], 1, -1)
    return summed(vertices, ends, truth * clarity + random.normal(0.7, 1.3, len(ends)))


def correlations(vertices: int, seed: int) -> Problem:
    """The complete graph of the correlations between noisy copies of a few signals."""
    random = np.random.default_rng(seed)
    series = random.normal(size=(8, 30))[random.integers(8, size=vertices)]
    upper = np.triu_indices(vertices, 1)
    matrix = np.atleast_2d(np.corrcoef(series + random.normal(0, 2, series.shape)))
    return Problem(vertices, np.column_stack(upper).astype(np.int32), matrix[upper] - 0.05)


def camps(vertices: int, noise: float, seed: int, heavy_tails: bool = False) -> Problem:
    """Five planted camps on a random graph of mean degree 10, with a share of the signs flipped."""
    random = np.random.default_rng(seed)
    ends, camp = random.integers(vertices, size=(5 * vertices, 2)), random.geometric(0.6, vertices).clip(0, 5)
    sign = np.where((camp[ends[:, 0]] == camp[ends[:, 1]]) ^ (random.random(len(ends)) < noise), 1.0, -1.0)
    return summed(vertices, ends, sign * (random.pareto(1.2, len(ends)) + 1 if heavy_tails else 1))


def read_rama(path: Path) -> Problem:
    """RAMA's text format: the line `MULTICUT`, then two vertices and a cost on each."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        rows = np.loadtxt(file, skiprows=1)
    ends = rows[:, :2].astype(np.int32)
    return summed(int(ends.max()) + 1, ends, rows[:, 2])


FAMILIES: dict[str, Callable[[int], Problem]] = {
    "regions-100": lambda seed: regions(200, 20, seed),
    "regions-1024": lambda seed: regions(256, 8, seed),
    "supervoxels": lambda seed: supervoxels(4000, seed),
    "pixels-128": lambda seed: cells(128, 128, seed),
    "correlations-200": lambda seed: correlations(200, seed),
    "camps-1%": lambda seed: camps(2000, 0.01, seed),
    "camps-10%": lambda seed: camps(2000, 0.1, seed),
    "camps-40%": lambda seed: camps(2000, 0.4, seed),
    "heavy-tails": lambda seed: camps(2000, 0.2, seed, heavy_tails=True),
}
