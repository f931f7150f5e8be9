"""Reads a job's input and regroups its rows: into partitions, or into one batch that is cleaned at once."""

import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace

from harary_kernels.runtime.device import Device

from ..core.devices import has_cupy
from ..core.errors import InputError
from ..core.graph import Rows, SignedGraph
from ..core.many import Compared, ManyGraphs
from ..core.messages import ignoring, note, warn
from ..core.options.generate import GenerateOptions
from ..core.paths import location
from ..graphs.logs import Log
from ..graphs.reading import checksum_of, read_apart, read_graph, read_log
from ..graphs.regrouping import Partitions, check_count, regroup
from ..graphs.spilling import spill_cold_columns
from ..graphs.summary import cleaning_line
from ..io import Source
from ..io.open import holds_results
from ..storage.parquet import written_by_harary
from ..storage.saved import load
from .devices import device_for, move_to_gpu_if_deep
from .job import Input, Job
from .registry import ANALYSES, reads_rows
from .settings import joint_checksum
from .steps import timing
from .sweeps import combinations


@dataclass(frozen=True)
class Regrouped:
    """A job's input as it was read. It has either `partitions` or `graphs`."""

    vertices: Log | SignedGraph  # for the ids and the origin of the input, or of the first one
    device: Device
    checksum: str | None  # only if a folder needs it
    partitions: Partitions | None = None
    graphs: ManyGraphs | Compared | None = None

    @property
    def format(self) -> str | None:
        return self.vertices.origin.detected.get("format")

    @property
    def subjects(self) -> list[SignedGraph]:
        """The graphs that the analyses take whole."""
        return (
            self.graphs[0] if isinstance(self.graphs, Compared) else [self.graphs[0]] if self.graphs else []
        )


def read_input(job: Job, device: Device | None, keep_rows: bool, timings: dict[str, float]) -> Regrouped:
    """The input of `job` on `device`, or else on the one that suits its analyses."""
    settings, may_move = combinations(job.sweep, job.inputs[0].reading, job.graph_analyses), device is None
    with timing("read", timings), ExitStack() as stack:
        sources, reading = [stack.enter_context(_opened(entry)) for entry in job.inputs], settings[0].reading
        if device is None and job.running.device != "cpu" and has_cupy() and "cupy" not in sys.modules:
            sources[0].read_ahead()
        analyses = settings[0].analyses or job.analyses
        device = device or device_for(sources, analyses, job.running.device, reading, len(settings))
        stack.enter_context(ignoring(*_moot_warnings(job)))
        if job.compares:
            inputs = [_read_to_compare(job, *each, device) for each in zip(sources, job.inputs, strict=True)]
            graphs = [graph for each in inputs for graph in each]
            return Regrouped(
                graphs[0], device, _checksum(job, *(each[0] for each in inputs)), None, Compared(graphs)
            )
        if not job.is_split:
            return _read_whole(job, sources[0], device, keep_rows, may_move)
        log = read_log(sources[0], reading, job.split.keys, device)
    if not len(log):
        raise InputError(log.origin.name, "has no rows to split")
    if log.declares_vertices:
        warn("A partition holds only the vertices that its rows name, not all that the file declares.")
    with timing("split", timings), device.pooled():
        partitions = regroup(log, job.split, device)
    check_count(len(partitions) * len(settings))
    note(f"Partitions: {len(partitions) * len(settings):,}")
    return Regrouped(log, device, _checksum(job, log), partitions)


def _read_whole(job: Job, source: Source, device: Device, keep_rows: bool, may_move: bool) -> Regrouped:
    """One graph is cleaned as it is read, so that its rows can go before any analysis needs the memory."""
    (entry,) = job.inputs
    graph = read_graph(source, entry.reading, device)
    checksum = _checksum(job, graph)
    if job.analyses and not isinstance(entry.source, SignedGraph):
        note(cleaning_line(graph))
    if may_move and job.running.device == "auto":
        graph = move_to_gpu_if_deep(graph, job.analyses)
    if entry.is_path and job.analyses:
        needed = keep_rows or job.rows.row_map or any(reads_rows(*each) for each in job.analyses.items())
        graph = graph if needed else replace(graph, rows=Rows(None, None, None, None))
        graph = spill_cold_columns(graph)
    graph.device.synchronize()
    return Regrouped(graph, graph.device, checksum, None, ManyGraphs.of(graph))


def _read_to_compare(job: Job, source: Source, entry: Input, device: Device) -> list[SignedGraph]:
    ((name, options),), reading = job.analyses.items(), entry.reading
    lenient = getattr(options, "directed", False) and reading.duplicates == "error"  # a reverse is no repeat
    parsing = reading.model_copy(update={"duplicates": None}) if lenient else reading
    with source:
        many = ANALYSES[name].inputs == "many"
        graphs = read_apart(source, parsing, device) if many else [read_graph(source, parsing, device)]
    return [replace(graph, options=reading) for graph in graphs] if lenient else graphs


def _checksum(job: Job, *inputs: Log | SignedGraph) -> str | None:
    return joint_checksum(job, list(map(checksum_of, inputs))) if job.output else inputs[0].origin.checksum


def _moot_warnings(job: Job) -> list[str]:
    """A comparison takes the rows as they are, so what cleaning makes of them is no cause for complaint."""
    if not job.keeps_repeats:
        return []
    keeps_signs = any(getattr(options, "signs", False) for options in job.analyses.values())
    return ["Pairs with rows of both signs", "No value is negative" + ": they run from 1 to 1." * keeps_signs]


def _opened(entry: Input) -> Source:
    if isinstance(entry.source, GenerateOptions):
        from ..graphs.synthetic import generate

        return Source(generate(entry.source)[0], "generated graph")
    source, folder = Source(entry.source), location(entry.source) if entry.is_path else None
    if folder and holds_results(folder) and written_by_harary(folder / "nodes.parquet"):
        load(folder).check("edges")
    return source
