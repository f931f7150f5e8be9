"""Times `poles` and `balanced-subgraph`, beside Eigensign (Bonchi et al., CIKM 2019) and a vertex cover.

python benchmarks/groups.py --device gpu FILE...
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

import harary
from measure import print_header, print_row


def eigensign(graph: harary.SignedGraph) -> float:
    """The best polarity of the leading eigenvector's signs, over thresholds on its entries."""
    matrix = graph.to_scipy().sign()
    vector = eigsh(matrix, 1, which="LA")[1][:, 0]
    states = (
        np.sign(vector) * (abs(vector) >= each * abs(vector).max()) for each in np.linspace(0.005, 1, 200)
    )
    return float(max(x @ (matrix @ x) / (x @ x) for x in states))


def left_by_cover(graph: harary.SignedGraph) -> int:
    """The largest component that is left once the vertex with the most enemies goes, until none has any."""
    matrix = graph.to_scipy().tocsr()
    enemies, kept = matrix < 0, np.ones(graph.node_count, bool)
    count = np.diff(enemies.indptr)
    while count[worst := count.argmax()] > 0:
        count[enemies.indices[enemies.indptr[worst] : enemies.indptr[worst + 1]]] -= 1
        count[worst], kept[worst] = 0, False
    return int(np.bincount(connected_components(matrix[kept][:, kept])[1]).max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--no-rival", action="store_true")
    arguments = parser.parse_args()
    for analysis in (harary.poles, harary.balanced_subgraph):  # compiles
        analysis(harary.generate(nodes=500, edges=1000).edges, device=arguments.device)

    print_header(
        "Graph", "Eigensign", "Polarity", "Poles", "Seconds", "Cover", "Balanced subgraph", "Seconds"
    )
    for file in arguments.files:
        graph = harary.read(file, device=arguments.device, duplicates="negative")
        poles = harary.poles(graph, min_share=0, device=arguments.device)
        subgraph = harary.balanced_subgraph(graph, device=arguments.device)
        rival = "" if arguments.no_rival else f"{eigensign(graph):.2f}"
        found = f"{poles.summary['polarity']:.3f}", "{:,} and {:,}".format(*poles.summary["sizes"])
        seconds = [f"{each:.2f}" for each in (poles.timings["poles"], subgraph.timings["balanced-subgraph"])]
        sizes = f"{left_by_cover(graph):,}", f"{subgraph.summary['nodes']:,}"
        print_row([file.name, rival, *found, seconds[0], *sizes, seconds[1]])


if __name__ == "__main__":
    main()
