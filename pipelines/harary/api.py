"""The Python calls. Their keywords are the command line's flags, with underscores."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .core.errors import UsageError
from .core.graph import SignedGraph
from .core.options.base import reject_unknown
from .core.options.generate import GenerateOptions
from .core.options.output import ExportFormat, OutputOptions
from .core.options.reading import ReadOptions
from .core.options.running import RunOptions
from .core.paths import user_path
from .core.result import Result
from .core.tables import side_by_side
from .jobs.comparison import compare, compare_into_folder
from .jobs.config import load_config
from .jobs.extras import make_extra
from .jobs.job import Input, Job
from .jobs.partition import ATTRIBUTES, InputRun
from .jobs.runner import JobOutcome, run_job
from .jobs.sources import device_for, read_input
from .storage.results import stored_result

if TYPE_CHECKING:
    from .analyses.isomorphism import Classes, Verdict
    from .jobs.synthetic import Generated

PathLike = str | os.PathLike[str]


def read(source: Any, *, device: str = "auto", **options: Any) -> SignedGraph:
    """Read and clean a signed graph.

    `source` is a file, folder or glob; a pandas, Polars, Arrow or cuDF frame; a SciPy matrix; or a NetworkX
    or cuGraph graph. `options` are the reading flags, such as `duplicates="sum"`.
    """
    entry = _entry(Input(source, ReadOptions.parse(options)))
    return read_input(entry, device_for(entry, {}, RunOptions.parse({"device": device}).device))


def balance(
    graph: Any,
    trees: int | None = None,
    *,
    output: PathLike | None = None,
    client: Any = None,
    **options: Any,
) -> Result:
    """Who stands with the majority, and which ties are contested: `nodes`, `edges` and `trees`.

    `graph` is a `SignedGraph` or anything that `read` takes. `trees` defaults to 1,000. With `output`, the
    tables are written there too, and an interrupted run resumes. `client` is a Dask client to spread the
    trees over.
    """
    return _analyse("balance", graph, output, options | ({} if trees is None else {"trees": trees}), client)


def frustration(graph: Any, *, output: PathLike | None = None, **options: Any) -> Result:
    """Proved bounds on the fewest signs whose change balances the graph: `nodes`, `edges` and `cycles`."""
    return _analyse("frustration", graph, output, options)


def match(graph: Any, *, output: PathLike | None = None, **options: Any) -> Result:
    """Pairs of vertices along heavy positive edges: `nodes` and `edges`."""
    return _analyse("match", graph, output, options)


def cluster(graph: Any, *, output: PathLike | None = None, **options: Any) -> Result:
    """Factions, their number not given in advance: `nodes`, `edges` and `clusters`."""
    return _analyse("cluster", graph, output, options)


def isomorphic(a: Any, b: Any, *, output: PathLike | None = None, **options: Any) -> "Verdict":
    """Whether two graphs are the same up to relabelling: `answer`, `reason`, and for a yes, `mapping`."""
    return _compare("isomorphic", [a, b], output, options)


def classes(graphs: Iterable[Any] | PathLike, *, output: PathLike | None = None, **options: Any) -> "Classes":
    """Sort graphs, or files of many graphs, into isomorphism classes: `classes`."""
    sources = [graphs] if isinstance(graphs, str | os.PathLike | SignedGraph) else list(graphs)
    return _compare("classes", sources, output, options)


def run(config: PathLike, overrides: Mapping[str, Any] | None = None, *, client: Any = None) -> JobOutcome:
    """Run a config file. `overrides` are as `--set`. In a batch, the outcome lists the inputs that failed."""
    texts = [f"{key}={_as_text(value)}" for key, value in (overrides or {}).items()]
    return run_job(load_config(config, texts), client)


def generate(**options: Any) -> "Generated":
    """A seeded signed graph with planted factions: `edges`, and the `truth`."""
    from .jobs import synthetic

    return synthetic.generate(GenerateOptions.parse(options))


def write_report(results: PathLike, output: PathLike | None = None, *, overwrite: bool = False) -> Path:
    """Write `report.html` for the output folder `results`: into it, or into the folder `output`."""
    return make_extra("report", results, _folder(output), overwrite)[0]


def export(
    results: PathLike, to: ExportFormat = "csv", output: PathLike | None = None, *, overwrite: bool = False
) -> list[Path]:
    """Export the output folder `results` as CSV or GraphML: into it, or into the folder `output`."""
    reject_unknown([to], OutputOptions(export="both").extras, kind="format")
    return make_extra(to, results, _folder(output), overwrite)


def _folder(output: PathLike | None) -> Path | None:
    return None if output is None else user_path(output)


def _job(name: str, sources: Sequence[Any], output: PathLike | None, options: Mapping[str, Any]) -> Job:
    job = Job.single(name, sources, output, options)
    return replace(job, inputs=tuple(map(_entry, job.inputs)))


def _entry(entry: Input) -> Input:
    """A graph that is already read keeps the options that it was read with."""
    if not isinstance(entry.source, SignedGraph):
        return entry
    for key in entry.reading.model_fields_set:
        if getattr(entry.reading, key) != getattr(entry.source.options, key):
            raise UsageError(f"this graph is already read and cleaned; give {key} to harary.read instead")
    return replace(entry, reading=entry.source.options)


def _analyse(
    name: str, graph: Any, output: PathLike | None, options: Mapping[str, Any], client: Any = None
) -> Result:
    job = _job(name, [graph], output, options)
    input_run = InputRun(job, job.inputs[0], client)
    if output is None:
        results = input_run.in_memory()
    else:
        saved, results = input_run.into_folder(), input_run.results
        for step in {name, ATTRIBUTES} & saved.summary["analyses"].keys() - results.keys():
            results[step] = stored_result(saved, step, input_run.graph())
    columns = [results[step].node_columns for step in (name, ATTRIBUTES) if step in results]
    return replace(results[name], node_columns=side_by_side(*columns), timings=input_run.timings)


def _compare(name: str, sources: Sequence[Any], output: PathLike | None, options: Mapping[str, Any]) -> Any:
    if not sources:
        raise UsageError("give at least one graph")
    job = _job(name, sources, output, options)
    results = {} if output is None else compare_into_folder(job)[1]
    return results[name] if results else compare(job, name)


def _as_text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, os.PathLike):
        return str(user_path(value).absolute())  # so that a leading bracket starts no list
    return "null" if value is None else str(value)
