"""Times cleaning and the adjacency lists on a GPU, with Harary's kernels and with libcudf, which must agree.

The rows are made on the GPU. A few are loops or repeats, and `--repeats` makes a share of them repeat an
earlier pair. Each stage runs twice: the first run also loads its kernels. Peak memory includes the rows.

python benchmarks/cleaning.py 100_000_000
"""

import argparse
import importlib
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import cupy as cp
import numpy as np
import rmm
from rmm.allocators.cupy import rmm_cupy_allocator

from harary.core.graph import Rows
from harary.core.options.reading import ReadOptions
from harary.graphs.cleaning import clean, cleaner_of, first_of_pairs, weigh_rows
from harary_kernels.graph.cleaning import are_negative
from harary_kernels.graph.connectivity import count_degrees
from harary_kernels.graph.csr import build_csr
from harary_kernels.graph.frontier.gpu import Arcs
from harary_kernels.runtime.device import GPU, Array, to_host
from measure import print_header, print_row

SLICE = 2**24
ROWS_PER_VERTEX = 6
MOST_ROWS_FOR_CSR = 300_000_000  # without libcudf, its sort takes about 80 bytes a row


def make_rows(count: int, repeats: float) -> Rows:
    random, vertices = cp.random.default_rng(0), count // ROWS_PER_VERTEX + 1
    source, target, value = cp.empty(count, cp.int32), cp.empty(count, cp.int32), cp.empty(count)
    for start in range(0, count, SLICE):
        size = min(SLICE, count - start)
        again = int(size * repeats)
        for end in (source, target):
            drawn = (random.random(size) ** 2 * vertices).astype(cp.int64) * 7919 % vertices
            drawn[size - again :] = drawn[:again].copy()
            end[start : start + size] = drawn
        value[start : start + size] = cp.floor(random.random(size) * 21 - 10) / 10
    return weigh_rows(source, target, value, ReadOptions(zeros="drop"))


def digest(arrays: Iterable[Array]) -> list[int]:
    """For each array, a sum of its bits that depends on their positions."""
    sums = []
    for array in arrays:
        bits, total = array.view(f"u{array.itemsize}"), 0
        for start in range(0, len(bits), SLICE):
            part = bits[start : start + SLICE].astype(cp.uint64)
            total += int(
                ((part ^ part >> 32) * cp.arange(start + 1, start + len(part) + 1, dtype=cp.uint64)).sum()
            )
        sums.append(total)
    return sums


def timed(cleaner: str, stage: str, work: Callable[[], Any]) -> Any:
    outer, seconds, found = rmm.mr.get_current_device_resource(), [], None
    for _ in range(2):
        found = None
        GPU.synchronize()
        held = outer.allocation_counts.current_bytes
        outer.push_counters()
        start = time.perf_counter()
        found = work()
        GPU.synchronize()
        seconds.append(f"{time.perf_counter() - start:.3f}")
        peak = held + outer.pop_counters().peak_bytes
    print_row([cleaner, stage, *seconds, f"{peak / 1e9:.1f}"])
    return found


def run_stages(rows: Rows) -> Iterator[list[int]]:
    """Digests of what each stage gives."""
    vertices, stage = len(rows.source) // ROWS_PER_VERTEX + 1, partial(timed, cleaner_of(rows.source))
    rules = {rule: ReadOptions.parse({"duplicates": rule, "zeros": "drop"}) for rule in ("first", "mean")}
    yield digest([stage("first rows", partial(first_of_pairs, vertices, rows, rules["first"]))])
    for rule, options in rules.items():
        edges = None
        edges, counts = stage(f"cleaning, {rule}", partial(clean, vertices, rows, options))
        yield [*digest(edges), *counts.values()]
    assert edges is not None
    ends, negative = (edges.source, edges.target), are_negative(edges.sign)
    arcs = stage("arcs for balance", partial(Arcs, *ends, negative, to_host(count_degrees(vertices, *ends))))
    yield [*digest([arcs.whole.spans, arcs.core.spans]), int(arcs.whole.signed_heads.sum(dtype=np.int64))]
    del arcs
    if len(rows.source) <= MOST_ROWS_FOR_CSR:
        yield digest(stage("CSR", partial(build_csr, vertices, *ends))[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int)
    parser.add_argument("--repeats", type=float, default=0.0)
    arguments = parser.parse_args()

    rmm.mr.set_current_device_resource(rmm.mr.StatisticsResourceAdaptor(rmm.mr.CudaMemoryResource()))
    cp.cuda.set_allocator(rmm_cupy_allocator)
    rows = make_rows(arguments.rows, arguments.repeats)
    print_header("Cleaner", "Stage", "First run, s", "Second run, s", "Peak GPU memory, GB")
    with GPU.pooled():
        own = list(run_stages(rows))
        importlib.import_module("pylibcudf")  # once it is loaded, it is used
        if list(run_stages(rows)) != own:
            raise SystemExit("The cleaners disagree.")
    print("The cleaners agree.")


if __name__ == "__main__":
    main()
