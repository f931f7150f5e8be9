"""What stands behind the typed Python calls: their job, and the result that they return."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..core.addresses import Address
from ..core.comparison import Comparison
from ..core.errors import UsageError
from ..core.log import messages_as_asked
from ..core.messages import warn
from ..core.paths import Location, location
from ..jobs.extras import make_extra
from ..jobs.job import Job
from ..jobs.runner import Outcome, run_input
from ..storage.saved import SavedResult, load
from .result import Result

Compared = TypeVar("Compared", bound=Comparison)


def analyse(name: str, graph: Any, keywords: Mapping[str, Any]) -> Result:
    """Run an analysis of one graph. `keywords` has its options, and may have `output` and `client`."""
    job = Job.single(name, [graph], keywords.get("output"), keywords)
    saved, graphs = _run(job, keywords.get("client"))
    return Result(saved, name, next(iter(graphs), None), job.steps)


def compare(name: str, graphs: Sequence[Any], keywords: Mapping[str, Any], kind: type[Compared]) -> Compared:
    """Run an analysis of several graphs."""
    if not graphs:
        raise UsageError("give at least one graph")
    saved, read = _run(Job.single(name, graphs, keywords.get("output"), keywords), None)
    whole, record = saved.summary, saved.summary["analyses"][name]
    tables = {table: saved.table(table) for table in record["tables"]}
    timings, config = whole["timings"], whole["config"]
    return kind(
        record["headline"], whole[name], tables, timings, read[0].device, record["exit_code"], config, saved
    )


def write_extra(kind: str, results: Any, output: Any, overwrite: bool) -> list[Location]:
    """Write one kind of report or export: to `output`, the results' own folder, or the working directory."""
    elsewhere = None if output is None else location(output)
    if isinstance(results, Result | Comparison):
        if elsewhere is None and results.config.get("output"):
            return make_extra(kind, load(results.config["output"]), None, overwrite)
        return make_extra(kind, results._saved, elsewhere or Path(), overwrite)
    if not isinstance(results, str | os.PathLike | Address | SavedResult):
        raise UsageError(f"results must be a result or an output folder, not {type(results).__name__}")
    return make_extra(
        kind, results if isinstance(results, SavedResult) else load(results), elsewhere, overwrite
    )


def _run(job: Job, client: Any) -> Outcome:
    with messages_as_asked(job.messages):
        outcome = run_input(job, client, wants_graphs=True)
        if outcome.saved.failure:
            warn(outcome.saved.failure)
    return outcome
