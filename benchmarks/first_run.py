"""Times each analysis as a process with empty caches, and then again. The difference is the compilers' time.

python benchmarks/first_run.py tribes.csv --device cpu
python benchmarks/first_run.py bitcoinalpha.csv --analyses canonical
python benchmarks/first_run.py social-10m-times.csv --device gpu --flags='--time time --window 1mo'
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from harary.jobs.registry import ANALYSES as REGISTRY
from measure import ANALYSES, print_header, print_row, run_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--analyses", nargs="+", default=ANALYSES)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--flags", type=str.split, default=[], help="for every analysis")
    parser.add_argument("--time-limit", help="for those that search")
    arguments = parser.parse_args()

    print_header(
        "Analysis", "First run, s", "Warm, s", "Compiling, CPU s", "Numba's kernels", "Warm stages, s"
    )
    for analysis in arguments.analyses:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= {"NUMBA_CACHE_DIR": f"{scratch}/numba", "CUPY_CACHE_DIR": f"{scratch}/cupy"}
            command = [sys.executable, "-m", "harary", analysis, arguments.file, "--device", arguments.device]
            command += arguments.flags + ["--holdout", "0.2"] * (analysis == "predict")
            if arguments.time_limit and "time_limit" in REGISTRY[analysis].options.model_fields:
                command += ["--time-limit", arguments.time_limit]
            first, warm = (run_process([*command, "-o", Path(scratch, name)]) for name in ("first", "warm"))
            seconds = first.seconds, warm.seconds, first.cpu_seconds - warm.cpu_seconds
            timings = json.loads(Path(scratch, "warm", "summary.json").read_text())["timings"]
            stages = ", ".join(f"{name} {each:.1f}" for name, each in timings.items())
            kernels = len([*Path(scratch).rglob("*.nbc")])
            print_row([analysis, *(f"{each:.1f}" for each in seconds), kernels, stages])


if __name__ == "__main__":
    main()
