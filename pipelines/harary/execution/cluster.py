"""Starts or joins a Dask cluster, and checks its workers. Dask is imported only if a cluster is asked for."""

import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from harary_kernels.runtime.device import CPU, GPU, Device

from ..core.devices import gpu_problem
from ..core.errors import UsageError
from ..core.options.running import ClusterOptions


@contextmanager
def open_cluster(options: ClusterOptions, device: str, client: Any = None) -> Iterator[Any]:
    """A Dask client whose workers are fit for the job, or None if no cluster is asked for.

    A caller's own `client` is left open. Whatever is started here is gone afterwards.
    """
    asked = options.workers is not None or options.scheduler is not None
    if client is None and not asked:
        yield None
        return
    if client is not None and asked:
        raise UsageError("give a client, workers or a scheduler, but only one of them")
    if importlib.util.find_spec("distributed") is None:
        raise UsageError(
            "a cluster needs Dask, which is not installed: pip install '.[dask]' in Harary's folder"
        )

    from .connection import connect
    from .inspection import check_cluster
    from .local_cluster import start_cluster

    with ExitStack() as stack:
        if options.workers is not None:
            client = stack.enter_context(start_cluster(options, device))
        elif options.scheduler is not None:
            client = stack.enter_context(connect(options))
        check_cluster(client, device, options.cluster_timeout)
        yield client


def worker_device(requested: str) -> Device:
    """The device of the worker that calls this. Under dask-cuda, `auto` never falls back to the CPU."""
    if requested == "cpu":
        return CPU
    if problem := gpu_problem():
        if requested == "gpu" or ("dask_cuda" in sys.modules and os.environ.get("CUDA_VISIBLE_DEVICES")):
            raise UsageError(f"its GPU cannot be used: {problem}")
        return CPU
    return GPU
