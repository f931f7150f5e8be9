"""Times `harary.read` of a dense correlation matrix: as an array, a .npy file and a frame with names."""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import harary
from measure import median_seconds, print_header, print_row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8000, help="rows, and columns")
    parser.add_argument("--device", default="auto", choices=("auto", "cpu", "gpu"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    cells = np.corrcoef(np.random.default_rng(0).normal(size=(arguments.size, 50)))
    names = [f"v{each}" for each in range(arguments.size)]
    print_header("Input", "Seconds", "CPU seconds")
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "cells.npy"), cells)
        for label, source in {
            "array": cells,
            ".npy": file,
            "frame": pd.DataFrame(cells, names, names),
        }.items():
            read, start = partial(harary.read, source, device=arguments.device), time.process_time()
            seconds = median_seconds(read, arguments.repeats)
            print_row(
                [label, f"{seconds:.2f}", f"{(time.process_time() - start) / (arguments.repeats + 1):.2f}"]
            )


if __name__ == "__main__":
    main()
