"""Writes the synthetic graphs of the benchmarks, as CSV or Parquet. A name always gives the same graph.

python benchmarks/make_graphs.py FOLDER social-1m grid-500
python benchmarks/make_graphs.py FOLDER social-100m --text-ids
python benchmarks/make_graphs.py FOLDER social-1b --parquet
python benchmarks/make_graphs.py FOLDER social-10m --times
"""

import argparse
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet
from scipy.optimize import brentq

ROWS_AT_ONCE = 2**20
SECONDS = 1_262_304_000, 1_580_515_200  # the 121 months from 2010 on
Random = np.random.Generator


class Shape(NamedTuple):
    vertices: int
    rows: int
    ends: Callable[[Random, range], tuple[np.ndarray, np.ndarray]]  # of some rows
    minority: float  # the share of the vertices in the second camp
    noise: float  # the share of the rows whose sign goes against the camps


def power_law(vertices: int, hub_share: float) -> Callable[[Random, int], np.ndarray]:
    """Draws vertices whose chance falls as a power of their number, with `hub_share` for vertex 0."""
    power = brentq(lambda p: (2**p - 1) / ((vertices + 1) ** p - 1) - hub_share, 0.01, 1)
    top = (vertices + 1) ** power - 1

    def draw(random: Random, count: int) -> np.ndarray:
        return ((1 + top * random.random(count)) ** (1 / power)).astype(np.int32).clip(1, vertices) - 1

    return draw


def social(vertices: int, rows: int, hub: int, minority: float = 0.08, noise: float = 0.07) -> Shape:
    """Both ends are drawn alike (Chung and Lu, PNAS 2002), so a few rows are loops or repeats."""
    draw = power_law(vertices, hub / (2 * rows))
    return Shape(vertices, rows, lambda r, some: (draw(r, len(some)), draw(r, len(some))), minority, noise)


def ratings(users: int, items: int, rows: int, hubs: tuple[int, int]) -> Shape:
    user, item = power_law(users, hubs[0] / rows), power_law(items, hubs[1] / rows)
    return Shape(
        users + items, rows, lambda r, some: (user(r, len(some)), users + item(r, len(some))), 0.05, 0.08
    )


def grid(side: int) -> Shape:
    at = np.arange(side * side).reshape(side, side)
    ends = np.r_[at[:, :-1].flat, at[:-1].flat], np.r_[at[:, 1:].flat, at[1:].flat]
    return Shape(at.size, len(ends[0]), lambda _, some: (ends[0][some], ends[1][some]), 0.3, 0.05)


SHAPES = {
    "social-1m": social(170_000, 10**6, 3_500),
    "social-10m": social(1_700_000, 10**7, 10_000),
    "social-100m": social(17_000_000, 10**8, 30_000),
    **{
        f"social-{size}m": social(170_000 * size, size * 10**6, 3000 * round(size**0.5))
        for size in (200, 300, 500)
    },
    "social-1b": social(170_000_000, 10**9, 90_000),
    "polarized-1m": social(170_000, 10**6, 3_500, minority=0.5, noise=0.2),
    "ratings-22m": ratings(12_000_000, 2_500_000, 22_000_000, (3_000, 20_000)),
    "grid-500": grid(500),
}


def tables_of(shape: Shape, text_ids: bool, times: bool) -> Iterator[pa.Table]:
    """Ids are shuffled, so that neighbours in the graph are not neighbours in memory."""
    random = np.random.default_rng(0)
    ids = random.permutation(shape.vertices).astype(np.int32)
    camp = random.random(shape.vertices) < shape.minority

    def table(start: int) -> pa.Table:
        own = np.random.default_rng([1, start])
        source, target = shape.ends(own, range(start, min(start + ROWS_AT_ONCE, shape.rows)))
        negative = camp[source] ^ camp[target] ^ (own.random(len(source)) < shape.noise)
        ends = [pa.array(ids[end]) for end in (source, target)]
        if text_ids:
            ends = [pc.binary_join_element_wise("user", end.cast(pa.string()), "_") for end in ends]
        rows = pa.table([*ends, 1 - 2 * negative.view(np.int8)], ["source", "target", "sign"])
        return rows.append_column("time", [own.integers(*SECONDS, len(rows))]) if times else rows

    starts, step = range(0, shape.rows, ROWS_AT_ONCE), 4 * (os.cpu_count() or 1)
    with ThreadPoolExecutor() as pool:
        for first in range(0, len(starts), step):
            yield from pool.map(table, starts[first : first + step])


def write_graph(shape: Shape, path: Path, text_ids: bool = False, times: bool = False) -> None:
    tables = tables_of(shape, text_ids, times)
    first = next(tables)
    if path.suffix == ".parquet":
        writer = parquet.ParquetWriter(path, first.schema, use_dictionary=["sign"])
    else:
        plain = csv.WriteOptions(quoting_style="none", quoting_header="none")
        writer = csv.CSVWriter(path, first.schema, write_options=plain)
    with writer:
        for table in chain([first], tables):
            writer.write_table(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=SHAPES, metavar="name", help=", ".join(SHAPES))
    parser.add_argument("--parquet", action="store_true", help="write NAME.parquet in place of NAME.csv")
    parser.add_argument("--text-ids", action="store_true", help="write ids such as user_17, as NAME-text")
    parser.add_argument("--times", action="store_true", help="add a column of times, as NAME-times")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.names:
        kind = "-text" * arguments.text_ids + "-times" * arguments.times
        file = arguments.folder / f"{name}{kind}.{'parquet' if arguments.parquet else 'csv'}"
        write_graph(SHAPES[name], file, arguments.text_ids, arguments.times)


if __name__ == "__main__":
    main()
