"""Runs `harary balance` as if the GPU had less memory, to show what fits.

CuPy and libcudf allocate from one resource with a limit, which leaves room for CUDA's own context.

python benchmarks/capacity.py 16 FILE
"""

import argparse
import tempfile
from pathlib import Path

import cupy as cp
import rmm
from rmm.allocators.cupy import rmm_cupy_allocator

import harary
from measure import print_header, print_row

CONTEXT_BYTES = 10**9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gigabytes", type=int)
    parser.add_argument("edges", type=Path)
    parser.add_argument("--trees", type=int, default=128)
    arguments = parser.parse_args()

    limit = arguments.gigabytes * 10**9 - CONTEXT_BYTES
    limited = rmm.mr.LimitingResourceAdaptor(rmm.mr.CudaMemoryResource(), limit)
    rmm.mr.set_current_device_resource(limited)
    cp.cuda.set_allocator(rmm_cupy_allocator)
    cp.cuda.runtime.memGetInfo = lambda: (limit - limited.get_allocated_bytes(), limit)

    print_header("GPU memory, GB", "Graph", "Edges")
    with tempfile.TemporaryDirectory() as folder:
        job = {"input": arguments.edges, "output": folder, "trees": arguments.trees, "device": "gpu"}
        edges = harary.run(job).results["input"].summary["graph"]["edges"]
    print_row([arguments.gigabytes, arguments.edges.name, f"{edges:,}"])


if __name__ == "__main__":
    main()
