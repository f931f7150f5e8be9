"""Starts a Dask cluster on this host: a worker for each GPU, or workers that share the cores."""

import importlib.util
import logging
import multiprocessing.resource_tracker
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import dask.config
from distributed import Client, LocalCluster, Security

from harary_kernels.runtime.device import CPU, GPU
from harary_kernels.runtime.threads import thread_count

from ..core.devices import INSTALL_HINT, gpu_problem, has_cupy
from ..core.errors import RunError, UsageError
from ..core.messages import note
from ..core.options.running import ClusterOptions
from .connection import quiet_dask, security_of
from .inspection import START_SECONDS
from .signals import STOP_SIGNALS, HeldSignals

LOOPBACK = "127.0.0.1"

# By default a worker that takes over 15 s to restart is given up for good.
RESTARTING = {"distributed.deploy.lost-worker-timeout": START_SECONDS}

# By default each worker of a shuffle holds up to 1 GiB that waits to be sent.
SHUFFLING = {"distributed.p2p.comm.buffer": "64 MiB", "distributed.p2p.storage.buffer": "64 MiB"}

# A nanny has glibc hand every array back to the system at once, so that the next one faults in all its pages.
REUSING = {
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 64 << 20,
}

# Dask's settings when nobody watches. Its sampling takes the GIL from the thread that launches kernels, and
# it opens an HTTP port on each node even without a dashboard, behind which this leaves no page.
UNWATCHED: dict[str, Any] = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "60s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@contextmanager
def start_cluster(options: ClusterOptions, device: str) -> Iterator[Client]:
    workers = options.workers or 1
    gpus = 0 if device == "cpu" else visible_gpus()
    on_gpus = gpus > 0 or device == "gpu"
    kind, own_settings = _gpu_cluster(workers, gpus) if on_gpus else _cpu_cluster(workers)
    settings = own_settings | _common_settings(options)
    note(f"Starting {workers} Dask worker{'s' * (workers > 1)} on the {(GPU if on_gpus else CPU).name}")
    with ExitStack() as stack:
        stack.enter_context(quiet_dask())
        stack.enter_context(
            dask.config.set(RESTARTING | SHUFFLING | REUSING | ({} if options.dashboard else UNWATCHED))
        )
        stack.enter_context(_private_scratch())
        with HeldSignals(), _deaf_children():
            try:
                cluster = stack.enter_context(kind(n_workers=workers, **settings))
                client = stack.enter_context(Client(cluster, set_as_default=False, direct_to_workers=True))
            except (OSError, RuntimeError) as error:
                raise RunError(
                    f"the workers did not start: {error} "
                    'A script that starts workers must do so under `if __name__ == "__main__":`.'
                ) from error
        if options.dashboard:
            note(f"Dashboard: {cluster.dashboard_link}")
        yield client


def _common_settings(options: ClusterOptions) -> dict[str, Any]:
    if options.dashboard and importlib.util.find_spec("bokeh") is None:
        raise UsageError("the dashboard needs Bokeh, which is not installed: pip install bokeh")
    return {
        "host": LOOPBACK,
        "dashboard_address": f"{LOOPBACK}:{8787 if options.dashboard else 0}",
        "scheduler_kwargs": {"dashboard": options.dashboard},
        "security": _security(options),
        "memory_limit": 0,  # batches fit themselves to the free memory, and nothing can be spilled
        "silence_logs": logging.CRITICAL,
    }


def _security(options: ClusterOptions) -> Security:
    """The user's TLS settings or else throwaway keys, since every user of the host can reach loopback."""
    if (given := security_of(options)).require_encryption:
        return given
    if importlib.util.find_spec("cryptography") is None:
        raise UsageError(
            "workers need cryptography for their keys, which is not installed: pip install cryptography"
        )
    return Security.temporary()


@contextmanager
def _private_scratch() -> Iterator[None]:
    """Give Dask a scratch folder that only this user can enter.

    Dask imports modules from its scratch folder, and by default takes one that any user may have made. The
    folder holds the job's rows, so a shell waits to remove it in case this process is killed.
    """
    parent = dask.config.get("temporary-directory", None)
    if parent:
        Path(parent).mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="harary-", dir=parent, ignore_cleanup_errors=True) as folder,
        dask.config.set({"temporary-directory": folder}),
        subprocess.Popen(
            ["sh", "-c", 'read -r _; sleep 1; rm -rf -- "$0"', folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
        ) as janitor,
    ):
        try:
            yield
        finally:
            janitor.kill()


def _cpu_cluster(workers: int) -> tuple[type, dict[str, Any]]:
    """Much of reading and shuffling runs on one thread, so a worker with several cores takes two tasks."""
    cores = max(thread_count() // workers, 1)
    return LocalCluster, {"env": {"NUMBA_NUM_THREADS": str(cores)}, "threads_per_worker": min(cores, 2)}


def visible_gpus() -> int:
    """NVML counts them without a CUDA context, which would block a worker's GPU in exclusive mode."""
    if not has_cupy():
        return 0
    if importlib.util.find_spec("pynvml") is None:  # it comes with dask-cuda
        return 0 if gpu_problem() else int(GPU.xp.cuda.runtime.getDeviceCount())
    import pynvml

    try:
        pynvml.nvmlInit()
        count = int(pynvml.nvmlDeviceGetCount())
    except pynvml.NVMLError:
        return 0
    if (listed := os.environ.get("CUDA_VISIBLE_DEVICES")) is None or not count:
        return count
    return len(list(takewhile(lambda each: each and each[0] != "-", map(str.strip, listed.split(",")))))


def _gpu_cluster(workers: int, gpus: int) -> tuple[type, dict[str, Any]]:
    if workers > gpus:
        raise UsageError(
            f"{workers} workers need a GPU each, but this host shows {gpus}. "
            "Ask for fewer, or pass --device cpu."
        )
    if importlib.util.find_spec("dask_cuda") is None:
        raise UsageError(f"workers on GPUs need dask-cuda, which is not installed. {INSTALL_HINT}")
    from dask_cuda import LocalCUDACluster

    return LocalCUDACluster, {"device_memory_limit": 0, "threads_per_worker": 1}


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Block the stop signals in the threads started here, and so in every worker that they ever start.

    Ctrl-C and Slurm signal all of a job's processes, but the workers must live to hand in their totals.
    They still end when the cluster closes, or when this process dies.
    """
    multiprocessing.resource_tracker.ensure_running()  # starting it later would unblock them again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
