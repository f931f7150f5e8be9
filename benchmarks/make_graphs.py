"""Writes the synthetic graphs of the benchmarks, as NAME.csv. The same name always gives the same file.

python benchmarks/make_graphs.py FOLDER social-1m grid-500
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy.optimize import brentq

ROWS_AT_ONCE = 2**23
Random = np.random.Generator
Ends = Iterator[tuple[np.ndarray, np.ndarray]]


class Shape(NamedTuple):
    vertices: int
    ends: Callable[[Random], Ends]
    minority: float  # the share of the vertices in the second camp
    noise: float  # the share of the rows whose sign goes against the camps


def power_law(vertices: int, hub_share: float) -> Callable[[Random, int], np.ndarray]:
    """Draws vertices whose chance falls as a power of their number, with `hub_share` for vertex 0."""
    power = brentq(lambda p: (2**p - 1) / ((vertices + 1) ** p - 1) - hub_share, 0.01, 1)
    top = (vertices + 1) ** power - 1

    def draw(random: Random, count: int) -> np.ndarray:
        return ((1 + top * random.random(count)) ** (1 / power)).astype(np.int32).clip(1, vertices) - 1

    return draw


def batches(rows: int) -> list[int]:
    return [min(ROWS_AT_ONCE, rows - start) for start in range(0, rows, ROWS_AT_ONCE)]


def social(vertices: int, rows: int, hub: int, minority: float = 0.08, noise: float = 0.07) -> Shape:
    """Both ends are drawn alike (Chung and Lu, PNAS 2002), so a few rows are loops or repeats."""
    draw = power_law(vertices, hub / (2 * rows))
    return Shape(vertices, lambda r: ((draw(r, n), draw(r, n)) for n in batches(rows)), minority, noise)


def ratings(users: int, items: int, rows: int, hubs: tuple[int, int]) -> Shape:
    user, item = power_law(users, hubs[0] / rows), power_law(items, hubs[1] / rows)
    return Shape(
        users + items, lambda r: ((user(r, n), users + item(r, n)) for n in batches(rows)), 0.05, 0.08
    )


def grid(side: int) -> Shape:
    at = np.arange(side * side).reshape(side, side)
    ends = np.r_[at[:, :-1].flat, at[:-1].flat], np.r_[at[:, 1:].flat, at[1:].flat]
    return Shape(at.size, lambda _: iter([ends]), 0.3, 0.05)


SHAPES = {
    "social-1m": social(170_000, 10**6, 3_500),
    "social-10m": social(1_700_000, 10**7, 10_000),
    "social-100m": social(17_000_000, 10**8, 30_000),
    "polarized-1m": social(170_000, 10**6, 3_500, minority=0.5, noise=0.2),
    "ratings-22m": ratings(12_000_000, 2_500_000, 22_000_000, (3_000, 20_000)),
    "grid-500": grid(500),
}


def write_graph(shape: Shape, path: Path) -> None:
    """Ids are shuffled, so that neighbours in the graph are not neighbours in memory."""
    random = np.random.default_rng(0)
    ids, camp = random.permutation(shape.vertices), random.random(shape.vertices) < shape.minority
    with path.open("wb") as file:
        file.write(b"source,target,sign\n")
        for source, target in shape.ends(random):
            negative = camp[source] ^ camp[target] ^ (random.random(len(source)) < shape.noise)
            rows = pa.table({"source": ids[source], "target": ids[target], "sign": np.where(negative, -1, 1)})
            csv.write_csv(rows, file, csv.WriteOptions(include_header=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=SHAPES, metavar="name", help=", ".join(SHAPES))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.names:
        write_graph(SHAPES[name], arguments.folder / f"{name}.csv")


if __name__ == "__main__":
    main()
