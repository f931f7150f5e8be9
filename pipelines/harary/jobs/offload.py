"""Gives a whole analysis to one worker of a cluster. The graph travels there and the result back."""

import warnings
from dataclasses import replace
from typing import Any

from ..core.graph import SignedGraph
from ..core.messages import warn
from ..core.options.base import Options
from ..core.options.running import RunOptions
from ..core.result import Context, Result
from ..execution.cluster import worker_device
from ..execution.tasks import result_of
from .registry import ANALYSES


def workers_device_name(client: Any, requested: str, timeout: float) -> str:
    """The device on which the cluster's workers compute."""
    return str(_call(client, timeout, _device_name, requested))


def run_on_worker(
    client: Any, name: str, graph: SignedGraph, options: Options, running: RunOptions, timeout: float
) -> Result:
    sent = client.scatter([graph], hash=False)[0]
    result, messages = _call(client, timeout, _analyse, name, sent, options, running)
    for message in messages:
        warn(message)
    return replace(result, graph=graph)


def _call(client: Any, timeout: float, function: Any, *arguments: Any) -> Any:
    return result_of(client.submit(function, *arguments, pure=False), timeout)


def _device_name(requested: str) -> str:
    return worker_device(requested).name


def _analyse(
    name: str, graph: SignedGraph, options: Options, running: RunOptions
) -> tuple[Result, list[str]]:
    device = worker_device(running.device)
    with warnings.catch_warnings(record=True) as caught, device.pooled():
        result = ANALYSES[name].module.run(graph.to(device), options, Context(running))
    return replace(result, graph=None), [str(warning.message) for warning in caught]
