"""`warm`: fills the caches of compiled kernels, by running rehearsals in a process for each core."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import GPU
from harary_kernels.runtime.threads import thread_count

from ..core.devices import gpu_problem, require_gpu
from ..core.errors import RunError
from ..core.messages import note
from ..core.options.base import reject_unknown
from . import rehearsals
from .registry import ANALYSES

MOST_PROCESSES = (
    8  # each takes about 0.5 GiB, also of a GPU's memory, and more would compile the same kernels
)


def warm_caches(analyses: Iterable[str], device: str) -> list[str]:
    """Compile the kernels of `analyses`, or of all, and return the devices that they are for."""
    names = list(dict.fromkeys(name.replace("_", "-") for name in analyses))
    reject_unknown(names, ANALYSES, kind="analysis")
    if device == "gpu":
        require_gpu()
    devices = [device] if device != "auto" else ["cpu"] if gpu_problem() else ["cpu", "gpu"]
    tasks = rehearsals.tasks_for(names, devices)
    count = min(thread_count(), MOST_PROCESSES, len(tasks))
    note(f"Compiling the kernels that the caches lack, in {count} process{'es' * (count > 1)}.")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="harary-")))
        rehearsals.write_inputs(folder)
        command, processes = [sys.executable, "-P", "-m", rehearsals.__name__, str(folder), *tasks], []
        for number in range(count):
            log = stack.enter_context((folder / f"{number}.log").open("w+"))
            processes.append((process := stack.enter_context(subprocess.Popen(command, stderr=log)), log))
            stack.callback(process.kill)
        if "gpu" in devices:  # among them the kernels that only large or deep graphs reach
            announce_first_use(GPU, "everything")
        for process, log in processes:
            if process.wait():
                log.seek(0)
                cause = log.read().strip().rpartition("\n")[2] or f"a process ended with {process.returncode}"
                raise RunError(f"the kernels could not be compiled: {cause}")
    return devices
