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
from ..core.many import GRAPH_FIGURES, Compared, ManyGraphs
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
from .registry import ANALYSES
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
    graphs = batch.cleaned(device) if isinstance(batch, Batch) else batch.to(device)
    context = Context(executor if work.spreads else None, work.checkpoint, work.partitions is None)
    for step in work.fingerprints:
        announce_first_use(device, step)
        yield from run_step(graphs, step, work, context)


def run_step(graphs: Any, step: str, work: Work, context: Context) -> Iterator[StepResult]:
    """The results of one step: for all graphs together where it can take them so, and else one by one."""
    fingerprints, left = work.fingerprints[step], list(range(len(graphs)))
    if step in work.unmerged and graphs.union.options.duplicates:
        options = graphs.union.options.model_copy(update={"duplicates": None})
        graphs = replace(graphs, union=replace(graphs.union, options=options))
    if step not in ANALYSES or (len(graphs) > 1 and ANALYSES[step].run_many):
        together = _attempt(work, fingerprints, partial(_run_together, graphs, step, work))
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
    fingerprints, timings, verified = work.fingerprints[step], dict[str, float](), dict[str, Any]()
    starts = {"nodes": graphs.vertex_starts, "edges": graphs.edge_starts, FIGURES: np.arange(len(graphs) + 1)}
    with _running(step, graphs.union.device, timings):
        if step == ROW_MAP:
            columns, row_starts = row_map(graphs)
            return StepResult(fingerprints, {"rows": columns}, {"rows": row_starts}, timings=timings)
        if step == GRAPH:
            tables = graphs.tables() | {FIGURES: described(graphs.figures(), GRAPH_FIGURES)}
        elif found := ANALYSES[step].run_many(graphs, work.settings.analyses[step]):  # type: ignore[misc]
            tables, starts = _described(step, found.tables, found.figures), starts | found.starts
            fingerprints = [each * done for each, done in zip(fingerprints, found.done.tolist(), strict=True)]
        else:
            return None
    result = StepResult(fingerprints, tables, starts, timings=timings)
    if step == GRAPH:
        verified = _verify(graphs.union, step, Findings("", {}, {}), work, timings)
    for index in np.flatnonzero(found.done).tolist() if step != GRAPH and work.running.verify else ():
        own = {name: result.rows(name, index, index + 1) for name in found.tables}
        summary = {name: values[index : index + 1].tolist()[0] for name, values in found.figures.items()}
        verified = _verify(graphs[index], step, Findings("", summary, own), work, timings)
    return replace(result, verified=verified)


def _verify(
    subject: Any, step: str, found: Findings, work: Work, timings: dict[str, float]
) -> dict[str, Any]:
    """If the job asks for it, check a result by another method, and say what was done."""
    if not work.running.verify:
        return {}
    from ..algorithms.verification.checks import check_components
    from ..algorithms.verification.projection import check_projection

    with timing("verify", timings):
        if step == GRAPH:
            return check_components(subject) | check_projection(subject)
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
