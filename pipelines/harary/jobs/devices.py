"""Chooses the device for a job from the size of its inputs and the cost of its analyses."""

from collections.abc import Mapping, Sequence

import numpy as np

from harary_kernels.runtime.device import CPU, GPU, Device

from ..algorithms.scope import Scope
from ..core.addresses import Address
from ..core.devices import choose_device, gpu_problem, has_cupy, worth_a_gpu
from ..core.graph import SignedGraph
from ..core.memory import room_on
from ..core.messages import note
from ..core.options.base import Options
from ..core.options.generate import GenerateOptions
from ..core.options.reading import ReadOptions
from ..core.paths import size_of
from ..io import Source
from ..io.open import find_files
from ..io.source import BYTES_PER_STORED_ROW, sample_of
from .job import Input
from .registry import ANALYSES

# What a GPU saves on each row outside the analyses: numbering, cleaning, CSR and result columns.
CPU_SECONDS_PER_ROW = 4e-7
BYTES_PER_EDGE = 200  # of a graph and the working arrays of an analysis, generously

# A search slows in proportion to depth past SHALLOW_DEPTH, up to a bound. A graph with a hub is taken as
# shallow.
SHALLOW_DEPTH = 10
MOST_SLOWDOWN = 30
HUB_DEGREE = 100


def device_for(
    sources: Sequence[Source],
    analyses: Mapping[str, Options],
    requested: str,
    reading: ReadOptions,
    repeats: int = 1,
) -> Device:
    """The device for these analyses. What is already on a GPU stays there."""
    if requested != "auto":
        return choose_device(requested, 0)
    if any(source.is_on_gpu for source in sources):
        return GPU
    if reading.reader == "cudf":
        return choose_device("gpu", 0)
    sampled = sample_of(sources)
    rows = sum(source.estimate_rows() for source in sampled) * len(sources) // len(sampled)
    chosen = choose_device(requested, repeats * (cpu_seconds(rows, analyses) + CPU_SECONDS_PER_ROW * rows))
    if chosen == GPU and room_on(GPU) < max(source.least_bytes() for source in sampled) < room_on(CPU):
        note("Device: cpu after all (the graph does not fit in the GPU's free memory)")
        return CPU
    return chosen


def cpu_seconds(edges: int, analyses: Mapping[str, Options]) -> float:
    return sum(ANALYSES[name].cpu_seconds(edges, options) for name, options in analyses.items())


def estimate_rows(entry: Input) -> int:
    if isinstance(entry.source, GenerateOptions):
        return entry.source.edges or 10 * entry.source.nodes
    if isinstance(entry.source, Address):  # looking into it would fetch it
        return sum(map(size_of, find_files(entry.source))) // BYTES_PER_STORED_ROW
    with Source(entry.source) as source:
        return source.estimate_rows()


def move_to_gpu_if_deep(graph: SignedGraph, analyses: Mapping[str, Options]) -> SignedGraph:
    """For `auto`: a graph that was read on the CPU, moved to the GPU if it is deep or a large projection.

    In a shallow graph the 64 trees of a word reach a vertex in a few levels, and share those visits. In a
    mesh or a road network each comes at a level of its own, which the input's size does not show.
    """
    is_large = graph.projection and worth_a_gpu(cpu_seconds(graph.edge_count, analyses))
    if (
        is_large
        and graph.device != GPU
        and not gpu_problem()
        and room_on(GPU) > BYTES_PER_EDGE * graph.edge_count
    ):
        note("Device: gpu after all (the projection is larger than its input)")
        return graph.to(GPU)
    slowed = {name: options for name, options in analyses.items() if ANALYSES[name].slowed_by_depth}
    if graph.device == GPU or not slowed or not graph.edge_count or not has_cupy():
        return graph
    seconds = cpu_seconds(graph.edge_count, slowed)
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
    signed = SignedCsr(len(scope.vertices), scope.source, scope.target, scope.sign < 0)
    return int(grow_bfs(signed, np.zeros(1, np.int32), 0, np.zeros(scope.edge_count, np.int32)).depths[0])
