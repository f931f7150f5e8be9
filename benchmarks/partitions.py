"""Times `harary balance --by` on many small partitions, beside one graph of their total size.

python benchmarks/partitions.py --partitions 2000 --device cpu
python benchmarks/partitions.py --partitions 100000 --device gpu --no-baseline
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from measure import print_header, print_row, run_process

ROWS_PER_VERTEX = 4


def write_log(path: Path, partitions: int, rows: int) -> None:
    """Ratings among the people of each partition, in no order, with skewed degrees and a fifth negative."""
    random, total, people = np.random.default_rng(0), partitions * rows, rows // ROWS_PER_VERTEX
    key = random.permutation(total).astype(np.int32) % partitions
    source, target = (
        key * people + (people * random.random(total, np.float32) ** 2).astype(np.int32) for _ in range(2)
    )
    sign = np.where(random.random(total, np.float32) < 0.2, np.int8(-1), np.int8(1))
    parquet.write_table(pa.table({"source": source, "target": target, "sign": sign, "team": key}), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--partitions", type=int, default=2000)
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    count, rows = arguments.partitions, arguments.rows

    print_header("Job", "Process, s", "Read", "Split", "Clean", "Balance", "Write", "Peak host memory, GB")
    with tempfile.TemporaryDirectory() as scratch:

        def run(name: str | None, partitions: int, rows: int) -> None:
            write_log(log := Path(scratch, "log.parquet"), partitions, rows)
            flags = ["-o", out := Path(scratch, f"out-{name}-{partitions}"), "--device", arguments.device]
            process = run_process(
                [sys.executable, "-m", "harary", "balance", log, *flags, *["--by", "team"] * (partitions > 1)]
            )
            timings = json.loads((out / "summary.json").read_text())["timings"]
            steps = [
                f"{timings[step]:.2f}" if step in timings else ""
                for step in ("read", "split", "graph", "balance", "write")
            ]
            if name:
                print_row([name, f"{process.seconds:.2f}", *steps, f"{process.peak_bytes / 1e9:.1f}"])

        run(None, 100, rows)  # compiles
        run(f"{count:,} partitions of {rows:,} rows", count, rows)
        if not arguments.no_baseline:
            run(None, 1, 100 * rows)
            run(f"One graph of {count * rows:,} rows", 1, count * rows)


if __name__ == "__main__":
    main()
