"""Analyses a group of partitions: cleaned as one graph, and analysed as one where the analysis can."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from harary_kernels.runtime.device import CPU, Device, to_host

from ...core.analysis import Context, Findings
from ...core.arrays import text_array
from ...core.columns import Column, Columns, described, row_count
from ...core.deadline import Deadline
from ...core.errors import HararyError, explain
from ...core.graph import SignedGraph
from ...core.many import ManyGraphs, starts_of, sums_within
from ...core.memory import explaining_memory
from ...core.messages import Event, recording
from ...core.options.base import Options
from ...graphs.cleaning import RepeatedPairError
from ...graphs.row_map import row_columns, trace_rows
from ...storage.parts import Part, stacked
from ..overview import column_name, figures_of
from ..registry import ANALYSES
from ..rerun import ROW_MAP
from .groups import Group

GRAPH = "graph"  # the step that gives the columns with which the tables start
FIGURES = "overview"  # a step's table with one row for each partition
HOW_IT_RAN = ("workers", "resumed_trees")  # figures that say nothing of a partition
SECONDS_BETWEEN_SAVES = 1.0
EDGES_FOR_A_GPU = 20_000  # with `auto`, a smaller graph that runs by itself does so on the CPU

GRAPH_FIGURES = {
    "rows": "Valid input rows",
    "nodes": "Vertices",
    "edges": "Edges after cleaning",
    "negative_edges": "Those of them that are negative",
    "components": "Connected components",
    "conflicting_pairs": "Edges whose rows differ in sign",
}


@dataclass
class Done:
    """What some of a group's work gave."""

    parts: list[Part] = field(default_factory=list)
    failures: dict[str, str | Exception] = field(default_factory=dict)  # by fingerprint
    warnings: list[str] = field(default_factory=list)
    seconds: Counter[str] = field(default_factory=Counter)
    finished: int = 0  # results of one step for one partition, failed ones included

    @classmethod
    def failing(cls, group: Group, cause: str | Exception) -> "Done":
        failures = {each: cause for own in group.fingerprints.values() for each in own}
        return cls(failures=failures, finished=len(failures))


def analyse(group: Group, device: Device, context: Context) -> Iterator[Done]:
    """The group's results, a few at a time. A partition that fails stops no other."""
    try:
        with device.pooled():
            graphs = group.cleaned(device)
    except (OverflowError, RepeatedPairError) as error:
        if len(group) == 1:
            yield Done.failing(group, type(error)(*(int(group.rows[row]) for row in error.args)))
        for half in group.halves() if len(group) > 1 else ():
            yield from analyse(half, device, context)
        return
    done, due = Done(), Deadline(SECONDS_BETWEEN_SAVES)
    for step, fingerprints in group.fingerprints.items():
        left, alone = list(range(len(group))), list[Part]()
        if part := _attempt(done, step, None, _in_bulk, step, graphs, group, context):
            done.parts.append(part)
            left = [index for index in left if not part.fingerprints[index]]
        done.finished += len(group) - len(left)
        for index in left:
            own = fingerprints[index]
            alone += filter(
                None, [_attempt(done, step, own, _alone, step, graphs[index], own, group, context)]
            )
            done.finished += 1
            if due.expired or index == left[-1]:
                done.parts += [_in_one_piece(alone)] if alone else []
                alone = []
            if due.expired:
                yield done
                done, due = Done(), Deadline(SECONDS_BETWEEN_SAVES)
    yield done


def _attempt(done: Done, step: str, fingerprint: str | None, work: Any, *arguments: Any) -> Part | None:
    """Without a fingerprint the work is in bulk, and a refusal leaves each partition to find its own."""
    events, start = list[Event](), time.perf_counter()
    try:
        with recording(events):
            return work(*arguments)  # type: ignore[no-any-return]
    except Exception as error:
        is_refusal = isinstance(error, HararyError) and step in ANALYSES
        if isinstance(error, CancelledError) or not (fingerprint or is_refusal):
            raise
        if fingerprint:
            done.failures[fingerprint] = explain(error)
        return None
    finally:
        done.seconds[step] += time.perf_counter() - start  # type: ignore[assignment]
        done.warnings += [event["message"] for event in events if event["event"] == "warning"]


def _in_bulk(step: str, graphs: ManyGraphs, group: Group, context: Context) -> Part | None:
    device, fingerprints, union = graphs.union.device, group.fingerprints[step], graphs.union
    starts = {"nodes": graphs.vertex_starts, "edges": graphs.edge_starts, FIGURES: np.arange(len(graphs) + 1)}
    with device.pooled(), explaining_memory(device, f"running {step}"):
        if step == GRAPH:
            return Part(fingerprints, _graph_tables(graphs), starts)
        if step == ROW_MAP:
            assert group.positions is not None
            first_edge = np.repeat(graphs.edge_starts[:-1], np.diff(graphs.row_starts))
            columns = row_columns(union, group.positions, *trace_rows(union), first_edge)
            return Part(fingerprints, {"rows": columns}, {"rows": graphs.row_starts})
        analysis, options = ANALYSES[step], group.analyses[step]
        found = analysis.run_many(graphs, options) if analysis.run_many and len(graphs) > 1 else None
    if found is None:
        return None
    tables = _described(step, found.tables, found.figures)
    part = Part(
        [each * done for each, done in zip(fingerprints, found.done.tolist(), strict=True)],
        tables,
        starts | found.starts,
    )
    for index in np.flatnonzero(found.done).tolist() if context.running.verify else ():
        own = {name: part.rows(name, index, index + 1) for name in found.tables}
        summary = {name: values[index : index + 1].tolist()[0] for name, values in found.figures.items()}
        part = replace(part, verified=_verify(step, graphs[index], Findings("", summary, own), options))
    return part


def _alone(step: str, graph: SignedGraph, fingerprint: str, group: Group, context: Context) -> Part:
    if context.running.device == "auto" and graph.edge_count < EDGES_FOR_A_GPU:
        graph = graph.to(CPU)
    with graph.device.pooled(), explaining_memory(graph.device, f"running {step}"):
        found = ANALYSES[step].run(graph, group.analyses[step], context)
    own = figures_of(found.summary, ANALYSES[step].text_figures)
    figures = {name: np.array([each]) for name, each in own.items() if name not in HOW_IT_RAN}
    tables = _described(step, found.tables, figures)
    checked = replace(found, tables={name: tables[name] for name in found.tables})
    method = _verify(step, graph, checked, group.analyses[step]) if context.running.verify else ""
    starts = {name: starts_of(np.array([row_count(columns)])) for name, columns in tables.items() if columns}
    return Part([fingerprint], {name: tables[name] for name in starts}, starts, method).in_arrow()


def _in_one_piece(parts: list[Part]) -> Part:
    whole = stacked([(part, 0) for part in parts])
    return replace(
        whole,
        tables={
            table: {
                name: replace(each, values=each.values.combine_chunks()) for name, each in columns.items()
            }
            for table, columns in whole.tables.items()
        },
    )


def _graph_tables(graphs: ManyGraphs) -> dict[str, Columns]:
    union, nodes = graphs.union, graphs.union.node_columns()
    figures = {
        "rows": np.diff(graphs.row_starts),
        "nodes": np.diff(graphs.vertex_starts),
        "edges": np.diff(graphs.edge_starts),
        "negative_edges": sums_within(to_host(union.edges.sign) < 0, graphs.edge_starts),
        "components": np.diff(graphs.component_starts),
        "conflicting_pairs": sums_within(to_host(union.edges.conflict), graphs.edge_starts),
    }
    nodes["component"] = replace(nodes["component"], values=graphs.component)
    return {"nodes": nodes, "edges": union.edge_columns(), FIGURES: described(figures, GRAPH_FIGURES)}


def _described(step: str, tables: Mapping[str, Any], figures: Mapping[str, np.ndarray]) -> dict[str, Columns]:
    declared = ANALYSES[step].columns
    columns = {
        column_name(f"{step}.{name}"): Column(
            text_array(values.tolist()) if values.dtype.kind in "OU" else values,
            f"{step}.{name} in the summary of this partition alone",
        )
        for name, values in figures.items()
    }
    return {name: described(each, declared[name]) for name, each in tables.items()} | {FIGURES: columns}


def _verify(step: str, graph: SignedGraph, findings: Findings, options: Options) -> str:
    from ...algorithms.verification.checks import check_components

    check_components(graph)
    return str(ANALYSES[step].verify(graph, findings, options)["method"])
