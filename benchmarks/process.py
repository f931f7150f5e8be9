"""Times the whole `harary balance` process, from file to Parquet, and the start of the command line.

python benchmarks/process.py --devices cpu gpu auto -- FILE...
python benchmarks/process.py --devices gpu --parts -- social-1b.parquet
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from measure import Process, print_header, print_row, run_process

HARARY = [sys.executable, "-m", "harary"]


def balance(file: Path, device: str, *flags: object) -> tuple[Process, dict]:
    with tempfile.TemporaryDirectory() as folder:
        process = run_process([*HARARY, "balance", file, "-o", folder, "--device", device, *flags])
        return process, json.loads(Path(folder, "summary.json").read_text())


def compile_seconds(file: Path, device: str) -> float:
    """How much longer the first run with empty kernel caches takes than the second."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as cache:
        os.environ |= dict.fromkeys(["NUMBA_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH"], cache)
        first, second = (balance(file, device)[0].seconds for _ in range(2))
    os.environ.clear()
    os.environ |= before
    return first - second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--devices", nargs="+", choices=["cpu", "gpu", "auto"], default=["auto"])
    parser.add_argument("--trees", type=int, default=1024)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--parts", action="store_true", help="write each table as several files")
    parser.add_argument(
        "--start", action="store_true", help="also time --help, and compiling on the first file"
    )
    arguments = parser.parse_args()

    if arguments.start:
        helps = [run_process([*HARARY, "--help"]).seconds for _ in range(9)]
        print(f"harary --help: {statistics.median(helps):.2f} s")
        for device in arguments.devices:
            print(
                f"Compiling for the first run, {device}: {compile_seconds(arguments.files[0], device):.1f} s"
            )
    print_header("Graph", "Asked", "Device", "Process, s", "Read", "Balance", "Write", "Peak host memory, GB")
    for file in arguments.files:
        for device in arguments.devices:
            flags = ["--trees", arguments.trees, *["--parts"] * arguments.parts]
            runs = [balance(file, device, *flags) for _ in range(arguments.repeats)]
            process, summary = sorted(runs, key=lambda run: run[0].seconds)[(len(runs) - 1) // 2]
            seconds = [process.seconds, *(summary["timings"][step] for step in ("read", "balance", "write"))]
            times = [f"{each:.2f}" for each in seconds]
            print_row([file.name, device, summary["device"], *times, f"{process.peak_bytes / 1e9:.1f}"])


if __name__ == "__main__":
    main()
