"""Starts or joins a Dask cluster, and checks its workers. Dask is imported only if a cluster is asked for."""

import importlib.util
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from ..core.errors import UsageError
from ..core.options.running import ClusterOptions
from .executor import Executor


@contextmanager
def open_executor(options: ClusterOptions, device: str, client: Any = None) -> Iterator[Executor]:
    """The executor of a job: this process, or a cluster whose workers are fit for the job.

    `client` is a Dask client or an executor, and is left open. Whatever is started here is gone afterwards.
    """
    asked = options.workers is not None or options.scheduler is not None
    if isinstance(client, Executor) or (client is None and not asked):
        yield client or Executor()
        return
    if client is not None and asked:
        raise UsageError("give a client, workers or a scheduler, but only one of them")
    if importlib.util.find_spec("distributed") is None:
        raise UsageError(
            "a cluster needs Dask, which is not installed: pip install '.[dask]' in Harary's folder"
        )

    from .connection import connect
    from .dask_executor import DaskExecutor
    from .inspection import check_cluster
    from .local_cluster import start_cluster

    with ExitStack() as stack:
        if options.workers is not None:
            client = stack.enter_context(start_cluster(options, device))
        elif options.scheduler is not None:
            client = stack.enter_context(connect(options))
        executor = stack.enter_context(closing(DaskExecutor(client, device, options)))
        check_cluster(executor.roster)
        yield executor
