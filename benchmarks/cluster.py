"""What one Dask worker adds to a run, what a checkpoint costs, and from those an estimate for more workers.

python benchmarks/cluster.py soc-sign-epinions.txt.gz --trees 1000000 --device gpu
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import harary
from harary.analyses.balance.compute import balanced_scope, build_problem
from harary.analyses.balance.spec import BalanceOptions
from harary.core.analysis import Context
from harary.core.options.running import ClusterOptions, RunOptions
from harary.execution.checkpoint import Checkpoint, Progress
from harary.execution.cluster import open_cluster
from harary.execution.runner import open_runner
from harary.execution.tally import Tally
from harary.execution.work import Problem
from harary_kernels.runtime.device import CPU
from measure import median_seconds, print_header, print_row


class Costs(NamedTuple):
    """In seconds."""

    prepare: float  # check the worker, send the graph and build its CSR
    draw: float  # from the first tree until the whole tally is back
    round_trip: float  # one more range of 64 trees, and the total that it ends with
    busy: float  # this process's CPU time in `draw`. With a cluster, that of the client and the scheduler


def costs_of(problem: Problem, context: Context, trees: int) -> tuple[Costs, Tally]:
    start = time.perf_counter()
    with open_runner(problem, context) as runner:
        prepared, busy = time.perf_counter(), -time.process_time()
        runner.draw(trees)
        problem.device.synchronize()
        drawn, busy = time.perf_counter(), busy + time.process_time()
        tally = runner.draw(trees + 64)
        return Costs(prepared - start, drawn - prepared, time.perf_counter() - drawn, busy), tally


def median_costs(problem: Problem, context: Context, trees: int, repeats: int) -> tuple[Costs, Tally]:
    costs_of(problem, context, min(trees, 2048))  # loads the kernels
    runs, tallies = zip(*(costs_of(problem, context, trees) for _ in range(repeats)), strict=True)
    return Costs(*map(statistics.median, zip(*runs, strict=True))), tallies[-1]


def same(one: Tally, other: Tally) -> bool:
    pairs = ((one.to(CPU).counts, other.to(CPU).counts), (one.sample_columns(), other.sample_columns()))
    return all(a.keys() == b.keys() and all((a[name] == b[name]).all() for name in a) for a, b in pairs)


def estimate(costs: Costs, workers: int, scale: int) -> float:
    """Seconds for `scale` times the trees, if drawing is shared evenly and no other cost overlaps it."""
    return scale * (costs.draw / workers + costs.busy) + workers * (costs.prepare + costs.round_trip)


def print_costs(alone: Costs, spread: Costs) -> None:
    print_header("Step", "No cluster", "One worker", "Ratio")
    steps = {
        "Prepare": (alone.prepare, spread.prepare),
        "Draw": (alone.draw, spread.draw),
        "Prepare and draw": (alone.prepare + alone.draw, spread.prepare + spread.draw),
        "One more range and total": (alone.round_trip, spread.round_trip),
        "Client's CPU time in drawing": (alone.busy, spread.busy),
    }
    for name, (here, there) in steps.items():
        print_row([name, f"{here:.3f} s", f"{there:.3f} s", f"{there / here:.3f}"])


def print_estimates(alone: Costs, spread: Costs, trees: int) -> None:
    print_header("Workers (estimate)", f"{trees:,} trees", f"{100 * trees:,} trees")
    for workers in (2, 4, 8):
        times = {scale: estimate(spread, workers, scale) for scale in (1, 100)}
        print_row([workers, *(f"{s:.2f} s ({scale * alone.draw / s:.1f}x)" for scale, s in times.items())])


def print_checkpoint(tally: Tally) -> None:
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Checkpoint(Path(folder), {}, every=60, overwrite=False)
        save = median_seconds(lambda: checkpoint.save(Progress(tally, tally.samples)), 1)
        load, megabytes = median_seconds(checkpoint.load, 1), checkpoint.path.stat().st_size / 1e6
    print(f"Checkpoint: {megabytes:,.1f} MB, saved in {save:.3f} s, loaded in {load:.3f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path)
    parser.add_argument("--trees", type=int, default=1_000_000)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    trees, device, repeats = arguments.trees, arguments.device, arguments.repeats

    options = BalanceOptions(trees=trees)
    problem, _ = build_problem(
        balanced_scope(harary.read(arguments.edges, device=device, duplicates="first"), options), options
    )
    alone, tally = median_costs(problem, Context(), trees, repeats)
    start = time.perf_counter()
    with open_cluster(ClusterOptions(workers=1), device) as client:
        print(f"Cluster start-up: {time.perf_counter() - start:.1f} s", flush=True)
        context = Context(RunOptions(device=device), client)
        spread, spread_tally = median_costs(problem.to(CPU), context, trees, repeats)
        print_costs(alone, spread)
    if not same(tally, spread_tally):
        raise SystemExit("the cluster's tally differs")
    print_estimates(alone, spread, trees)
    print_checkpoint(tally)


if __name__ == "__main__":
    main()
