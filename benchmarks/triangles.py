"""Times the signed census of triangles beside a peer's count without signs, and checks that the totals agree.

The peer is cuGraph on a GPU, and igraph on the CPU. Building its graph is not timed; orienting Harary's is.

python benchmarks/triangles.py --device gpu FILE...
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import harary
from harary.analyses.centrality import compute as centrality
from harary.analyses.centrality.spec import CentralityOptions
from harary.core.analysis import Context
from harary_kernels.nulls import Shuffles
from harary_kernels.runtime.device import GPU
from harary_kernels.triangles import count_in_samples, orient, take_census
from measure import median_seconds, print_header, print_row


def peer_count(graph: harary.SignedGraph) -> Callable[[], int]:
    source, target = graph.edges[:2]
    if graph.device != GPU:
        import igraph

        network = igraph.Graph(graph.node_count, np.c_[source, target])
        triples = int((graph.degree.astype(np.int64) * (graph.degree - 1)).sum()) // 2
        return lambda: round(network.transitivity_undirected() * triples / 3)
    import cudf
    import cugraph

    network = cugraph.Graph(directed=False)
    network.from_cudf_edgelist(cudf.DataFrame({"a": source, "b": target}), source="a", destination="b")
    return lambda: int(cugraph.triangle_count(network)["counts"].astype("int64").sum()) // 3


def time_triangles(graph: harary.SignedGraph, repeats: int) -> list[str]:
    device, edges = graph.device, graph.edges

    def census(samples: int = 0) -> int:
        oriented = orient(graph.degree, edges.source, edges.target, edges.sign)
        if samples:
            signs = Shuffles(device, graph.edge_count, graph.negative_edge_count).draw(0, range(samples))
            count_in_samples(oriented, signs, samples)
        return sum(take_census(oriented).by_negatives)

    with device.pooled():
        ours, total = (
            [median_seconds(work, repeats, device) for work in (census, lambda: census(1024))],
            census(),
        )
    totals, peer = [], peer_count(graph)
    theirs = median_seconds(lambda: totals.append(peer()), repeats, device)
    if set(totals) != {total}:
        sys.exit(f"{graph.origin.name}: {total} triangles, and the peer counts {totals[0]}")
    return [f"{total:,}", *(f"{1e3 * each:,.1f}" for each in (*ours, theirs)), f"{theirs / ours[0]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--centrality", action="store_true", help="also time one run of centrality")
    arguments = parser.parse_args()

    more = ["Centrality, s"] * arguments.centrality
    print_header("Graph", "Triangles", "Census, ms", "With 1,024 shuffles", "Peer", "Ratio", *more)
    for file in arguments.files:
        graph = harary.read(file, device=arguments.device, duplicates="first")
        row = [file.name, *time_triangles(graph, arguments.repeats)]
        if arguments.centrality:
            warm = harary.read(harary.generate().edges, device=arguments.device, duplicates="first")
            centrality.run(warm, CentralityOptions(), Context())
            row.append(f"{harary.centrality(graph, device=arguments.device).timings['centrality']:.2f}")
        print_row(row)


if __name__ == "__main__":
    main()
