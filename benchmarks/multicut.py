"""Quality and time of `harary.multicut`, beside greedy contraction with Kernighan-Lin, and beside RAMA.

    pip install bioimage-cpp
    python benchmarks/multicut.py regions-100 regions-1024 --seeds 100
    python benchmarks/multicut.py FILE... cells-512x512 --device gpu --no-peer --rama PROGRAM

An instance is a family of `segmentations.py`, `cells-HEIGHTxWIDTH`, a file in RAMA's text format, or an RGB
picture as `.npy`. Times are medians, and leave out compiling and the copy of the input to the device.

PROGRAM FILE MODE... must run RAMA in each mode, and print a line `disagreements D, lower L, T ms` for it.
FILE has an int64 m, then m int32 sources, m int32 targets and m float32 costs.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import harary
from harary_kernels.runtime.device import Device, to_host
from measure import print_header, print_row
from segmentations import FAMILIES, Problem, cells, pixel_graph, read_rama

PICTURE_THRESHOLD = 0.15


class Outcome(NamedTuple):
    disagreement: float
    seconds: float
    lower: float | None = None  # on the disagreement


def instances(name: str, seeds: range) -> list[Problem]:
    if name in FAMILIES:
        return list(map(FAMILIES[name], seeds))
    if size := re.fullmatch(r"cells-(\d+)x(\d+)", name):
        return [cells(int(size[1]), int(size[2]), seed) for seed in seeds]
    if name.endswith(".npy"):
        return [pixel_graph(np.load(name) / 255, PICTURE_THRESHOLD)]
    return [read_rama(Path(name))]


def timed(work: Callable[[], Any], repeats: int) -> tuple[Any, float]:
    times = []
    for _ in range(repeats):
        start, result = time.perf_counter(), work()
        times.append(time.perf_counter() - start)
    return result, statistics.median(times)


def ours(problem: Problem, device: Device, repeats: int, **options: Any) -> Outcome:
    ends, cost = device.put(problem.ends), device.put(problem.cost)
    solve = partial(harary.multicut, ends, cost, n=problem.vertices, device=device.name, **options)
    found, seconds = timed(solve, repeats)
    lower = None if found.lower is None else found.lower - problem.least_energy
    return Outcome(problem.disagreement(to_host(found.labels)), seconds, lower)


def peer(problem: Problem, repeats: int) -> Outcome:
    from bioimage_cpp.graph import UndirectedGraph
    from bioimage_cpp.graph import multicut as library

    def solve() -> np.ndarray:
        graph = UndirectedGraph.from_edges(problem.vertices, ends)
        chain = [library.GreedyAdditiveMulticut(), library.KernighanLinMulticut()]
        return library.ChainedMulticutSolvers(chain).optimize(library.MulticutObjective(graph, problem.cost))

    ends = problem.ends.astype(np.uint64)
    labels, seconds = timed(solve, repeats)
    return Outcome(problem.disagreement(labels), seconds)


def rama(problem: Problem, program: Path, repeats: int) -> Outcome:
    """Its PD mode. A first run pays for the start, and is not counted."""
    with tempfile.NamedTemporaryFile() as file:
        for part in (np.int64(len(problem.cost)), problem.ends.T.astype(np.int32), np.float32(problem.cost)):
            file.write(part.tobytes())
        file.flush()
        printed = subprocess.check_output([program, file.name, *["PD"] * (repeats + 1)], text=True)
    runs = np.array(re.findall(r"disagreements (\S+), lower \S+, (\S+) ms", printed)[1:], float)
    return Outcome(float(np.median(runs[:, 0])), float(np.median(runs[:, 1])) / 1000)


def compare(name: str, problems: list[Problem], solvers: dict[str, Callable[[Problem], Outcome]]) -> None:
    """A row for each solver, with totals over the problems. `Worse on` is against the first solver."""
    least, first = sum(each.least_energy for each in problems), None
    for solver, solve in solvers.items():
        found, seconds, lower = zip(*map(solve, problems), strict=True)
        first = first or found
        worse = sum(each > other * (1 + 1e-9) for each, other in zip(found, first, strict=True))
        bound = "" if None in lower else f"{sum(lower) + least:,.2f}"
        figures = f"{sum(found):,.2f}", f"{sum(found) + least:,.2f}", bound, f"{worse} of {len(found)}"
        print_row((Path(name).name, solver, *figures, f"{1000 * statistics.mean(seconds):,.2f}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("instances", nargs="+")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--effort", nargs="+", default=["fast", "default"])
    parser.add_argument("--seeds", type=int, default=1, help="instances of each family")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--time-limit", type=float, default=60)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--rama", type=Path, metavar="PROGRAM")
    given = parser.parse_args()
    device, solvers = Device(given.device), dict[str, Callable[[Problem], Outcome]]()
    if given.rama:
        solvers["RAMA PD"] = partial(rama, program=given.rama, repeats=given.repeats)
    if not given.no_peer:
        solvers["bioimage-cpp"] = partial(peer, repeats=given.repeats)
    for effort in given.effort:
        ours(cells(256, 256, 0), device, 1, effort=effort, time_limit=1)
        solvers[effort] = partial(
            ours, device=device, repeats=given.repeats, effort=effort, time_limit=given.time_limit
        )
    print_header("Instance", "Solver", "Disagreement", "Energy", "Lower bound", "Worse on", "Milliseconds")
    for name in given.instances:
        compare(name, instances(name, range(given.first_seed, given.first_seed + given.seeds)), solvers)


if __name__ == "__main__":
    main()
