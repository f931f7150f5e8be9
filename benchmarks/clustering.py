"""Time and quality of `harary cluster`, beside igraph's Leiden and the multicut solvers of bioimage-cpp.

    pip install igraph bioimage-cpp
    python benchmarks/clustering.py EDGES... [--device gpu] [--random-weights] [--seeds N] [--no-rivals]

Repeated rows are summed. All solvers get the same costs, and this script recounts what each one violates.
Times leave out reading, imports and compiling, and include building each solver's own graph.
"""

import argparse
import importlib.util
import multiprocessing
import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harary.analyses.cluster import compute as clustering
from harary.analyses.cluster.spec import ClusteringOptions
from harary.core.analysis import Context
from harary.core.graph import SignedGraph
from harary_kernels.runtime.device import CPU, Device
from matching import load
from measure import print_header, print_row

Solution = tuple[np.ndarray, float]
"""A label for each vertex, and the seconds that finding them took."""


class Problem(NamedTuple):
    vertices: int
    ends: np.ndarray  # a row for each edge
    cost: np.ndarray  # of cutting the edge


def harary(graph: SignedGraph, device: Device, options: ClusteringOptions) -> Solution:
    on_device = replace(graph.to(device))  # without the adjacency lists that an earlier run cached
    start = time.perf_counter()
    result = clustering.run(on_device, options, Context())
    device.synchronize()
    seconds = time.perf_counter() - start
    return result.tables["nodes"]["cluster"].to_arrow().to_numpy(), seconds


def leiden(problem: Problem) -> Solution:
    """At resolution 0, the constant Potts model is the objective of correlation clustering."""
    import igraph

    random.seed(0)
    start = time.perf_counter()
    graph = igraph.Graph(problem.vertices, problem.ends)
    found = graph.community_leiden("CPM", problem.cost.tolist(), resolution=0, n_iterations=10)
    return np.array(found.membership), time.perf_counter() - start


def multicut(solvers: list[str], problem: Problem) -> Solution:
    from bioimage_cpp.graph import UndirectedGraph
    from bioimage_cpp.graph import multicut as library

    start = time.perf_counter()
    graph = UndirectedGraph.from_edges(problem.vertices, problem.ends.astype(np.uint64))
    chain = library.ChainedMulticutSolvers([getattr(library, f"{name}Multicut")() for name in solvers])
    return chain.optimize(library.MulticutObjective(graph, problem.cost)), time.perf_counter() - start


RIVALS: dict[str, tuple[str, Callable[[Problem], Solution]]] = {
    "igraph Leiden": ("igraph", leiden),
    "bioimage-cpp greedy additive": ("bioimage_cpp", partial(multicut, ["GreedyAdditive"])),
    "bioimage-cpp greedy fixation": ("bioimage_cpp", partial(multicut, ["GreedyFixation"])),
    "bioimage-cpp additive, Kernighan-Lin": (
        "bioimage_cpp",
        partial(multicut, ["GreedyAdditive", "KernighanLin"]),
    ),
}


def report(name: str, solver: str, problem: Problem, solution: Solution) -> None:
    labels, seconds = solution
    together = labels[problem.ends[:, 0]] == labels[problem.ends[:, 1]]
    violated, total = np.abs(problem.cost[together == (problem.cost < 0)]).sum(), np.abs(problem.cost).sum()
    print_row((name, solver, f"{seconds:.2f}", f"{violated:,.0f}", f"{violated / total:.3%}"))


def run_rivals(name: str, problem: Problem, patience: float) -> None:
    """Each in its own process, because they cannot be interrupted."""
    for solver, (module, solve) in RIVALS.items():
        if importlib.util.find_spec(module) is None:
            print_row((name, solver, "not installed", "", ""))
            continue
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                report(name, solver, problem, pool.apply_async(solve, (problem,)).get(patience))
            except multiprocessing.TimeoutError:
                print_row((name, solver, f"stopped at {patience:g}", "", ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], nargs="+", default=["cpu"])
    parser.add_argument("--random-weights", action="store_true", help="draw weights, and count them")
    parser.add_argument("--seeds", type=int, default=1, help="runs of Harary on each graph")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each solver")
    parser.add_argument("--no-rivals", action="store_true")
    arguments = parser.parse_args()
    options = ClusteringOptions(time_limit=arguments.time_limit, weighted=arguments.random_weights)

    print_header("Graph", "Solver", "Seconds", "Violated", "Share")
    for path in arguments.paths:
        graph = load(path, CPU, arguments.random_weights)
        cost = graph.edges.weight if options.weighted else graph.edges.sign.astype(float)
        problem = Problem(graph.node_count, np.column_stack(graph.edges[:2]), cost)
        for device in map(Device, arguments.device):
            harary(graph, device, options.model_copy(update={"time_limit": 0.5}))
            for seed in range(arguments.seeds):
                solution = harary(graph, device, options.model_copy(update={"seed": seed}))
                report(path.name, f"Harary, {device.name}, seed {seed}", problem, solution)
        if not arguments.no_rivals:
            run_rivals(path.name, problem, arguments.time_limit)


if __name__ == "__main__":
    main()
