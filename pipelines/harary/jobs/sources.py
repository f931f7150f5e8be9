"""Gets a partition's inputs as graphs, on the device that suits its analyses."""

import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from harary_kernels.runtime.device import CPU, GPU, Device

from ..algorithms.scope import Scope
from ..core.addresses import Address
from ..core.devices import choose_device, gpu_problem, has_cupy, worth_a_gpu
from ..core.errors import HararyWarning, InputError
from ..core.graph import SignedGraph
from ..core.memory import room_on
from ..core.messages import note, warn
from ..core.options.base import Options
from ..core.options.generate import GenerateOptions
from ..core.options.reading import ReadOptions
from ..core.paths import location, size_of
from ..graphs import reading as reader
from ..graphs.logs import Log
from ..graphs.summary import cleaning_line
from ..io import Source
from ..io.open import find_files, holds_results
from ..io.source import sample_of
from ..storage.parquet import written_by_harary
from ..storage.saved import load
from .job import Input, Job, Partition
from .registry import ANALYSES
from .sweeps import Combination

# What a GPU saves on each row outside the analyses: numbering, cleaning, CSR and result columns.
CPU_SECONDS_PER_ROW = 4e-7
BYTES_PER_STORED_ROW = 8

# A search slows in proportion to depth past SHALLOW_DEPTH, up to a bound. A graph with a hub is taken as
# shallow.
SHALLOW_DEPTH = 10
MOST_SLOWDOWN = 30
HUB_DEGREE = 100


def read_graphs(
    partition: Partition, requested: str, device: Device | None = None
) -> list[list[SignedGraph]]:
    """The graphs of each input, on `device`, or else on the one that is chosen for the `requested`."""
    inputs, analyses = partition.inputs, partition.analyses
    with ExitStack() as stack:
        sources = [stack.enter_context(_opened(entry)) for entry in inputs]
        if device is None and requested != "cpu" and has_cupy() and "cupy" not in sys.modules:
            sources[0].read_ahead()
        chosen = device or device_for(sources, analyses, requested, inputs[0].reading)
        if partition.takes != "one":
            return [_read_to_compare(*each, partition, chosen) for each in zip(sources, inputs, strict=True)]
        if analyses and all(ANALYSES[name].keeps_repeats for name in analyses):
            stack.enter_context(_quiet_about_rows(next(iter(analyses.values()))))
        graph = reader.read_graph(sources[0], inputs[0].reading, chosen)
    if not isinstance(inputs[0].source, SignedGraph):
        note(cleaning_line(graph))
    return [[move_to_gpu_if_deep(graph, analyses) if requested == "auto" and not device else graph]]


def read_log(
    partition: Partition, job: Job, settings: Sequence[Combination], device: Device | None
) -> tuple[Log, Device]:
    """The rows of an input that is to be split, and the device for its partitions."""
    (entry,), reading = partition.inputs, settings[0].reading
    with _opened(entry) as source:
        chosen = device or device_for(
            [source], settings[0].analyses, job.running.device, reading, len(settings)
        )
        log = reader.read_log(source, reading, job.split.keys, chosen)
    if not len(log):
        raise InputError(log.origin.name, "has no rows to split")
    if log.declares_vertices:
        warn("A partition holds only the vertices that its rows name, not all that the file declares.")
    return log, chosen


def _opened(entry: Input) -> Source:
    if isinstance(entry.source, GenerateOptions):
        from .synthetic import generate

        return Source(generate(entry.source).edges, "generated graph")
    source, folder = Source(entry.source), location(entry.source) if entry.is_path else None
    if folder and holds_results(folder) and written_by_harary(folder / "nodes.parquet"):
        load(folder).check("edges")
    return source


@contextmanager
def _quiet_about_rows(options: Any) -> Iterator[None]:
    """A comparison takes the rows as they are, so what cleaning makes of them is no cause for complaint."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Pairs with rows of both signs", HararyWarning)
        values = ": they run from 1 to 1[.] " if getattr(options, "signs", False) else ""
        warnings.filterwarnings("ignore", f"No value is negative{values}", HararyWarning)
        yield


def _read_to_compare(source: Source, entry: Input, partition: Partition, device: Device) -> list[SignedGraph]:
    reading, options = entry.reading, next(iter(partition.analyses.values()))
    lenient = (
        getattr(options, "directed", False) and reading.duplicates == "error"
    )  # a row's reverse is no repeat
    parsing = reading.model_copy(update={"duplicates": None}) if lenient else reading
    with source, _quiet_about_rows(options):
        graphs = (
            reader.read_apart(source, parsing, device)
            if partition.takes == "many"
            else [reader.read_graph(source, parsing, device)]
        )
    return [replace(graph, options=reading) for graph in graphs] if lenient else graphs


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
    """For `auto`: a graph that was read on the CPU, moved to the GPU if it turns out to be deep.

    In a shallow graph the 64 trees of a word reach a vertex in a few levels, and share those visits. In a
    mesh or a road network each comes at a level of its own, which the input's size does not show.
    """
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
