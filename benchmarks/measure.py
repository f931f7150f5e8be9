"""What the benchmarks share: timing a call or a process, and printing a table."""

import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from harary_kernels.runtime.device import CPU, Device

ANALYSES = (  # those of one graph, apart from `predict`
    *("balance", "frustration", "match", "cluster", "triangles"),
    *("centrality", "poles", "balanced-subgraph", "canonical"),
)


class Process(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def median_seconds(work: Callable[[], object], repeats: int, device: Device = CPU) -> float:
    """The median time of `work`, after one untimed call that compiles its kernels."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        device.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def run_process(command: Sequence[object], timeout: float = 600) -> Process:
    """The times, peak resident memory and output of a command, which must succeed."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log)
        watchdog = threading.Timer(timeout, process.kill)
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise RuntimeError(f"{process.args!r} exited with {process.returncode}:\n{output}")
    return Process(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


def print_row(cells: Iterable[object]) -> None:
    """One row of a Markdown table, at once, so that a run that is cut short keeps its rows."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print_row(names)
    print_row("---" for _ in names)
