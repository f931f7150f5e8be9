"""Times each analysis on many small partitions, beside their union: the same file without `--by`.

python benchmarks/partitions.py --partitions 1000 --device cpu
python benchmarks/partitions.py --partitions 100000 --device gpu --analyses balance --no-baseline
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from measure import ANALYSES, print_header, print_row, run_process

ROWS_PER_VERTEX = 4


def log_of(partitions: int, rows: int) -> pa.Table:
    """Ratings among the people of each partition, in no order, with skewed degrees and a fifth negative."""
    random, total, people = np.random.default_rng(0), partitions * rows, rows // ROWS_PER_VERTEX
    key = random.permutation(total).astype(np.int32) % partitions
    source, target = (
        key * people + (people * random.random(total, np.float32) ** 2).astype(np.int32) for _ in range(2)
    )
    sign = np.where(random.random(total, np.float32) < 0.2, np.int8(-1), np.int8(1))
    return pa.table({"source": source, "target": target, "sign": sign, "team": key})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--partitions", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--analyses", nargs="+", default=ANALYSES)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--workers", help="that share the partitions")
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    count = arguments.partitions

    stages = "Read", "Split", "Clean", "Analysis", "Write"
    print_header("Job", "Process, s", "CPU s", "Over the union's", *stages, "Peak host memory, GB")
    with tempfile.TemporaryDirectory() as scratch:
        few, log, out = (Path(scratch, name) for name in ("few.parquet", "log.parquet", "out"))
        parquet.write_table(log_of(min(20, count), arguments.rows), few)
        parquet.write_table(log_of(count, arguments.rows), log)
        for analysis in arguments.analyses:
            union = None
            whole = ["--components", "all"] * (analysis == "balance")
            split = ["--by", "team", *["--workers", arguments.workers] * bool(arguments.workers)]
            for scope in [whole, split][arguments.no_baseline :]:
                for file in (few, log):  # the first compiles
                    shutil.rmtree(out, ignore_errors=True)
                    flags = ["-o", out, "--device", arguments.device, *scope]
                    process = run_process([sys.executable, "-m", "harary", analysis, file, *flags], 3600)
                timings = json.loads((out / "summary.json").read_text())["timings"]
                seconds = [timings.get(step, 0) for step in ("read", "split", "graph", analysis, "write")]
                print_row(
                    [
                        f"{analysis}, {'union' if scope == whole else f'{count:,} partitions'}",
                        *(f"{each:.2f}" for each in (process.seconds, process.cpu_seconds)),
                        f"{process.cpu_seconds / union.cpu_seconds:.1f}" if union else "",
                        *(f"{each:.2f}" for each in seconds),
                        f"{process.peak_bytes / 1e9:.1f}",
                    ]
                )
                union = process


if __name__ == "__main__":
    main()
