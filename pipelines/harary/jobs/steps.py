"""Runs steps on a batch of graphs, in this process or on a worker. Nothing else calls an analysis."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import CPU, Device

from ..core.analysis import Context, Findings
from ..core.arrays import text_array
from ..core.columns import Column, Columns, described, row_count
from ..core.deadline import Deadline
from ..core.errors import HararyError, explain
from ..core.graph import NO_ROWS
from ..core.many import Compared, ManyGraphs
from ..core.memory import explaining_memory
from ..core.messages import Event, recording
from ..core.options.running import RunOptions
from ..execution.checkpoint import Checkpoint
from ..execution.executor import Executor
from ..execution.signals import stop_if_asked
from ..graphs.batches import Batch
from ..graphs.row_map import row_map
from ..storage.format_1 import GRAPH
from ..storage.step_results import FIGURES, StepResult, combined
from .job import ROW_MAP
from .overview import column_name, figures_of
from .registry import ANALYSES, reads_rows
from .sweeps import Combination

HOW_IT_RAN = ("workers", "resumed_trees")  # figures that say nothing of a graph
SECONDS_BETWEEN_SAVES = 1.0
EDGES_FOR_A_GPU = 20_000  # with `auto`, a smaller partition that runs by itself does so on the CPU


@dataclass(frozen=True)
class Work:
    """What to do with one batch."""

    fingerprints: dict[str, list[str]]  # by step: those of the results that the graphs are to get
    settings: Combination
    unmerged: Collection[str]  # the steps that keep repeated rows
    running: RunOptions
    device: Device  # unless the executor has its own
    partitions: np.ndarray | None = None  # which of the input's these are. Each may fail by itself
    spreads: bool = True  # whether an analysis may hand samples to other workers
    checkpoint: Checkpoint | None = None
    stored: Findings | None = None  # the result of the step, which then only has to be checked


def analyse(batch: Batch | ManyGraphs | Compared, work: Work, executor: Executor) -> Iterator[StepResult]:
    """The results of each step on `batch`, as they come. Its rows are cleaned first, if they are not yet."""
    device = executor.device or work.device
    graphs: Any = batch.cleaned(device) if isinstance(batch, Batch) else batch.to(device)
    if isinstance(batch, Batch) and len(graphs) == 1 and not _reads_rows(work):  # it may fill the device
        graphs = replace(graphs, union=replace(graphs.union, rows=NO_ROWS))
    del batch
    context = Context(executor if work.spreads else None, work.checkpoint, work.partitions is None)
    for step in work.fingerprints:
        announce_first_use(device, step)
        yield from run_step(graphs, step, work, context)


def _reads_rows(work: Work) -> bool:
    analyses = work.fingerprints.keys() & ANALYSES
    return ROW_MAP in work.fingerprints or any(
        reads_rows(each, work.settings.analyses[each]) for each in analyses
    )


def run_step(graphs: Any, step: str, work: Work, context: Context) -> Iterator[StepResult]:
    """The results of one step: for all graphs together where it can take them so, and else one by one."""
    fingerprints, left = work.fingerprints[step], list(range(len(graphs)))
    if step in work.unmerged and graphs.union.options.duplicates:
        options = graphs.union.options.model_copy(update={"duplicates": None})
        graphs = replace(graphs, union=replace(graphs.union, options=options))
    if step not in ANALYSES or (len(graphs) > 1 and ANALYSES[step].run_many):
        together = _attempt(
            work, fingerprints, partial(_OTHER_STEPS.get(step, _run_together), graphs, step, work)
        )
        if together and not (together.error and step in ANALYSES):  # each graph then meets its own refusal
            left = [index for index in left if not together.fingerprints[index]]
            yield together
    unsaved, due = list[StepResult](), Deadline(SECONDS_BETWEEN_SAVES)
    for index in left:
        run = partial(_run_alone, graphs[index], step, fingerprints[index], work, context)
        if (result := _attempt(work, [fingerprints[index]], run)) and result.error:
            yield result
        elif result:
            unsaved.append(result)
        if unsaved and (due.expired or index == left[-1]):
            yield combined(unsaved)
            unsaved, due = [], Deadline(SECONDS_BETWEEN_SAVES)


def _attempt(work: Work, fingerprints: list[str], run: Callable[[], StepResult | None]) -> StepResult | None:
    """The result of `run`. A partition's warnings travel with it, and its failure is a result too."""
    stop_if_asked()
    if work.partitions is None:
        return run()
    events = list[Event]()
    try:
        with recording(events):
            result = run()
    except CancelledError:
        raise
    except Exception as error:
        if len(fingerprints) > 1 and not isinstance(error, HararyError):
            raise
        result = StepResult(fingerprints, {}, {}, error=explain(error))
    warnings = [event["message"] for event in events if event["event"] == "warning"]
    return result and replace(result, warnings=warnings)


def _run_alone(subject: Any, step: str, fingerprint: str, work: Work, context: Context) -> StepResult:
    analysis, timings = ANALYSES[step], dict[str, float]()
    if work.partitions is not None and work.running.device == "auto" and subject.edge_count < EDGES_FOR_A_GPU:
        subject = subject.to(CPU)
    device = (subject if analysis.inputs == "one" else subject[0]).device
    with nullcontext() if work.stored else _running(step, device, timings):
        found = work.stored or analysis.run(subject, work.settings.analyses[step], context)
    own = figures_of(found.summary, analysis.text_figures)
    tables = _described(step, found.tables, {name: np.array([each]) for name, each in own.items()})
    found = replace(found, tables={name: tables[name] for name in found.tables})
    timings |= found.timings
    verified = _verify(subject, step, found, work, timings)
    starts = {name: np.array([0, row_count(columns)]) for name, columns in tables.items() if columns}
    tables = {name: tables[name] for name in starts}
    return StepResult([fingerprint], tables, starts, verified, replace(found, tables={}), timings)


def _run_together(graphs: ManyGraphs, step: str, work: Work) -> StepResult | None:
    timings, verified, options = dict[str, float](), dict[str, Any](), work.settings.analyses[step]
    with _running(step, graphs.union.device, timings):
        if not (found := ANALYSES[step].run_many(graphs, options)):  # type: ignore[misc]
            return None
    fingerprints = [
        each * done for each, done in zip(work.fingerprints[step], found.done.tolist(), strict=True)
    ]
    tables = _described(step, found.tables, found.figures)
    result = StepResult(fingerprints, tables, _starts(graphs) | found.starts, timings=timings)
    for index in np.flatnonzero(found.done).tolist() if work.running.verify else ():
        own = {name: result.rows(name, index, index + 1) for name in found.tables}
        summary = {name: values[index : index + 1].tolist()[0] for name, values in found.figures.items()}
        verified = _verify(graphs[index], step, Findings("", summary, own), work, timings)
    return replace(result, verified=verified)


def _describe_graphs(graphs: ManyGraphs, step: str, work: Work) -> StepResult:
    timings, verified = dict[str, float](), dict[str, Any]()
    with _running(step, graphs.union.device, timings):
        tables = graphs.tables() | {FIGURES: graphs.overview()}
    if work.running.verify:
        from ..algorithms.verification.checks import check_components
        from ..algorithms.verification.projection import check_projection

        with timing("verify", timings):
            verified = check_components(graphs.union) | check_projection(graphs.union)
    return StepResult(work.fingerprints[step], tables, _starts(graphs), verified, timings=timings)


def _map_rows(graphs: ManyGraphs, step: str, work: Work) -> StepResult:
    timings = dict[str, float]()
    with _running(step, graphs.union.device, timings):
        columns, starts = row_map(graphs)
    return StepResult(work.fingerprints[step], {"rows": columns}, {"rows": starts}, timings=timings)


_OTHER_STEPS = {GRAPH: _describe_graphs, ROW_MAP: _map_rows}


def _starts(graphs: ManyGraphs) -> dict[str, np.ndarray]:
    return {"nodes": graphs.vertex_starts, "edges": graphs.edge_starts, FIGURES: np.arange(len(graphs) + 1)}


def _verify(
    subject: Any, step: str, found: Findings, work: Work, timings: dict[str, float]
) -> dict[str, Any]:
    """If the job asks for it, check a result by another method, and say what was done."""
    if not work.running.verify:
        return {}
    with timing("verify", timings):
        return ANALYSES[step].verify(subject, found, work.settings.analyses[step])


def _described(step: str, tables: Mapping[str, Any], figures: Mapping[str, np.ndarray]) -> dict[str, Columns]:
    """An analysis's tables with their descriptions, and its columns of the overview."""
    declared = ANALYSES[step].columns
    columns = {
        column_name(f"{step}.{name}"): Column(
            text_array(values.tolist()) if values.dtype.kind in "OU" else values,
            f"{step}.{name} in the summary of this partition alone",
        )
        for name, values in figures.items()
        if name not in HOW_IT_RAN
    }
    return {name: described(each, declared[name]) for name, each in tables.items()} | {FIGURES: columns}


@contextmanager
def _running(step: str, device: Device, timings: dict[str, float]) -> Iterator[None]:
    with timing(step, timings), device.pooled(), explaining_memory(device, f"running {step}"):
        yield


@contextmanager
def timing(name: str, timings: dict[str, float]) -> Iterator[None]:
    """Add the seconds that the block takes to `timings[name]`."""
    stop_if_asked()
    start = time.perf_counter()
    yield
    timings[name] = timings.get(name, 0) + time.perf_counter() - start
