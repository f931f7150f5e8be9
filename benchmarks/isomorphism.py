"""Times `isomorphic` and `classes`, and checks every answer. Reading is left out of all times.

python benchmarks/isomorphism.py --large social-10m.csv --traces dreadnaut --devices cpu gpu
python benchmarks/isomorphism.py --hard FOLDER
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from harary import classes, isomorphic
from harary.core.arrays import arrow, integer_range
from harary.core.graph import SignedGraph
from harary.core.options.reading import ReadOptions
from harary.graphs.building import build_graph, build_log
from harary.graphs.reading import read
from harary.io.edge_list import EdgeList
from harary_kernels.runtime.device import CPU, Device
from measure import median_seconds, print_header, print_row

GRID_SIDE = 300
RANDOM = np.random.default_rng(0)

Pair = tuple[SignedGraph, SignedGraph]


def graph_of(vertices: int, source: np.ndarray, target: np.ndarray, weight: np.ndarray | None) -> SignedGraph:
    listed = EdgeList(arrow(source), arrow(target), weight, integer_range(0, vertices))
    return build_graph(build_log("generated", listed, ReadOptions(), CPU))


def relabelled(graph: SignedGraph) -> SignedGraph:
    """`graph` with its vertices renumbered and its rows shuffled."""
    number, order = RANDOM.permutation(graph.node_count), RANDOM.permutation(len(graph.rows.source))
    source, target, weight, _ = (column[order] for column in graph.rows)
    return graph_of(graph.node_count, number[source], number[target], weight)


def grid(side: int) -> SignedGraph:
    at = np.arange(side * side).reshape(side, side)
    return graph_of(at.size, np.r_[at[:, :-1].flat, at[:-1].flat], np.r_[at[:, 1:].flat, at[1:].flat], None)


def decide(pair: Pair, expected: str, device: Device, signs: bool = True) -> float:
    verdict = isomorphic(*pair, device=device.name, signs=signs)
    if verdict.answer != expected:
        raise SystemExit(f"{pair[0].origin.name}: expected {expected}, but: {verdict.headline}")
    return verdict.timings["isomorphic"]


def run_traces(graph: SignedGraph, dreadnaut: str, timeout: float | None = None) -> tuple[Decimal, float]:
    """The group's order and the time that Traces reports for labelling `graph`, without signs and loops."""
    with tempfile.TemporaryFile() as script:
        script.write(f"At -a -m n={graph.node_count} g\n".encode())
        edges = pa.table({"source": arrow(graph.edges.source), "target": arrow(graph.edges.target)})
        csv.write_csv(edges, script, csv.WriteOptions(include_header=False, delimiter=":"))
        script.write(b".\nc M=0/1 x q\n")  # the mean of a second's runs; one run is rounded to hundredths
        script.seek(0)
        ended = subprocess.run(
            [dreadnaut], stdin=script, capture_output=True, check=True, text=True, timeout=timeout
        )
    order, seconds = (re.findall(rf"{key}([\d.e]+)", ended.stdout)[-1] for key in ("grpsize=", "cpu time = "))
    return Decimal(order), float(seconds)


def time_large(paths: list[Path], dreadnaut: str | None, devices: list[Device], repeats: int) -> None:
    print_header("Against a relabelled copy, signs ignored", "Program", "Seconds")
    graphs = {path.stem: read(path, ReadOptions(duplicates="first"), CPU) for path in paths}
    for name, graph in (graphs | {f"{GRID_SIDE} by {GRID_SIDE} grid": grid(GRID_SIDE)}).items():
        a, b = graph_of(graph.node_count, *graph.rows[:3]), relabelled(graph)
        for device in devices:
            work = partial(decide, (a.to(device), b.to(device)), "yes", device, signs=False)
            print_row([name, f"Harary, {device.name}", f"{median_seconds(work, repeats, device):.3f}"])
        if dreadnaut:
            print_row([name, "Traces", f"{run_traces(a, dreadnaut)[1] + run_traces(b, dreadnaut)[1]:.3f}"])


def graphs_in(path: Path) -> list[SignedGraph]:
    if path.suffix != ".g6":
        return [read(path, ReadOptions(), CPU)]
    with tempfile.TemporaryDirectory() as folder:
        single = Path(folder, path.name)
        lines = path.read_bytes().split()
        return [read(single, ReadOptions(), CPU) for line in lines if single.write_bytes(line)]


def hard_pairs(graphs: dict[str, list[SignedGraph]]) -> Iterator[tuple[str, str, Iterable[Pair]]]:
    brec = [graph for name in graphs if name.startswith("brec") for graph in graphs[name]]
    yield "BREC", "no", zip(brec[::2], brec[1::2], strict=True)
    plain = [name for name in graphs if name.endswith("_plain")]
    yield (
        "CFI and Miyazaki",
        "no",
        [(graphs[name][0], graphs[name.replace("plain", "twisted")][0]) for name in plain],
    )
    for family in ("brec", "cfi", "miyazaki", "sat_cfi_mult", "sr", "graph8c"):
        chosen = [graph for name in graphs if name.startswith(family) for graph in graphs[name]]
        yield f"{family}*, relabelled", "yes", [(graph, relabelled(graph)) for graph in chosen]


def time_hard(folder: Path, device: Device) -> None:
    paths = [path for path in sorted(folder.iterdir()) if path.suffix in (".g6", ".dimacs", ".dmc")]
    graphs = {path.stem: graphs_in(path) for path in paths}
    decide((graphs["cfi-20_plain"][0], graphs["cfi-20_twisted"][0]), "no", device)  # compiles
    print_header(f"Pairs, {device.name}", "Count", "Answer", "Seconds in all", "Slowest")
    for name, expected, pairs in hard_pairs(graphs):
        seconds = [decide(pair, expected, device) for pair in pairs]
        print_row([name, len(seconds), expected, f"{sum(seconds):.2f}", f"{max(seconds):.3f}"])

    print()
    print_header(f"Collection, {device.name}", "Graphs", "Classes", "Seconds")
    for name in ("graph8c", "sr351668"):
        for copies in ([], [relabelled(graph) for graph in graphs[name]]):
            result = classes([folder / f"{name}.g6", *copies], device=device.name)
            if result.summary["classes"] != len(graphs[name]):
                raise SystemExit(f"{name}: expected {len(graphs[name])} classes, but: {result.headline}")
            figures = result.summary["graphs"], result.summary["classes"], f"{result.timings['classes']:.2f}"
            print_row([name + " and a relabelled copy" * bool(copies), *figures])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", type=Path, nargs="*", help="edge lists to time, before a grid")
    parser.add_argument("--traces", help="nauty's dreadnaut program, to time Traces on them")
    parser.add_argument("--hard", type=Path, help="the folder of BREC, CFI and strongly regular graphs")
    parser.add_argument("--devices", nargs="+", choices=["cpu", "gpu"], default=["cpu"])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    devices = [Device(name) for name in arguments.devices]
    if arguments.large is not None:
        time_large(arguments.large, arguments.traces, devices, arguments.repeats)
    for device in devices if arguments.hard else ():
        time_hard(arguments.hard, device)


if __name__ == "__main__":
    main()
