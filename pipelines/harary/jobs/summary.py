"""Makes the `summary.json` of a job's results. The figures of each partition are in the overview instead."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ..core.analysis import Findings
from ..core.arrays import filled
from ..core.columns import Columns, row_count
from ..core.graph import SignedGraph
from ..core.many import GRAPH_FIGURES
from ..core.messages import warn
from ..graphs.warnings import about_conflicts, about_ties
from ..storage.fingerprint import fingerprint
from ..storage.format_1 import GRAPH
from ..storage.saved import SHARED, UnsavedResult
from ..storage.step_results import FIGURES, StepResult
from ..storage.summary import base_summary, input_summary
from .job import ATTRIBUTES, ROW_MAP
from .keys import listed_names
from .outcome import cut_short, exit_code
from .planning import Wanted
from .registry import ANALYSES
from .tables import Joined, joined_tables

MOST_ERRORS = 10


def summarised(
    wanted: Wanted, joined: Joined, computed: int, timings: Mapping[str, float], device: str
) -> UnsavedResult:
    """A job's tables with their summary. `computed` counts the partitions for which this run did work."""
    job, plan, tables = wanted.job, wanted.plan, joined_tables(wanted, joined)
    before = wanted.rerun.summary if plan.staying else {}
    config = job.resolved()
    others = {
        name: each
        for name, each in before.get("config", {}).get("analyses", {}).items()
        if name in plan.steps
    }
    summary = base_summary(config | {"analyses": others | config["analyses"]}, device)
    summary |= (
        {"input": {"checksum": wanted.read.checksum}} if job.compares else _input_and_graph(wanted, tables)
    )
    summary |= {"identity": plan.identity, "timings": before.get("timings", {}) | timings, "analyses": {}}
    if job.is_split:
        summary["partitions"] = _partitions(wanted, joined) | {"computed": computed}
    for name in (name for name in plan.steps if name in joined.steps):
        findings = _findings(name, joined.steps[name], summary.get("partitions"))
        summary[name] = findings.summary
        summary["analyses"][name] = _record(wanted, name, joined, findings, device)
    result = UnsavedResult(summary, tables)
    for name in summary["analyses"].keys() & ANALYSES if job.is_split else ():
        record = summary["analyses"][name]
        record["headline"] = f"{record['headline']} {cut_short(result, name)}".strip()
        record["exit_code"] = exit_code(result, name)
    return result


def _input_and_graph(wanted: Wanted, tables: dict[str, Columns]) -> dict[str, Any]:
    """The sections `input` and `graph`. With partitions, the graph's figures are sums over them."""
    read, settings, origin = wanted.read, wanted.combinations, wanted.read.vertices.origin
    if isinstance(read.vertices, SignedGraph):
        return {"input": input_summary(origin, read.checksum), "graph": read.vertices.summary}
    counts = {
        name: np.maximum(filled(tables[FIGURES][name].to_arrow()), 0)
        if name in tables[FIGURES]
        else np.zeros(wanted.present, int)
        for name in GRAPH_FIGURES
    }
    conflicts = counts["conflicting_pairs"][: wanted.present].reshape(len(settings), -1).sum(axis=1).tolist()
    warnings = [
        message
        for pairs, each in sorted(zip(conflicts, settings, strict=True), key=lambda each: -each[0])
        for message in about_conflicts(pairs, each.reading)
        if not wanted.job.keeps_repeats
    ][:1]
    ties, negative = (
        counts[name][: wanted.present].reshape(len(settings), -1).sum(axis=1).tolist()
        for name in ("edges", "negative_edges")
    )
    warnings += [*chain(*map(about_ties, ties, negative, (each.reading for each in settings)))][:1]
    for message in warnings:
        warn(message)
    origin = replace(origin, warnings=(*origin.warnings, *warnings))
    totals = {name: int(each.sum()) for name, each in counts.items()}
    return {"input": input_summary(origin, read.checksum), "graph": totals}


def _partitions(wanted: Wanted, joined: Joined) -> dict[str, Any]:
    failed = np.flatnonzero([error is not None for error in joined.errors])
    names = listed_names(wanted.keys, failed[:MOST_ERRORS])
    return {
        "keys": wanted.keys.column_names,
        "count": len(wanted.keys),
        "failed": len(failed),
        "errors": [f"{name}: {joined.errors[index]}" for index, name in zip(failed, names, strict=False)],
        "columns": {
            step: {name: list(each) for name, each in found.tables.items()}
            for step, found in joined.steps.items()
            if step != ATTRIBUTES
        },
        "id_type": str(wanted.read.vertices.ids.type),
        "gone": len(wanted.keys) - wanted.present,
    }


def _findings(name: str, found: StepResult, held: dict[str, Any] | None) -> Findings:
    """What a step says of the whole input. `held` is the section `partitions`, if there is one."""
    if name == ROW_MAP and not held:
        return Findings(f"rows.parquet maps {row_count(found.tables['rows']):,} rows to edges.", {}, {})
    if name == ATTRIBUTES or not held:
        assert found.findings is not None
        return found.findings
    count, failed = held["count"], held["failed"]
    done = f"{count - failed:,} of " * bool(failed) + f"{count:,} partition{'s' * (count != 1)}"
    keys = " and ".join(key.replace("window_start", "window") for key in held["keys"] if key != "window_end")
    if name == ROW_MAP:
        return Findings(f"rows.parquet maps the rows of {done}.", {}, {})
    return Findings(f"{name} has results for {done}, by {keys}. The overview has their figures.", {}, {})


def _record(wanted: Wanted, name: str, joined: Joined, findings: Findings, device: str) -> dict[str, Any]:
    """What a summary keeps of a step, so that a later job can recognise it and find its columns."""
    job, step, found = wanted.job, wanted.plan.steps[name], joined.steps[name]
    record = step.record or (
        {"device": device}
        | (
            {"joined_for": list(job.analyses)}
            if name == ATTRIBUTES and name in job.steps
            else {"verified": False}
        )
        | ({"interrupted": True} if findings.stopped_by else {})
    )
    if step.options and job.is_split:  # from which a later job, in any folder, can compute new partitions
        absolute = step.options.with_files(lambda file: file.absolute())
        record = record | {"options": absolute.model_dump(mode="json")}
    if name in ANALYSES and job.is_split:
        record = record | {"verified": bool(found.verified) and {"method": found.verified["method"]}}
    elif found.verified:
        record = record | {
            "verified": (joined.steps[GRAPH].verified if GRAPH in joined.steps else {}) | found.verified
        }
    return record | {
        "fingerprint": fingerprint({**wanted.plan.identity, **step.settings}),
        "settings": step.settings,
        "headline": findings.headline,
        "exit_code": findings.exit_code,
        "columns": {table: list(found.tables.get(table, ())) for table in SHARED},
        "tables": [table for table in found.tables if table not in (*SHARED, FIGURES)],
    }
