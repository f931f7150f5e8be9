"""What stands behind the typed Python calls: their job and the result that they return."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..core.addresses import Address
from ..core.columns import Columns, from_arrow, side_by_side, to_arrow
from ..core.comparison import Comparison
from ..core.errors import UsageError
from ..core.log import messages_as_asked
from ..core.messages import warn
from ..core.paths import Location, location
from ..core.result import Result
from ..storage.results import SHARED
from ..storage.saved import SavedResult, UnsavedResult, load
from ..storage.summary import base_summary, graph_summary
from .extras import make_extra
from .job import Job
from .partition import PartitionRun
from .registry import ANALYSES

Compared = TypeVar("Compared", bound=Comparison)


def analyse(name: str, graph: Any, keywords: Mapping[str, Any]) -> Result:
    """Run an analysis of one graph. `keywords` has its options, and may have `output` and `client`."""
    job = Job.single(name, [graph], keywords.get("output"), keywords)
    result = (_analyse_split if job.is_split else _analyse_whole)(name, job, keywords.get("client"))
    vars(result)["_charts_of"] = _charts_of
    return result


def _charts_of(result: Result) -> Iterable[Any]:
    from ..report import charts_of

    return charts_of(_unsaved(result), ANALYSES.values()).values()


def _analyse_whole(name: str, job: Job, client: Any) -> Result:
    run = _run(job, client)
    own = run.found[name]
    nodes, edges = (
        side_by_side(*(each.tables.get(table, {}) for each in run.found.values())) for table in SHARED
    )
    tables = {
        table: to_arrow(columns)
        for each in run.found.values()
        for table, columns in each.tables.items()
        if table not in SHARED
    }
    return Result(
        run.graphs[0], own.headline, own.summary, nodes, edges, tables, run.timings, run.partition.config
    )


class SplitResult(Result):
    """The `Result` of a call with `by` or `window`. Its tables start with the keys, and `overview` is one.

    It has no one `graph`. Its `summary` is the section `partitions` of summary.json.
    """

    def __init__(self, saved: SavedResult, name: str) -> None:
        self.saved, summary = saved, saved.summary
        self.headline, self.summary = summary["analyses"][name]["headline"], summary["partitions"]
        self.tables = {table: getattr(saved, table) for table in saved.table_names if table not in SHARED}
        self.timings, self.config = summary["timings"], summary["config"]

    def _columns(self, table: str) -> Columns:
        return from_arrow(getattr(self.saved, table)) if table in SHARED else super()._columns(table)


def _analyse_split(name: str, job: Job, client: Any) -> Result:
    from .splitting.run import SplitRun

    run = SplitRun(job, job.partitions()[0], client)
    with messages_as_asked(job.messages):
        saved = run.into_folder(hold=False) if job.output else run.in_memory()
        if saved.failure:
            warn(saved.failure)
    return SplitResult(saved, name)


def compare(name: str, graphs: Sequence[Any], keywords: Mapping[str, Any], kind: type[Compared]) -> Compared:
    """Run an analysis of several graphs."""
    if not graphs:
        raise UsageError("give at least one graph")
    run = _run(Job.single(name, graphs, keywords.get("output"), keywords), None)
    own = run.found[name]
    tables = {table: to_arrow(columns) for table, columns in own.tables.items()}
    return kind(
        own.headline,
        own.summary,
        tables,
        run.timings,
        run.graphs[0].device,
        own.exit_code,
        run.partition.config,
    )


def write_extra(kind: str, results: Any, output: Any, overwrite: bool) -> list[Location]:
    """Without `output`, the files go into the results' own folder, or else the working directory."""
    elsewhere = None if output is None else location(output)
    if isinstance(results, Result | Comparison):
        if elsewhere is None and results.config.get("output"):
            return make_extra(kind, load(results.config["output"]), None, overwrite)
        return make_extra(kind, _unsaved(results), elsewhere or Path(), overwrite)
    if not isinstance(results, str | os.PathLike | Address | SavedResult):
        raise UsageError(f"results must be a result or an output folder, not {type(results).__name__}")
    return make_extra(
        kind, results if isinstance(results, SavedResult) else load(results), elsewhere, overwrite
    )


def _run(job: Job, client: Any) -> PartitionRun:
    run = PartitionRun(job, job.partitions()[0], client)
    with messages_as_asked(job.messages):
        run.hold()
    return run


def _unsaved(result: Result | Comparison) -> SavedResult:
    """What the result's folder would hold."""
    if isinstance(result, SplitResult):
        return result.saved
    config: dict[str, Any] = {"analyses": {}} | result.config
    tables = dict(result.tables)
    if isinstance(result, Result):
        summary = base_summary({"input": dict(result.graph.options)} | config, result.graph.device.name)
        summary |= graph_summary(result.graph, result.graph.origin.checksum)
        tables = {"nodes": result.nodes, "edges": result.edges} | tables
    else:
        summary = base_summary(config, result.device.name)
    summary |= dict.fromkeys(config["analyses"], result.summary)
    return UnsavedResult(
        summary | {"analyses": {name: {"headline": result.headline} for name in config["analyses"]}}, tables
    )
