"""Times projections of generated two-mode inputs, from a table in memory to the graph.

With --rscript, the backbone of the same 0/1 matrix is also taken by R's `backbone`, and the two are compared.
Neither side's start or loading of the input is timed.

python benchmarks/projection.py --device cpu --rscript Rscript 500x2000x200000
python benchmarks/projection.py --device gpu 100000x10000x10000000
"""

import argparse
import subprocess
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

import harary
from harary_kernels.runtime.device import Device
from measure import median_seconds, print_header, print_row

METHODS: dict[str, dict[str, Any]] = {
    "backbone": {"backbone": "sdsm"},
    "signed-backbone": {"backbone": "sdsm"},
    "agreement": {"agreement_threshold": "mean", "min_common": 5},
}
R_PROGRAM = """
suppressMessages(library(backbone))
given <- commandArgs(TRUE)
cells <- matrix(readBin(given[1], "integer", file.size(given[1]) / 4), ncol = 2) + 1
B <- matrix(0, max(cells[, 1]), max(cells[, 2]))
B[cells] <- 1
cat(system.time(kept <- backbone_from_projection(B, model = "sdsm", signed = TRUE))[["elapsed"]])
writeBin(as.integer(kept), given[1], size = 1)
"""


def generate_votes(members: int, items: int, entries: int, seed: int = 0) -> pa.Table:
    """Two camps that each favour half of the items. Both modes have log-normal degrees."""
    random, cells = np.random.default_rng(seed), np.empty(0, np.int64)
    activity = [np.cumsum(random.lognormal(0, 0.5, count)) for count in (members, items)]
    while len(cells) < entries:
        member, item = (
            np.repeat(
                np.arange(len(each)), random.multinomial(2 * entries, np.diff(each, prepend=0) / each[-1])
            )
            for each in activity
        )
        random.shuffle(item)
        drawn = (member * items + item)[((member ^ item) & 1 == 0) | (random.random(len(item)) < 0.4)]
        cells = np.sort(np.concatenate([cells, drawn]))
        cells = cells[np.diff(cells, prepend=-1) > 0]
    member, item = np.divmod(random.permutation(cells)[:entries], items)
    agrees = ((member ^ item) & 1 == 0) ^ (random.random(entries) < 0.2)
    return pa.table({"source": member, "target": item, "sign": np.where(agrees, 1, -1)})


def backbone_of_r(rscript: str, rows: pa.Table) -> tuple[float, np.ndarray]:
    """R's seconds, and its matrix of signs."""
    ends = np.array([np.unique(rows[end], return_inverse=True)[1] for end in ("source", "target")], np.int32)
    with tempfile.TemporaryDirectory() as folder:
        ends.tofile(file := Path(folder) / "cells")
        seconds = subprocess.run([rscript, "-e", R_PROGRAM, file], check=True, capture_output=True).stdout
        return float(seconds), np.fromfile(file, np.int8).reshape(ends[0].max() + 1, -1)


def time_method(rows: pa.Table, method: str, arguments: argparse.Namespace) -> list[str]:
    graphs, rows = list[harary.SignedGraph](), rows.drop_columns(["sign"] * (method == "backbone"))

    def project() -> None:
        graphs.clear()
        graphs.append(harary.read(rows, device=arguments.device, project="source", **METHODS[method]))

    ours, (graph,) = median_seconds(project, arguments.repeats, Device(arguments.device)), graphs
    cells = [f"{graph.edge_count:,}", f"{graph.negative_edge_count:,}", f"{ours:.3f}"]
    if not (arguments.rscript and method == "backbone"):
        return [*cells, "", "", ""]
    theirs, signs = backbone_of_r(arguments.rscript, rows)
    differing = np.count_nonzero(graph.to_scipy().toarray() != signs) // 2
    return [*cells, f"{theirs:.1f}", f"{theirs / ours:,.0f}", f"{differing:,}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", metavar="MEMBERSxITEMSxENTRIES")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--rscript", help="R's Rscript, with the package backbone 3")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    warnings.simplefilter("ignore", harary.HararyWarning)
    print_header("Input", "Method", "Ties", "Negative", "Harary, s", "R, s", "Ratio", "Pairs that differ")
    for size in arguments.sizes:
        rows = generate_votes(*map(int, size.split("x")))
        for method in arguments.methods:
            print_row([size, method, *time_method(rows, method, arguments)])


if __name__ == "__main__":
    main()
