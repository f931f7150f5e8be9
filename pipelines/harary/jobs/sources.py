"""Reads a job's input and regroups its rows: into partitions, or into one batch that is cleaned at once."""

import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace

from harary_kernels.runtime.device import Device

from ..core.devices import has_cupy
from ..core.errors import InputError
from ..core.graph import NO_ROWS, SignedGraph
from ..core.many import Compared, ManyGraphs
from ..core.messages import ignoring, note, warn
from ..core.options.generate import GenerateOptions
from ..core.paths import location
from ..execution.executor import Executor
from ..graphs.logs import Log
from ..graphs.reading import checksum_of, issued, read_apart, read_graph, read_log
from ..graphs.regrouping import Partitions, check_count, regroup
from ..graphs.spilling import spill_cold_columns
from ..graphs.summary import cleaning_line
from ..io import Source
from ..io.objects.dask_frames import NAME as DASK_FRAME
from ..io.objects.dask_frames import is_dask_frame, with_index
from ..io.open import holds_results
from ..storage.parquet import written_by_harary
from ..storage.saved import load
from .devices import device_for, move_to_gpu_if_deep
from .job import Input, Job
from .registry import ANALYSES, reads_rows
from .scanning import Collected, Scan
from .settings import joint_checksum
from .sharing import has_keys_in_folders, scanned
from .shuffling import Buckets, cleaned_in_shares
from .steps import timing
from .sweeps import Combination, combinations


@dataclass(frozen=True)
class Regrouped:
    """A job's input as it was read. It has either `partitions` or `graphs`."""

    vertices: Log | SignedGraph  # for the ids and the origin of the input, or of the first one
    device: Device
    checksum: str | None  # only if a folder needs it
    partitions: Partitions | Buckets | None = None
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


def read_input(job: Job, executor: Executor | None, keep_rows: bool, timings: dict[str, float]) -> Regrouped:
    """The input of `job` on the device of the `executor`, or else on the one that suits its analyses."""
    executor, settings = (
        executor or Executor(),
        combinations(job.sweep, job.inputs[0].reading, job.graph_analyses),
    )
    reading, has_keys = settings[0].reading, bool(job.split.by or job.split.window)
    with ignoring(*_moot_warnings(job)):
        with timing("read", timings), ExitStack() as stack:
            takes_frames = executor.is_client and not job.compares
            sources = [stack.enter_context(_opened(entry, takes_frames)) for entry in job.inputs]
            is_in_folders = has_keys_in_folders(job, sources[0])
            device = executor.device or _device(job, sources, settings, is_in_folders)
            if job.compares:
                inputs = [
                    _read_to_compare(job, *each, device) for each in zip(sources, job.inputs, strict=True)
                ]
                graphs = [graph for each in inputs for graph in each]
                checksum = _checksum(job, *(each[0] for each in inputs))
                return Regrouped(graphs[0], device, checksum, None, Compared(graphs))
            scan = scanned(job, sources[0], reading, device, executor, is_in_folders)
            source = Collected(scan) if scan else sources[0]
            if not job.is_split:
                return _read_whole(job, source, scan, device, keep_rows, executor.device is None)
            rows = scan if scan and has_keys else read_log(source, reading, job.split.keys, device)
        with timing("split", timings), device.pooled():
            partitions: Partitions | Buckets
            if isinstance(rows, Scan):
                names_lines = any(each.reading.duplicates == "error" for each in settings)
                issued((partitions := Buckets(rows, job.split, names_lines, is_in_folders)).log)
            elif len(rows):
                partitions = regroup(rows, job.split, device)
            else:
                raise InputError(rows.origin.name, "has no rows to split")
    if partitions.log.declares_vertices:
        warn("A partition holds only the vertices that its rows name, not all that the file declares.")
    check_count(len(partitions) * len(settings))
    note(f"Partitions: {len(partitions) * len(settings):,}")
    return Regrouped(partitions.log, device, _checksum(job, partitions.log), partitions)


def _device(job: Job, sources: list[Source], settings: list[Combination], is_in_folders: bool) -> Device:
    """The device that suits a job. Files in Hive folders stay closed, as most may not have to be read."""
    if is_in_folders:
        sources[0].judge_by_size()
    elif job.running.device != "cpu" and has_cupy() and "cupy" not in sys.modules:
        sources[0].read_ahead()
    analyses = settings[0].analyses or job.analyses
    return device_for(sources, analyses, job.running.device, settings[0].reading, len(settings))


def _read_whole(
    job: Job, source: Source, scan: Scan | None, device: Device, keep_rows: bool, may_move: bool
) -> Regrouped:
    """One graph is cleaned as it is read, so that its rows can go before any analysis needs the memory."""
    (entry,), graph = job.inputs, None
    needed = keep_rows or job.rows.row_map or any(reads_rows(*each) for each in job.analyses.items())
    if (
        scan
        and len(scan.pieces) > 1
        and not (needed or entry.reading.project or entry.reading.duplicates == "error")
    ):
        graph = cleaned_in_shares(scan, device)
    graph = (
        replace(issued(graph), options=entry.reading) if graph else read_graph(source, entry.reading, device)
    )
    checksum = _checksum(job, graph)
    if job.analyses and not isinstance(entry.source, SignedGraph):
        note(cleaning_line(graph))
    if may_move and job.running.device == "auto":
        graph = move_to_gpu_if_deep(graph, job.analyses)
    if entry.is_path and job.analyses:
        graph = graph if needed else replace(graph, rows=NO_ROWS)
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


def _opened(entry: Input, takes_frames: bool) -> Source:
    """Unless a cluster `takes_frames`, a Dask frame is collected."""
    if is_dask_frame(entry.source):
        return Source(entry.source if takes_frames else with_index(entry.source).compute(), DASK_FRAME)
    if isinstance(entry.source, GenerateOptions):
        from ..graphs.synthetic import generate

        return Source(generate(entry.source)[0], "generated graph")
    source, folder = Source(entry.source), location(entry.source) if entry.is_path else None
    if folder and holds_results(folder) and written_by_harary(folder / "nodes.parquet"):
        load(folder).check("edges")
    return source
