"""The host's memory, within the limit of a container or of a Slurm job."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

# By controller, for cgroup v2 and v1: the file of the limit, and the statistics of what cannot be reclaimed.
_CONTROLLERS = {
    "": ("memory.max", ("anon", "shmem")),
    "memory": ("memory.limit_in_bytes", ("total_rss", "total_shmem")),
}


class HostMemory(NamedTuple):
    free: int  # what new arrays could take now
    within_reach: int  # what they could take if other programs gave way


def host_memory() -> HostMemory:
    import psutil

    host, own = psutil.virtual_memory(), psutil.Process().memory_info()
    held = own.rss - getattr(own, "shared", 0)
    limits = [*_group_limits(), *((limit, held) for limit in _slurm_limit())]
    free = min([host.available, *(limit - used for limit, used in limits)])
    return HostMemory(max(free, 0), max(min([host.total, *(limit for limit, _ in limits)]) - held, 0))


def _group_limits() -> Iterator[tuple[int, int]]:
    """The limit and the use of each control group that holds this process, directly or not."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in _CONTROLLERS:
            (limit_file, held), inner = _CONTROLLERS[controller], Path(group.lstrip("/"))
            for folder in (GROUPS / controller / each for each in [inner, *inner.parents]):
                with suppress(OSError, ValueError):  # a group that is out of sight, or whose limit is "max"
                    limit = int((folder / limit_file).read_text())
                    statistics = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield limit, sum(int(statistics.get(name, 0)) for name in held)


def _slurm_limit() -> Iterator[int]:
    """A site may enforce it without control groups. Zero means all of the node's memory."""
    with suppress(KeyError, ValueError):
        mebibytes = int(os.environ.get("SLURM_MEM_PER_NODE", 0)) or (
            int(os.environ["SLURM_MEM_PER_CPU"]) * int(os.environ["SLURM_CPUS_ON_NODE"])
        )
        if mebibytes:
            yield mebibytes << 20
