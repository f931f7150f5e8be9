"""Refuses work that cannot fit in memory, and says what to try."""

from collections.abc import Iterator
from contextlib import contextmanager

from harary_kernels.runtime.device import GPU, Device
from harary_kernels.runtime.host_memory import host_memory

from .errors import RunError

_MEMORY = {"gpu": "GPU memory", "cpu": "memory"}
_REMEDY = {
    "gpu": "Use a GPU with more free memory, or --device cpu.",
    "cpu": "Use a host with more memory, raise the container's or Slurm job's limit, or run fewer workers.",
}
_ALWAYS_FITS = 2**26


def room_on(device: Device) -> int:
    """The most bytes that new arrays could ever take. A host may yet page out other programs."""
    return device.free_bytes() if device == GPU else host_memory().within_reach


def require_memory(device: Device, least_bytes: int, work: str) -> None:
    """`work` is a phrase such as "reading edges.csv"."""
    if least_bytes > _ALWAYS_FITS and least_bytes > (room := room_on(device)):
        raise RunError(
            f"{work} needs at least {_size(least_bytes)} of {_MEMORY[device.name]}, and {_size(room)} are "
            f"free. {_REMEDY[device.name]}"
        )


def lack_of_memory(device: Device, work: str, likely_bytes: int = 0) -> RunError:
    need = f": this graph needs about {_size(likely_bytes)} for that" if likely_bytes else ""
    return RunError(f"out of {_MEMORY[device.name]} while {work}{need}. {_REMEDY[device.name]}")


@contextmanager
def explaining_memory(device: Device, work: str, likely_bytes: int = 0) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not out_of_memory(error):
            raise
        raise lack_of_memory(device, work, likely_bytes) from None


def out_of_memory(error: Exception) -> bool:
    """Allocators raise a `MemoryError`, but CUDA reports its own failed allocations only in a status."""
    statuses = ("cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY")
    return isinstance(error, MemoryError) or any(status in str(error) for status in statuses)


def _size(count: int) -> str:
    return f"{count / 2**30:,.1f} GiB" if count >= 2**30 else f"{count / 2**20:,.1f} MiB"
