"""Times both matching rules, and on a GPU a greedy kernel that gives each vertex one thread.

    python benchmarks/matching.py EDGES... [--device gpu] [--random-weights] [--rising-path VERTICES]

The graph is already on the device. The baseline's time leaves out building its adjacency lists.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from harary.core.graph import SignedGraph
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read
from harary_kernels.graph.csr import build_csr
from harary_kernels.matching import FREE, greedy_matching, rama_matching
from harary_kernels.runtime.device import CPU, GPU, Array, Device, device_of
from measure import median_seconds, print_header, print_row

SEED = 0


def load(path: Path, device: Device, random_weights: bool) -> SignedGraph:
    """The graph with repeated rows summed. Random weights keep their signs and are uniform up to 1."""
    graph = read(path, ReadOptions(duplicates="sum"), CPU)
    if random_weights:
        weight = graph.edges.sign * (1 - np.random.default_rng(SEED).random(graph.edge_count))
        graph = replace(graph, edges=graph.edges._replace(weight=weight))
    return graph.to(device)


def thread_per_vertex(vertices: int, source: Array, target: Array, weight: Array) -> Callable[[], Array]:
    from harary_kernels.runtime.launch import CudaModule

    kernels, xp = CudaModule(__file__, "thread_per_vertex.cu"), GPU.xp
    csr = build_csr(vertices, source, target)
    arc_weight = weight[csr.edges]

    def match() -> Array:
        mate, choice = xp.full(vertices, FREE, xp.int32), xp.empty(vertices, xp.int32)
        while True:
            any_pair = xp.zeros(1, bool)
            kernels.launch("choose", vertices, csr, arc_weight, SEED, mate, choice)
            kernels.launch("pair_up", vertices, vertices, choice, mate, any_pair)
            if not any_pair[0]:
                return mate

    return match


def compare(
    name: str, vertices: int, edges: tuple[Array, Array, Array], repeats: int, baseline: bool
) -> None:
    source, target, weight = edges
    methods = {
        "greedy": lambda: greedy_matching(vertices, *edges, SEED),
        "rama": lambda: rama_matching(vertices, *edges, 0.0),
    }
    if baseline:
        one_thread = methods["greedy, a thread per vertex"] = thread_per_vertex(vertices, *edges)
        if not (one_thread() == methods["greedy"]()).all():
            raise AssertionError(f"{name}: the two greedy kernels disagree")
    for method, match in methods.items():
        seconds = median_seconds(match, repeats, device_of(source))
        matched = match()[source] == target
        total = float(weight[matched].sum())
        print_row((name, method, f"{1000 * seconds:,.2f}", f"{int(matched.sum()):,}", f"{total:,.0f}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--random-weights", action="store_true")
    parser.add_argument("--rising-path", type=int, nargs="*", default=[], help="also paths of rising weights")
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    device = Device(arguments.device)

    print_header("Graph", "Method", "ms", "Pairs", "Weight")
    for path in arguments.paths:
        graph = load(path, device, arguments.random_weights)
        compare(path.name, graph.node_count, graph.edges[:3], arguments.repeats, baseline=device == GPU)
    for vertices in arguments.rising_path:
        step = device.xp.arange(vertices - 1, dtype=np.int32)
        compare(f"path of {vertices:,}", vertices, (step, step + 1, step + 1.0), repeats=1, baseline=False)


if __name__ == "__main__":
    main()
