"""Times reading, from a file's name to its CSR, in a fresh process for each file and reader.

python benchmarks/reading.py social-1m.csv social-10m.csv
python benchmarks/reading.py ratings-22m.csv --device gpu --readers cudf arrow
python benchmarks/reading.py --small-files 1000
"""

import argparse
import importlib
import json
import statistics
import sys
import tempfile
import time
import warnings
from itertools import product
from pathlib import Path

import numpy as np

from measure import print_header, print_row, run_process

SMALL_ROWS = 200


def time_reads(path: Path, device_name: str, reader: str, repeats: int) -> dict[str, float]:
    """Read `path` again and again. Imports and loading kernels come first, on a graph of three rows."""
    from harary.core.options.reading import ReadOptions
    from harary.graphs.reading import read
    from harary_kernels.runtime.device import CPU, GPU

    device, options = GPU if device_name == "gpu" else CPU, ReadOptions.parse({"reader": reader})
    warnings.simplefilter("ignore")
    if reader == "cudf":
        importlib.import_module("cudf")

    def read_once(path: Path) -> tuple[float, int]:
        start = time.perf_counter()
        arcs = len(read(path, options, device).csr.heads)
        device.synchronize()
        return time.perf_counter() - start, arcs // 2

    with tempfile.TemporaryDirectory() as folder:
        (tiny := Path(folder, "tiny.csv")).write_text("1,2,1\n2,1,-1\n2,2,1\n")
        read_once(tiny)
    seconds, edges = zip(*(read_once(path) for _ in range(repeats)), strict=True)
    return {"edges": edges[0], "first": seconds[0], "median": statistics.median(seconds)}


def write_small_files(folder: Path, count: int) -> Path:
    """A folder of `count` edge lists of `SMALL_ROWS` random rows each."""
    folder.mkdir()
    random = np.random.default_rng(0)
    for part in range(count):
        rows = np.c_[random.integers(0, 10_000, (SMALL_ROWS, 2)), random.choice([-1, 1], SMALL_ROWS)]
        np.savetxt(folder / f"part-{part}.csv", rows, "%d", ",", header="source,target,sign", comments="")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--small-files", type=int, default=0, help="also read a folder of this many")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--readers", choices=["arrow", "cudf"], nargs="+", default=["arrow"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        print(json.dumps(time_reads(given.files[0], given.device, given.readers[0], given.repeats)))
        return
    print_header("File", "Edges", "Device", "Reader", "First read", "Median", "Peak host memory")
    with tempfile.TemporaryDirectory() as folder:
        if count := given.small_files:
            given.files.append(write_small_files(Path(folder, f"{count}-small-files"), count))
        for path, reader in product(given.files, given.readers):
            flags = ["--device", given.device, "--readers", reader, "--repeats", given.repeats, "--child"]
            child = run_process([sys.executable, __file__, path, *flags])
            found = json.loads(child.output.splitlines()[-1])
            times = [f"{found[key]:.2f} s" for key in ("first", "median")]
            memory = f"{child.peak_bytes / 1e9:.2f} GB"
            print_row([path.name, f"{found['edges']:,}", given.device, reader, *times, memory])


if __name__ == "__main__":
    main()
