"""Asks a cluster, in bounded time, which workers it has and whether they can run this release of Harary."""

import importlib
import pkgutil
import time
from collections.abc import Iterator
from contextlib import contextmanager

from distributed import Client

from harary_kernels import __version__

from ..core.deadline import Deadline
from ..core.errors import RunError, UsageError
from ..core.messages import note
from .cluster import worker_device
from .connection import POLL_SECONDS

# A function of the standard library fetches this, so a process without Harary can answer too.
VERSION = "harary_kernels:__version__"

# A worker's first answer waits for its imports and its CUDA context, which a network file system slows.
START_SECONDS = 120.0


def check_cluster(client: Client, device: str, timeout: float) -> None:
    """Wait for a first worker, then refuse the cluster if any part of it is unfit."""
    if not isinstance(client, Client) or client.asynchronous or client.status != "running":
        raise UsageError("client must be an open, synchronous dask.distributed.Client")
    workers = _wait_for_workers(client, timeout)
    faults = worker_faults(client, workers, device, timeout)
    causes = [f"the worker at {address} {fault}" for address, fault in faults.items()]
    if fault := _scheduler_fault(client, timeout):
        causes.insert(0, f"the scheduler {fault}")
    if causes:
        more = f" (and {len(causes) - 1} more)" if len(causes) > 1 else ""
        raise UsageError(f"the cluster cannot run this job{more}: {causes[0]}")


def live_workers(client: Client, timeout: float) -> set[str]:
    with reaching_scheduler():
        if client.status != "running":
            raise ConnectionError
        return set(client.nthreads(callback_timeout=timeout))


def worker_faults(client: Client, workers: set[str], device: str, timeout: float) -> dict[str, str]:
    """For each of `workers` that is unfit, the end of a sentence that says why."""
    versions = _ask(client, workers, timeout, pkgutil.resolve_name, VERSION)
    faults = {address: fault for address, answer in versions.items() if (fault := _version_fault(answer))}
    for address, answer in _ask(client, versions.keys() - faults.keys(), timeout, _warm_up, device).items():
        if isinstance(answer, Exception):
            faults[address] = f"is not ready: {answer}"
    return faults


@contextmanager
def reaching_scheduler() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a closed client fails in many ways, some with a plain Exception
        cause = "it does not answer" if isinstance(error, TimeoutError) else "the connection is closed"
        raise RunError(f"lost the Dask scheduler: {cause}") from error


def _wait_for_workers(client: Client, timeout: float) -> set[str]:
    deadline = Deadline(timeout)
    if not (workers := live_workers(client, timeout)):
        note("Waiting for a worker to join the cluster")
    while not workers:
        if deadline.expired:
            raise RunError(f"no worker joined the cluster in {timeout:g} s. --cluster-timeout waits longer.")
        time.sleep(POLL_SECONDS)
        workers = live_workers(client, timeout)
    return workers


def _scheduler_fault(client: Client, timeout: float) -> str | None:
    """The scheduler unpickles every task, so it needs Harary as well."""
    with reaching_scheduler():
        try:
            answer = client.sync(
                client.run_on_scheduler, pkgutil.resolve_name, VERSION, callback_timeout=timeout
            )
        except ImportError as error:
            answer = error
    return _version_fault(answer)


def _version_fault(answer: object) -> str | None:
    if answer == __version__:
        return None
    found = "does not have Harary" if isinstance(answer, Exception) else f"has Harary {answer}"
    return f"{found}. Install Harary {__version__} there."


def _ask(client: Client, workers: set[str], timeout: float, *call: object) -> dict[str, object]:
    """What `call` returns or raises on each of `workers` that is still there."""
    limit = max(timeout, START_SECONDS)
    try:
        answers = client.run(*call, workers=list(workers), on_error="return", callback_timeout=limit)
    except Exception as error:
        live_workers(client, timeout)  # raises if it is the scheduler that failed
        raise RunError(f"a worker did not answer within {limit:g} s") from error
    return {address: answer for address, answer in answers.items() if not isinstance(answer, OSError)}


def _warm_up(device: str) -> None:
    """Runs on a worker, and fails if that lacks a library or the device."""
    for library in ("numba", "pyarrow"):
        importlib.import_module(library)
    worker_device(device)
