"""Finds out whether a GPU works, and chooses the device for a job."""

import functools
import importlib.util
import os
import sys

from harary_kernels.runtime.device import CPU, GPU, Device

from .cuda_start import start_cuda
from .errors import UsageError
from .messages import note

INSTALL_HINT = "In Harary's folder, install the driver's extra: pip install '.[cuda13]' or '.[cuda12]'."

# The oldest compute capability that the kernels run on, by CUDA's major version.
OLDEST_GPU = {12: (7, 0), 13: (7, 5)}

# What a job pays to use a GPU: in a process that has yet to start CuPy and CUDA, and in one that has.
GPU_START_SECONDS = 1.2
GPU_READY_SECONDS = 0.1


@functools.cache
def has_cupy() -> bool:
    """Whether a GPU might work. Unlike `gpu_problem`, it does not start CUDA."""
    return importlib.util.find_spec("cupy") is not None


@functools.cache
def gpu_problem() -> str | None:
    """Why no GPU can be used here, or None if one can. It starts CUDA."""
    if not has_cupy():
        return f"CuPy is not installed. {INSTALL_HINT}"
    start_cuda()
    try:
        if GPU.xp.cuda.runtime.getDeviceCount() == 0:
            return "the NVIDIA driver shows no device. Check CUDA_VISIBLE_DEVICES."
        if too_old := _too_old():
            return too_old
        GPU.xp.zeros(1).get()
    except Exception as error:  # CuPy raises many types for a missing driver, library or device
        cause = next((line for line in str(error).splitlines() if line.strip("= ")), type(error).__name__)
        return f"CuPy cannot reach an NVIDIA driver and device ({cause.strip()})."
    return None


def _too_old() -> str | None:
    cuda = GPU.xp.cuda
    card, version = (
        divmod(int(cuda.Device().compute_capability), 10),
        cuda.runtime.runtimeGetVersion() // 1000,
    )
    least = OLDEST_GPU.get(version, max(OLDEST_GPU.values()))
    if card >= least:
        return None
    remedy = "Install the extra '.[cuda12]' in its place" if card >= OLDEST_GPU[12] else "Use --device cpu"
    has, needs = ("{}.{}".format(*each) for each in (card, least))
    return f"this GPU has compute capability {has}, and CUDA {version} needs {needs}. {remedy}."


def require_gpu() -> Device:
    """The GPU, or an error that says what is missing."""
    if problem := gpu_problem():
        raise UsageError(f"device gpu was asked for, but {problem}")
    return GPU


def choose_device(requested: str, cpu_seconds: float) -> Device:
    """The device for a job that would take about `cpu_seconds` on this host's cores."""
    if requested != "auto":
        return require_gpu() if requested == "gpu" else CPU
    if not worth_a_gpu(cpu_seconds):
        note("Device: cpu (the job is too small to gain from a GPU)")
        return CPU
    if problem := gpu_problem():
        note(f"Device: cpu ({problem.split('. ')[0].rstrip('.')})")
        return CPU
    note("Device: gpu")
    return GPU


def worker_device(requested: str) -> Device:
    """The device of the worker that calls this. Under dask-cuda, `auto` never falls back to the CPU."""
    if requested == "cpu":
        return CPU
    if problem := gpu_problem():
        if requested == "gpu" or ("dask_cuda" in sys.modules and os.environ.get("CUDA_VISIBLE_DEVICES")):
            raise UsageError(f"its GPU cannot be used: {problem}")
        return CPU
    return GPU


def worth_a_gpu(cpu_seconds: float) -> bool:
    """Whether such a job outweighs starting a GPU, if there is one."""
    return cpu_seconds >= (GPU_READY_SECONDS if "cupy" in sys.modules else GPU_START_SECONDS)


def import_problem(library: str) -> str | None:
    """Why one of RAPIDS's libraries cannot be used, or None if it can. It imports the library."""
    try:
        importlib.import_module(library)
    except Exception as error:  # a mismatch among its own libraries raises almost anything
        return f"{library} cannot be imported ({error})"
    return None
