"""How long each search takes under a time limit, on large paths, rings, stars, grids and cliques.

python benchmarks/time_limits.py
python benchmarks/time_limits.py --edges 300000 --limit 1 --families path grid --searches poles
"""

import argparse
import math
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import harary
from measure import print_header, print_row

Ends = tuple[np.ndarray, np.ndarray]


def grid(edges: int) -> Ends:
    side = math.isqrt(edges // 2)
    vertex = np.arange(side * side).reshape(side, side)
    return np.append(vertex[:-1], vertex[:, :-1]), np.append(vertex[1:], vertex[:, 1:])


FAMILIES: dict[str, Callable[[int], Any]] = {
    "path": lambda edges: (np.arange(edges), np.arange(edges) + 1),
    "ring": lambda edges: (np.arange(edges), (np.arange(edges) + 1) % edges),
    "star": lambda edges: (np.zeros(edges, int), np.arange(edges) + 1),
    "grid": grid,
    "clique": lambda edges: np.triu_indices(math.isqrt(2 * edges), 1),
}
SEARCHES: dict[str, Callable[..., Any]] = {
    "poles": harary.poles,
    "balanced-subgraph": harary.balanced_subgraph,
    "cluster": harary.cluster,
    "cluster-lower-bound": lambda graph, **options: harary.cluster(graph, lower_bound=True, **options),
    "cluster-3": lambda graph, **options: harary.cluster(graph, clusters=3, **options),
    "frustration": harary.frustration,
    "canonical": harary.canonical,
    "canonical-switching": lambda graph, **options: harary.canonical(graph, switching=True, **options),
    "isomorphic": lambda graph, **options: harary.isomorphic(graph, graph, **options),
    "classes-hash": lambda graph, **options: harary.classes([graph, graph], hash=True, **options),
}
NEGATIVE_SHARES = (0.3, 1.0)  # equal signs leave a family its symmetries


def make_graph(family: str, edges: int, negative: float, device: Any) -> harary.SignedGraph:
    source, target = FAMILIES[family](edges)
    sign = np.where(np.random.default_rng(0).random(len(source)) < negative, -1, 1)
    sign[-1] = -np.prod(sign[:-1]) if family == "ring" else sign[-1]  # so that it is unbalanced
    return harary.read({"source": source, "target": target, "sign": sign}, device=device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--limit", type=float, default=1.0)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--searches", nargs="+", choices=SEARCHES, default=list(SEARCHES))
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    arguments = parser.parse_args()
    options = {"time_limit": arguments.limit, "device": arguments.device}
    warnings.simplefilter("ignore", harary.HararyWarning)

    print(f"Seconds, with CPU seconds in brackets, at the slower of the negative shares {NEGATIVE_SHARES}\n")
    print_header("Search", *arguments.families)
    for name in arguments.searches:
        search, cells = SEARCHES[name], []
        for family in arguments.families:
            times = []
            for negative in NEGATIVE_SHARES:
                search(make_graph(family, 20, negative, arguments.device), **options)  # loads the kernels
                graph = make_graph(family, arguments.edges, negative, arguments.device)
                start, cpu_start = time.perf_counter(), time.process_time()
                search(graph, **options)
                times.append((time.perf_counter() - start, time.process_time() - cpu_start))
            cells.append("{:.1f} ({:.1f})".format(*max(times)))
        print_row([name, *cells])


if __name__ == "__main__":
    main()
