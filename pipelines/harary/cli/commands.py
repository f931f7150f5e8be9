"""The commands. Their help is in `options/purposes.py`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import RunError, UsageError
from ..core.options.generate import GenerateOptions
from ..core.options.output import ExportFormat
from ..core.options.reading import ReadOptions
from ..core.options.running import RunOptions
from ..jobs.job import Input, Job
from ..jobs.registry import ANALYSES, Analysis
from .flags import Command, with_flags
from .help import HELP
from .process import answer, as_process, tell
from .root import make_app

app = make_app()

Flags = dict[str, Any]
Edges = Annotated[
    str, typer.Argument(metavar="EDGES", help="An edge list or graph file, a folder, or a glob.")
]
Results = Annotated[Path, typer.Argument(metavar="DIR", help="An output folder.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the results.")]
Elsewhere = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that exist.")]


def _command(function: Command, name: str | None = None) -> None:
    app.command(name, help=HELP[name or function.__name__])(as_process(function))


@_command
def run(
    config: Annotated[Path, typer.Argument(metavar="CONFIG.yaml", help="The job's config.")],
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a key of the config.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check every input and print the plan.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Short for --set overwrite=true.")] = False,
) -> None:
    from ..jobs.config import load_config

    job = load_config(config, [*(overrides or []), *["overwrite=true"] * overwrite])
    if dry_run:
        return _print_plan(job)
    from ..jobs.runner import run_job

    outcome = run_job(job)
    answer(outcome)
    if outcome.failures:
        raise RunError(
            _listed(f"{len(outcome.failures)} failed:", [f"{k}: {v}" for k, v in outcome.failures.items()])
        )
    return None


def _print_plan(job: Job) -> None:
    import yaml

    from ..jobs.dry_run import check_job

    plan, problems = check_job(job)
    answer(yaml.safe_dump(plan, sort_keys=False, allow_unicode=True).rstrip())
    if problems:
        raise UsageError(_listed(f"{len(problems)} of {len(job.inputs)} inputs cannot be read:", problems))
    tell(f"Checked {len(job.inputs)} input{'s' * (len(job.inputs) > 1)}. Nothing was run.")


def _listed(heading: str, items: list[str]) -> str:
    return "\n  ".join([heading, *items])


@_command
@with_flags({"Running": RunOptions, "Reading": ReadOptions}, only=("device",))
def inspect(
    edges: Edges,
    as_json: Annotated[bool, typer.Option("--json", help="Print the form that summary.json has.")] = False,
    *,
    flags: Flags,
) -> None:
    from .. import io
    from ..jobs.sources import checksum_of, device_for
    from ..storage.summary import base_summary, graph_summary

    entry = Input(edges, ReadOptions.parse(ReadOptions.pick(flags)))
    graph = io.read(edges, entry.reading, device_for(entry, {}, flags.get("device", "auto")))
    if not as_json:
        return answer(io.describe(graph))
    summary = base_summary({"input": entry.resolved()}, graph.device.name)
    return answer(json.dumps(summary | graph_summary(graph, checksum_of(graph)), indent=2))


def _analysis_command(analysis: Analysis) -> Command:
    def analyse(edges: Edges, output: Output, flags: Flags) -> None:
        job = Job.single(analysis.name, [edges], output, flags)
        from ..jobs.partition import InputRun

        answer(InputRun(job, job.inputs[0]).into_folder().describe([analysis.name]))

    def isomorphic(
        a: Annotated[str, typer.Argument()],
        b: Annotated[str, typer.Argument()],
        output: Elsewhere = None,
        *,
        flags: Flags,
    ) -> int:
        return _compare(Job.single(analysis.name, [a, b], output, flags), analysis.name)

    def classes(
        files: Annotated[list[str], typer.Argument(metavar="FILE...")], output: Output, flags: Flags
    ) -> int:
        return _compare(Job.single(analysis.name, files, output, flags), analysis.name)

    commands: dict[str, Command] = {"isomorphic": isomorphic, "classes": classes}
    return with_flags(analysis.groups)(commands.get(analysis.name, analyse))


def _compare(job: Job, name: str) -> int:
    from ..jobs.comparison import compare, compare_into_folder

    if job.output is None:
        result = compare(job, name)
        answer(result.headline)
        return int(result.exit_code)
    saved, _ = compare_into_folder(job)
    answer(saved.describe([name]))
    return int(saved.summary["analyses"][name]["exit_code"])


for _analysis in ANALYSES.values():
    _command(_analysis_command(_analysis), _analysis.name)


@_command
@with_flags({"Running": RunOptions}, only=("device", "overwrite"))
def graphbplus(
    source: Annotated[Path, typer.Argument(metavar="IN.csv", help="A header, then source,target,sign rows.")],
    trees: Annotated[int, typer.Argument(metavar="TREES", help="Spanning trees to draw.")],
    target: Annotated[Path, typer.Argument(metavar="OUT.csv", help="The file to write.")],
    flags: Flags,
) -> None:
    from ..jobs.graphbplus import run_graphbplus

    run_graphbplus(source, trees, target, RunOptions.parse(flags))
    answer(f"Wrote {target}")


@_command
def report(results: Results, output: Elsewhere = None, overwrite: Overwrite = False) -> None:
    from ..jobs.extras import make_extra

    _print_files(make_extra("report", results, output, overwrite))


@_command
def export(
    results: Results,
    to: Annotated[ExportFormat, typer.Option(help="CSV for spreadsheets, or GraphML for Gephi.")] = "csv",
    output: Elsewhere = None,
    overwrite: Overwrite = False,
) -> None:
    from ..jobs.extras import make_extra

    _print_files(make_extra(to, results, output, overwrite))


@_command
@with_flags({"Graph": GenerateOptions})
def generate(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .parquet file.")],
    overwrite: Overwrite = False,
    *,
    flags: Flags,
) -> None:
    options = GenerateOptions.parse(flags)
    from ..jobs import synthetic

    synthetic.output_paths(output, overwrite)  # refuses before the work
    _print_files(synthetic.generate(options).write(output, overwrite))


def _print_files(files: list[Path]) -> None:
    answer(f"Wrote {', '.join(map(str, files))}")


@_command
def schema() -> None:
    from ..jobs.config.schema import config_schema

    answer(json.dumps(config_schema(), indent=2))


@_command
def doctor() -> None:
    from .doctor import examine

    for line in examine():
        answer(line)
