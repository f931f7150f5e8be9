"""The interval that `harary frustration` proves for the largest component of each graph, and its time.

    python benchmarks/frustration.py EDGES... [--device gpu] [--time-limit SECONDS] [--weighted] [--seeds N]

Times cover the whole analysis with its tables, and leave out reading, imports and compiling.
"""

import argparse
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

import harary
from harary.core.errors import HararyWarning
from measure import print_header, print_row


def measure(path: Path, seeds: int, max_cut: bool, **options: Any) -> None:
    graph = harary.read(path, duplicates="first", zeros="positive")
    if max_cut:
        graph = harary.read(np.c_[graph.edges.source, graph.edges.target, -graph.edges.weight])
    for seed in range(seeds):
        start = time.perf_counter()
        summary = harary.frustration(graph, components="largest", seed=seed, **options).summary
        seconds = time.perf_counter() - start
        figures = (f"{summary[key]:,.10g}" for key in ("lower", "upper", "exact_gain", "cycles"))
        ending = "optimal" if summary["optimal"] else "time limit" if summary["time_limit_reached"] else "gap"
        print_row([path.name, seed, *figures, ending, f"{seconds:.2f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("edges", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--time-limit", type=float, default=60)
    parser.add_argument("--weighted", action="store_true")
    parser.add_argument("--max-cut", action="store_true", help="negate the weights, as Gset needs")
    parser.add_argument("--seeds", type=int, default=1)
    options = vars(parser.parse_args())
    warnings.simplefilter("ignore", HararyWarning)
    paths = options.pop("edges")
    harary.frustration(paths[0], device=options["device"], time_limit=5)  # compiles the kernels
    print_header("Graph", "Seed", "Lower", "Upper", "Exact gain", "Cycles", "Ending", "Seconds")
    for path in paths:
        measure(path, **options)


if __name__ == "__main__":
    main()
