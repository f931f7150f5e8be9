"""Times each sampler of `balance`, and shows how far its answer is from that of the first.

python benchmarks/samplers.py EDGES... [--device gpu] [--trees 1024] [--samplers bfs uniform]
python benchmarks/samplers.py --small-components 100000
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import harary
from harary.analyses.balance.spec import RANDOM_SAMPLERS
from harary.core.graph import SignedGraph
from harary_kernels.runtime.device import Device
from measure import print_header, print_row


def small_components(count: int) -> SignedGraph:
    """Random trees of 2 to 8 vertices, with one more random row for every second vertex, and 30% negative."""
    rng = np.random.default_rng(0)
    sizes = rng.integers(2, 9, count)
    first, size = np.repeat(np.cumsum(sizes) - sizes, sizes), np.repeat(sizes, sizes)
    vertex = np.arange(len(first))
    earlier = first + (rng.random(len(first)) * (vertex - first)).astype(int)
    pairs = np.r_[np.c_[vertex, earlier], np.c_[vertex, first + rng.integers(0, size)][::2]]
    rows = np.c_[pairs, np.where(rng.random(len(pairs)) < 0.3, -1, 1)]
    return harary.read(rows, duplicates="first", zeros="positive")


def graphs(arguments: argparse.Namespace) -> Iterator[tuple[str, SignedGraph, str]]:
    """Each graph with its name, and the components to balance."""
    for path in arguments.edges:
        yield path.name, harary.read(path, duplicates="first", zeros="positive", device="cpu"), "largest"
    if count := arguments.small_components:
        yield f"{count:,} small components", small_components(count), "all"


def timed(graph: SignedGraph, **options: Any) -> tuple[harary.Result, float]:
    """A whole analysis and its seconds, after one of a tiny graph that compiles the same kernels."""
    harary.balance(small_components(50), device=graph.device.name, **options)
    start = time.perf_counter()
    result = harary.balance(graph, device=graph.device.name, **options)
    graph.device.synchronize()
    return result, time.perf_counter() - start


def compare(name: str, graph: SignedGraph, samplers: list[str], **settings: object) -> None:
    first_status = None
    for sampler in samplers:
        result, seconds = timed(graph, sampler=sampler, **settings)
        status = result.nodes["status"].drop_null().to_numpy()
        first_status = status if first_status is None else first_status
        times = f"{1000 * result.timings['balance_loop'] / result.summary['trees']:.3g}", f"{seconds:.2f}"
        means = np.mean(result.trees["depth"].to_numpy()), result.summary["mean_frustration"]
        statuses = status.mean(), status.std(), np.corrcoef(status, first_status)[0, 1]
        print_row(
            [
                name,
                sampler,
                *times,
                *(f"{each:,.1f}" for each in means),
                *(f"{each:.3f}" for each in statuses),
            ]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("edges", nargs="*", type=Path)
    parser.add_argument("--small-components", type=int, help="also balance this many generated components")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--trees", type=int, default=1024)
    parser.add_argument("--samplers", nargs="+", default=["bfs", *RANDOM_SAMPLERS])
    arguments = parser.parse_args()

    answers = "Mean depth", "Mean frustration", "Mean status", "Its deviation", "Correlation with the first"
    print_header("Graph", "Sampler", "Loop, ms a tree", "Whole analysis, s", *answers)
    for name, graph, components in graphs(arguments):
        on_device = graph.to(Device(arguments.device))
        compare(name, on_device, arguments.samplers, trees=arguments.trees, components=components)


if __name__ == "__main__":
    main()
