"""Times `balance` on a log from files to parts, with and without a cluster, and takes each process's memory.

python benchmarks/shuffle.py write log-40m --rows 40e6 --keys 400
python benchmarks/shuffle.py run log-40m --workers 0 1 8 --threads 2
"""

import argparse
import hashlib
import multiprocessing
import os
import resource
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

import harary
from harary.core.arrays import TEXT, bytes_of, filled, whole
from harary.core.options.running import ClusterOptions
from harary.execution.cluster import open_executor
from measure import print_header, print_row

ROWS_IN_FILE = 4_000_000


def write_log(folder: Path, rows: int, keys: int, rows_per_vertex: int, heavy: float) -> None:
    """Ratings among the people of each region, in no order. The first region has the share `heavy` more."""
    people, names = rows / rows_per_vertex, pa.array([f"r{key:04}" for key in range(keys)])

    def write(number: int) -> None:
        random, count = np.random.default_rng(number), min(ROWS_IN_FILE, rows - number * ROWS_IN_FILE)
        key = np.where(random.random(count) < heavy, 0, random.integers(0, keys, count))
        size = people * ((1 - heavy) / keys + heavy * (key == 0))
        source, target = (
            (key * people + size * random.random(count) ** 2).astype(np.int64) for _ in range(2)
        )
        table = {"source": source, "target": target, "sign": np.where(random.random(count) < 0.2, -1, 1)}
        options = csv.WriteOptions(quoting_style="none")
        csv.write_csv(pa.table(table | {"region": names.take(key)}), folder / f"{number:04}.csv", options)

    folder.mkdir(parents=True)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(write, range(-(-rows // ROWS_IN_FILE))))


def digest_of(saved: Any) -> str:
    """A hash of all tables' values, whatever their files and row groups."""

    def of_column(table: str, name: str) -> bytes:
        digest = hashlib.sha256()
        for batch in saved.batches(table, [name]):
            is_text = pa.types.is_string(batch[0].type) or batch[0].type == TEXT
            digest.update((bytes_of(whole(batch[0].cast(TEXT)))[0] if is_text else filled(batch[0])).data)
        return digest.digest()

    columns = [(table, name) for table in saved.table_names for name in saved.schema(table).names]
    with ThreadPoolExecutor(16) as pool:
        return hashlib.sha256(b"".join(pool.map(of_column, *zip(*columns, strict=True)))).hexdigest()[:8]


def run(arguments: argparse.Namespace, workers: int) -> list[object]:
    """One job, after a tiny one that loads the kernels. It is called in a new process."""
    warnings.simplefilter("ignore", harary.HararyWarning)
    job = {"trees": arguments.trees, "device": arguments.device, "parts": not arguments.no_parts}
    job |= {} if arguments.one_graph else {"by": "region"}
    with ExitStack() as stack:
        scratch, start, client = (
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            time.perf_counter(),
            None,
        )
        if arguments.memory_limit:
            from distributed import Client, LocalCluster

            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=min(arguments.threads, 2),
                memory_limit=arguments.memory_limit,
                dashboard_address=None,
            )
            client = stack.enter_context(Client(stack.enter_context(cluster)))
        elif workers:
            options = (
                ClusterOptions(scheduler=arguments.scheduler)
                if arguments.scheduler
                else ClusterOptions(workers=workers)
            )
            client = stack.enter_context(open_executor(options, arguments.device)).roster.client  # type: ignore[attr-defined]
        started = time.perf_counter()
        write_log(scratch / "tiny", 2000, 2, 4, 0)
        harary.run(job | {"input": scratch / "tiny", "output": scratch / "warm"}, client=client)
        seconds = -time.perf_counter()
        saved = harary.run(job | {"input": arguments.log, "output": scratch / "out"}, client=client).results[
            "input"
        ]
        seconds += time.perf_counter()
        usage = partial(resource.getrusage, resource.RUSAGE_SELF)
        peak = 1024 * max(
            each.ru_maxrss for each in [usage(), *(client.run(usage).values() if client else ())]
        )
        read, split, write = (saved.summary["timings"].get(name, 0) for name in ("read", "split", "write"))
        times = [started - start, seconds, read, split, seconds - read - split - write, write]
        digest = digest_of(saved) if arguments.digest else ""
    return [arguments.log.name, workers, *(f"{each:.1f}" for each in times), f"{peak / 1e9:.2f}", digest]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "run"])
    parser.add_argument("log", type=Path)
    parser.add_argument("--rows", type=float, default=4e6)
    parser.add_argument("--keys", type=int, default=40)
    parser.add_argument("--rows-per-vertex", type=int, default=8)
    parser.add_argument(
        "--heavy", type=float, default=0, help="the share of the rows that one key has in addition"
    )
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 2])
    parser.add_argument("--threads", type=int, default=1, help="of each worker")
    parser.add_argument("--memory-limit", help="of each worker, as in 1GB")
    parser.add_argument("--scheduler", help="use this cluster's workers")
    parser.add_argument("--trees", type=int, default=64)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    for flag in ("--one-graph", "--no-parts", "--digest"):
        parser.add_argument(flag, action="store_true")
    arguments = parser.parse_args()
    if arguments.action == "write":
        return write_log(
            arguments.log, int(arguments.rows), arguments.keys, arguments.rows_per_vertex, arguments.heavy
        )
    print_header(
        "Log",
        "Workers",
        "Start, s",
        "Job",
        "Read",
        "Shuffle",
        "Compute",
        "Write",
        "Largest process, GB",
        "Tables",
    )
    for workers in arguments.workers:
        if arguments.device == "cpu":
            os.environ["NUMBA_NUM_THREADS"] = str(
                arguments.threads * (1 if arguments.memory_limit else max(workers, 1))
            )
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print_row(pool.submit(run, arguments, workers).result())
    return None


if __name__ == "__main__":
    main()
