"""Times `canonical` beside Traces and bliss, without signs, and checks that the groups' orders agree.

    python benchmarks/canonical.py [EDGES...] [--families NAME...] [--traces dreadnaut] [--device gpu]

Each graph is shuffled first. Reading and compiling are left out, and bliss runs through igraph.
"""

import argparse
import multiprocessing
import subprocess
import time
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import harary
from families import cfi, hadamard, plane
from harary.core.graph import SignedGraph
from harary_kernels.runtime.device import Device
from isomorphism import graph_of, relabelled, run_traces
from measure import median_seconds, print_header, print_row

PEER_SECONDS = 30
FAMILIES: dict[str, Callable[[], nx.Graph]] = {
    "hadamard-104": lambda: hadamard(103),
    "cfi-10000": lambda: cfi(nx.random_regular_graph(3, 1000, seed=1)),
    "plane-31": lambda: plane(31),
    "plane-61": lambda: plane(61),
    "grid-300": lambda: nx.grid_2d_graph(300, 300),
    "torus-200": lambda: nx.grid_2d_graph(200, 200, periodic=True),
    "cubic-100000": lambda: nx.random_regular_graph(3, 100_000, seed=1),
    "sextic-100000": lambda: nx.random_regular_graph(6, 100_000, seed=1),
}


def bliss_seconds(vertices: int, edges: np.ndarray) -> float:
    import igraph

    graph = igraph.Graph(vertices, edges)
    start = time.perf_counter()
    graph.canonical_permutation(sh="fsm")
    return time.perf_counter() - start


def measure(name: str, graph: SignedGraph, device: Device, dreadnaut: str | None, bliss: bool) -> None:
    graph = relabelled(graph_of(graph.node_count, graph.edges.source, graph.edges.target, None))
    label = partial(harary.canonical, graph.to(device), signs=False, device=device.name)
    order, seconds = Decimal(label().summary["group_order"]), [f"{median_seconds(label, 3, device):.3f}"]
    try:
        if dreadnaut:
            theirs, traces = run_traces(graph, dreadnaut, PEER_SECONDS)
            if abs(theirs.log10() - order.log10()) > 1e-6:
                raise SystemExit(f"{name}: Traces finds {theirs} symmetries, and Harary {order:.6e}")
        seconds.append(f"{traces:.3f}" if dreadnaut else "")
    except subprocess.TimeoutExpired:
        seconds.append(f"over {PEER_SECONDS}")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            task = (
                pool.apply_async(bliss_seconds, (graph.node_count, np.c_[graph.edges[:2]])) if bliss else None
            )
            seconds.append(f"{task.get(PEER_SECONDS):.3f}" if task else "")
        except multiprocessing.TimeoutError:
            seconds.append(f"over {PEER_SECONDS}")
    print_row([name, f"{graph.node_count:,}", f"{graph.edge_count:,}", f"{order:.3g}", *seconds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("edges", nargs="*", type=Path)
    parser.add_argument("--families", nargs="*", choices=FAMILIES, default=FAMILIES)
    parser.add_argument("--traces", help="nauty's dreadnaut program")
    parser.add_argument("--bliss", action="store_true")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    arguments = parser.parse_args()
    print_header("Graph", "Vertices", "Edges", "Symmetries", "Harary", "Traces", "bliss")
    for name in arguments.families:
        ends = np.array(nx.convert_node_labels_to_integers(FAMILIES[name]()).edges).T.copy()
        measure(
            name,
            graph_of(int(ends.max()) + 1, ends[0], ends[1], None),
            Device(arguments.device),
            arguments.traces,
            arguments.bliss,
        )
    for path in arguments.edges:
        measure(
            path.name,
            harary.read(path, duplicates="first"),
            Device(arguments.device),
            arguments.traces,
            arguments.bliss,
        )


if __name__ == "__main__":
    main()
