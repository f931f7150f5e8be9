"""Gets a job's input as a graph, on the device that suits the job."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import GPU, Device, to_host

from .. import io
from ..analyses.scope import Scope
from ..core.devices import choose_device, gpu_problem, has_cupy, worth_a_gpu
from ..core.graph import SignedGraph
from ..core.messages import note
from ..core.options.base import Options
from ..core.options.generate import GenerateOptions
from .job import Input
from .registry import ANALYSES

# What a GPU saves on each row outside the analyses: numbering, cleaning, CSR and result columns.
CPU_SECONDS_PER_ROW = 4e-7

# Balancing slows in proportion to depth past SHALLOW_DEPTH, up to a bound. A graph with a hub is taken as
# shallow.
SHALLOW_DEPTH = 10
MOST_SLOWDOWN = 30
HUB_DEGREE = 100


def device_for(entry: Input, analyses: Mapping[str, Options], requested: str) -> Device:
    """The device for these analyses of one input. What is already on a GPU stays there."""
    if requested != "auto":
        return choose_device(requested, 0)
    if _is_on_gpu(entry.source):
        return GPU
    if entry.reading.reader == "cudf":
        return choose_device("gpu", 0)
    rows = estimate_rows(entry)
    seconds = sum(ANALYSES[name].module.cpu_seconds(rows, options) for name, options in analyses.items())
    return choose_device(requested, seconds + CPU_SECONDS_PER_ROW * rows)


def move_to_gpu_if_deep(graph: SignedGraph, analyses: Mapping[str, Options]) -> SignedGraph:
    """For `auto`: a graph that was read on the CPU, moved to the GPU if it turns out to be deep.

    In a shallow graph the 64 trees of a word reach a vertex in a few levels, and share those visits. In a
    mesh or a road network each comes at a level of its own, which the input's size does not show.
    """
    if graph.device == GPU or "balance" not in analyses or not graph.edge_count or not has_cupy():
        return graph
    seconds = ANALYSES["balance"].module.cpu_seconds(graph.edge_count, analyses["balance"])
    if int(graph.degree.max()) > HUB_DEGREE or not worth_a_gpu(seconds * MOST_SLOWDOWN):
        return graph
    if not worth_a_gpu(seconds * _depth(graph) / SHALLOW_DEPTH) or gpu_problem():
        return graph
    note("Device: gpu after all (the graph is deep, which slows the CPU more)")
    return graph.to(GPU)


def _depth(graph: SignedGraph) -> int:
    """The depth of one BFS tree of the largest component."""
    from harary_kernels.balance.trees import grow_bfs
    from harary_kernels.graph.signed import SignedCsr

    scope = Scope.of(graph, "largest")
    signed = SignedCsr(scope.csr, scope.source, scope.target, scope.sign < 0)
    return int(grow_bfs(signed, np.zeros(1, np.int32), 0, np.zeros(len(scope.edges), np.int64)).depths[0])


def _is_on_gpu(source: object) -> bool:
    if isinstance(source, SignedGraph):
        return source.device == GPU
    return not isinstance(source, GenerateOptions) and io.device_of_source(source) == GPU


def estimate_rows(entry: Input) -> int:
    if isinstance(entry.source, SignedGraph):
        return entry.source.edge_count
    if isinstance(entry.source, GenerateOptions):
        return entry.source.edges or 10 * entry.source.nodes
    return io.estimate_rows(entry.source)


def read_input(entry: Input, device: Device) -> SignedGraph:
    if isinstance(entry.source, SignedGraph):
        return entry.source.to(device)
    if isinstance(entry.source, GenerateOptions):
        from .synthetic import generate

        graph = io.read(generate(entry.source).edges, entry.reading, device)
        graph = replace(graph, origin=replace(graph.origin, name="generated graph"))
    else:
        graph = io.read(entry.source, entry.reading, device)
    note(io.cleaning_line(graph))
    return graph


def checksum_of(graph: SignedGraph) -> str:
    """The checksum of the graph's files, or for one that came from memory, of its ids and rows."""
    if graph.origin.checksum is not None:
        return graph.origin.checksum
    digest = hashlib.sha256(pa.record_batch([pa.concat_arrays([graph.ids])], ["id"]).serialize())
    for column in graph.rows:
        digest.update(to_host(column).data)
    return f"rows:{digest.hexdigest()}"
