"""Simulates many GPUs on a real Dask cluster: each worker waits for a batch's measured time, not drawing it.

All else is real: the lead, the tasks, the graph that is sent, and the counts and rows that come back.

python benchmarks/scaling.py --workers 8 32        The defaults are the sizes and the time of Epinions.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harary.core.analysis import Context
from harary.core.options.running import ClusterOptions
from harary.execution.cluster import open_executor
from harary.execution.executor import Executor
from harary.execution.sampling import open_sampling
from harary.execution.tally import Tally
from harary_kernels.runtime.device import CPU, Device
from measure import print_header, print_row

BATCH = 1024
BATCHES_AT_ONCE = 80  # in one wait, since a GPU would add up their counts without the host


@dataclass(frozen=True)
class Waiting:
    """A `Problem`, and its `Engine`."""

    ends: np.ndarray  # as large as a real problem's edges
    vertices: int
    batch_seconds: float
    task, unit, count_type, device, least_bytes = "Waiting", "trees", np.int32, CPU, 0
    batch = BATCH * BATCHES_AT_ONCE

    def to(self, device: Device) -> "Waiting":
        return self

    def start(self) -> "Waiting":
        return self

    def run(self, samples: range) -> Tally:
        end, edges = time.perf_counter() + self.batch_seconds * len(samples) / BATCH, len(self.ends)
        lengths = {"majority": self.vertices, "in_tree": edges, "negative": edges}
        counts = {name: np.broadcast_to(np.uint32(len(samples)), length) for name, length in lengths.items()}
        names = ("root", "depth", "frustration", "majority_size")
        tally = Tally(counts, {samples: dict.fromkeys(names, np.full(len(samples), self.vertices, np.int32))})
        time.sleep(max(end - time.perf_counter(), 0))
        return tally


def draw(sizes: argparse.Namespace, trees: int, executor: Executor) -> Iterator[float]:
    """The seconds from before the graph is sent until the lead has every total."""
    ends = np.random.default_rng(0).integers(0, 256, (sizes.edges, 9), np.uint8)
    problem, start = Waiting(ends, sizes.vertices, sizes.batch_ms / 1e3), time.perf_counter()
    with open_sampling(problem, Context(executor)) as sampling:
        tally = sampling.draw(trees)
        seconds = time.perf_counter() - start
    if tally.samples != trees or (tally.counts["in_tree"] != trees).any():
        raise SystemExit("a tree was not counted exactly once")
    yield seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=[8, 32])
    parser.add_argument("--trees", type=int, default=100_000_000)
    parser.add_argument("--batch-ms", type=float, default=3.0, help="a GPU's time for 1,024 trees")
    parser.add_argument("--vertices", type=int, default=119_130)
    parser.add_argument("--edges", type=int, default=704_572)
    arguments = parser.parse_args()
    alone = arguments.trees / BATCH * arguments.batch_ms / 1e3

    print_header("Workers", "Ideal, s", "Simulated, s", "Efficiency")
    for workers in arguments.workers:
        with open_executor(ClusterOptions(workers=workers), "cpu") as executor:
            executor.lead(draw, arguments, 10**5 * max(arguments.workers), saves=False)  # imports
            (seconds,) = executor.lead(draw, arguments, arguments.trees, saves=False)
        print_row([workers, f"{alone / workers:.1f}", f"{seconds:.1f}", f"{alone / workers / seconds:.0%}"])


if __name__ == "__main__":
    main()
