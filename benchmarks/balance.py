"""Times balancing beside graphB+, in one run, and checks that their output files agree.

python benchmarks/balance.py --device gpu --graphbplus PATH_TO_BINARY FILE...
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

import harary
from harary.analyses.balance import compute as balance
from harary.analyses.balance.spec import BalanceOptions
from harary.core.options.running import RunOptions
from harary.jobs.graphbplus import run_graphbplus
from measure import median_seconds, print_header, print_row, run_process


def loop_seconds(graph: harary.SignedGraph, trees: int, repeats: int) -> float:
    """All work on the trees, their table on the host included, with the graph already on the device."""
    options = BalanceOptions(trees=trees)
    engine = balance.build_problem(balance.balanced_scope(graph, options), options)[0].start()

    def loop() -> None:
        total = engine.run(range(min(engine.batch, trees)))
        for first in range(engine.batch, trees, engine.batch):
            total.add(engine.run(range(first, min(first + engine.batch, trees))))

    return median_seconds(loop, repeats, graph.device)


def baseline(graph: harary.SignedGraph, trees: int, program: list[str], scratch: Path) -> tuple[float, float]:
    """The loop and whole-process seconds of a program with graphB+'s arguments. Exits if Harary differs."""
    source, theirs, ours = (scratch / name for name in ("in.csv", "theirs.csv", "ours.csv"))
    edges: pa.Table = graph.edge_table().select(["source", "target", "sign"])
    csv.write_csv(edges, source)
    process = run_process([*program, source, trees, theirs])
    run_graphbplus(source, trees, ours, RunOptions(device=graph.device.name, overwrite=True))
    if sorted(ours.read_bytes().splitlines()) != sorted(theirs.read_bytes().splitlines()):
        sys.exit(f"{graph.origin.name}: the output files differ")
    loop = re.search(r"loop time: ([\d.]+)", process.output)
    return float(loop[1]) if loop else process.seconds, process.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--trees", type=int, default=1024)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--graphbplus", nargs="+", help="a graphB+ binary, or a command with its arguments")
    parser.add_argument(
        "--baseline-trees", type=int, help="fewer trees for graphB+; the ratio is for each tree"
    )
    arguments = parser.parse_args()

    print_header(
        "Graph", "Edges", "Harary loop, ms", "graphB+ loop, ms", "Its trees", "Ratio", "Its process, s"
    )
    for file in arguments.files:
        graph = harary.read(
            file, device=arguments.device, duplicates="first", zeros="positive", reader="arrow"
        )
        ours = loop_seconds(graph, arguments.trees, arguments.repeats)
        beside = ["-"] * 4
        if arguments.graphbplus:
            trees = arguments.baseline_trees or arguments.trees
            with tempfile.TemporaryDirectory() as scratch:
                loop, whole = baseline(graph, trees, arguments.graphbplus, Path(scratch))
            ratio = loop / trees / (ours / arguments.trees)
            beside = [f"{1e3 * loop:,.0f}", str(trees), f"{ratio:,.0f}", f"{whole:.1f}"]
        print_row([file.name, f"{graph.edge_count:,}", f"{1e3 * ours:,.2f}", *beside])


if __name__ == "__main__":
    main()
