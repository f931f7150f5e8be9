"""The multicut bound on the disagreements when time is short, beside that of RAMA's dual mode.

    python benchmarks/bounds.py --device gpu --rama time_rama gm_knott_3d_072.txt.gz --cells 512x512

A file is in RAMA's text format, or a picture as `.npy`. The bound is given no clusters to start from. Its
time includes the certificate, and like RAMA's leaves out compiling and copying the input to the device.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harary.algorithms.packing.multicut import MulticutBound
from harary.core.deadline import TimeLimit
from harary_kernels.runtime.device import Device
from measure import median_seconds, print_header, print_row, run_process
from segmentations import Problem, cells, pixel_graph, read_rama

PICTURE_THRESHOLD, REPEATS = 0.15, 3


def ours(problem: Problem, device: Device, limit: float) -> str:
    """The least bound of a few runs, and their median time."""
    source, target, cost = map(device.put, (*problem.ends.T, problem.cost))
    alone, found = device.xp.arange(problem.vertices, dtype=np.int32), []

    def prove() -> None:
        deadline = TimeLimit(limit)
        bound = MulticutBound(problem.vertices, source, target, cost, 0, deadline)
        while bound.tighten(alone) and not deadline.expired:
            pass
        found.append(bound.certificate().amounts.sum())

    with device.pooled():
        seconds = median_seconds(prove, REPEATS, device)
    return f"{min(found):,.1f} in {1000 * seconds:,.0f}"


def rama(problem: Problem, program: Path) -> str:
    """The quickest of a few runs."""
    columns = np.int64(len(problem.cost)), *problem.ends.T, problem.cost.astype(np.float32)
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(b"".join(each.tobytes() for each in columns))
        output = run_process([program, file.name, *"D" * (REPEATS + 1)]).output
    milliseconds, lower = min((float(b), float(a)) for a, b in re.findall(r"lower (\S+), (\S+) ms", output))
    return f"{lower:,.1f} in {milliseconds:,.0f}"


def problems(files: list[Path], shapes: list[str]) -> Iterator[tuple[str, Problem]]:
    for file in files:
        is_picture = file.suffix == ".npy"
        yield (
            file.name,
            pixel_graph(np.load(file) / 255, PICTURE_THRESHOLD) if is_picture else read_rama(file),
        )
    for shape in shapes:
        height, width = map(int, shape.split("x"))
        yield f"cells {shape}", cells(height, width, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--cells", nargs="+", default=[], metavar="HEIGHTxWIDTH")
    parser.add_argument("--limits", nargs="+", type=float, default=[0, 0.5], metavar="SECONDS")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--rama", type=Path, help="a program that runs RAMA on binary columns")
    arguments = parser.parse_args()
    print_header("Instance", "Edges", "RAMA D, ms", *(f"Limit {each:g} s, ms" for each in arguments.limits))
    for name, problem in problems(arguments.files, arguments.cells):
        rival = rama(problem, arguments.rama) if arguments.rama else ""
        found = (ours(problem, Device(arguments.device), limit) for limit in arguments.limits)
        print_row([name, f"{len(problem.cost):,}", rival, *found])


if __name__ == "__main__":
    main()
