"""`harary doctor`: what this installation can do."""

import importlib.metadata
import platform
import shutil
import subprocess
from collections.abc import Iterator

import numpy as np

from harary_kernels import __version__
from harary_kernels.graph.connectivity import label_components
from harary_kernels.runtime.device import CPU, GPU, Device, to_host
from harary_kernels.runtime.threads import thread_count

from ..core.devices import gpu_problem
from ..core.errors import RunError

# Each library, and the names under which it is distributed.
LIBRARIES = {
    "NumPy": ["numpy"],
    "Numba": ["numba"],
    "pyarrow": ["pyarrow"],
    "SciPy": ["scipy"],
    "CuPy": ["cupy-cuda13x", "cupy-cuda12x", "cupy"],
    "cuDF": ["cudf-cu13", "cudf-cu12", "cudf"],
    "cuGraph": ["cugraph-cu13", "cugraph-cu12", "cugraph"],
    "Dask": ["distributed"],
    "dask-cuda": ["dask-cuda"],
}


def examine() -> Iterator[str]:
    """The lines of the report. Raises `RunError` if a device that is present cannot run the kernel."""
    yield _line("Harary", __version__)
    yield _line("Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}")
    for name, distributions in LIBRARIES.items():
        yield _line(name, _version(distributions))
    yield _line("Driver", _driver())
    yield _line("CPU", f"{thread_count()} threads, {CPU.free_bytes() / 2**30:.1f} GiB free")
    yield _line("CPU kernel", _try_kernel(CPU))
    if problem := gpu_problem():
        yield _line("GPU", f"none: {problem}")
        return
    runtime = GPU.xp.cuda.runtime
    for index in range(runtime.getDeviceCount()):
        facts = runtime.getDeviceProperties(index)
        yield _line(f"GPU {index}", f"{facts['name'].decode()}, {facts['totalGlobalMem'] / 2**30:.1f} GiB")
    yield _line(
        "CUDA", f"{_cuda(runtime.runtimeGetVersion())}, driver up to {_cuda(runtime.driverGetVersion())}"
    )
    yield _line("GPU kernel", _try_kernel(GPU))


def _line(name: str, finding: str) -> str:
    return f"{name:<12}{finding}"


def _cuda(version: int) -> str:
    return f"{version // 1000}.{version % 1000 // 10}"


def _version(distributions: list[str]) -> str:
    for name in distributions:
        for found in importlib.metadata.distributions(name=name):
            return found.version
    return "not installed"


def _driver() -> str:
    if shutil.which("nvidia-smi") is None:
        return "no NVIDIA driver found (nvidia-smi is not on the path)"
    query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    try:
        reply = subprocess.run(query, capture_output=True, text=True, timeout=20, check=False)
    except subprocess.TimeoutExpired:
        return "nvidia-smi does not answer"
    first_line = (reply.stdout + reply.stderr).strip().partition("\n")[0]
    return f"nvidia-smi fails: {first_line}" if reply.returncode else f"NVIDIA {first_line}"


def _try_kernel(device: Device) -> str:
    source, target = (device.put(np.array(ends, np.int32)) for ends in ([3, 1, 4], [1, 0, 2]))
    try:
        labels = to_host(label_components(5, source, target)).tolist()
    except Exception as error:
        raise RunError(f"a kernel does not run on the {device.name.upper()}: {error}") from None
    if labels != [0, 0, 2, 0, 2]:
        raise RunError(f"a kernel gives a wrong answer on the {device.name.upper()}")
    return "ok"
