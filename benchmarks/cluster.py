"""What a cluster costs: the whole job with one worker beside none, and the memory of its client.

python benchmarks/cluster.py FILE --device gpu
"""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path

import harary
from harary.core.options.running import ClusterOptions
from harary.execution.cluster import open_executor
from measure import print_header, print_row, run_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path)
    parser.add_argument("--trees", type=int, default=1024)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    arguments = parser.parse_args()
    job = {"input": arguments.edges, "trees": arguments.trees, "device": arguments.device}

    with tempfile.TemporaryDirectory() as scratch:
        flags = ["-o", Path(scratch, "alone"), "--trees", arguments.trees, "--device", arguments.device]
        alone = run_process([sys.executable, "-m", "harary", "balance", arguments.edges, *flags])
        start = time.perf_counter()
        with open_executor(ClusterOptions(workers=1), arguments.device) as executor:
            client = executor  # a call takes it in place of a Dask client
            started = time.perf_counter()
            led = harary.run(job | {"output": Path(scratch, "led")}, client=client).results["input"]
            seconds = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        other = harary.load(Path(scratch, "alone"))
        same = all(led.table(name).equals(other.table(name)) for name in led.table_names)
    print_header(
        "No cluster, s", "Cluster's start", "One worker", "Ratio", "Client's peak, MB", "Same tables"
    )
    times = [f"{each:.2f}" for each in (alone.seconds, started - start, seconds, seconds / alone.seconds)]
    print_row([*times, f"{peak / 1e6:.0f}", same])


if __name__ == "__main__":
    main()
