"""The commands. Their help is in `help.py`."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer

from ..core.cuda_start import start_cuda
from ..core.errors import RunError, UsageError
from ..core.log import messages_as_asked
from ..core.messages import note
from ..core.options.diffing import DiffOptions
from ..core.options.generate import GenerateOptions
from ..core.options.output import ExportFormat, FigureFormat
from ..core.options.reading import ReadOptions
from ..core.options.running import RunOptions
from ..core.paths import Location, location, user_path
from ..jobs.job import Job, option_groups
from ..jobs.registry import ANALYSES
from .flags import Command, with_flags
from .help import PlainCommand, help_by_command
from .process import answer, as_process
from .root import make_app

Flags = dict[str, Any]
Edges = Annotated[
    str, typer.Argument(metavar="EDGES", help="A graph file, folder, glob or address; - is standard input.")
]
Results = Annotated[str, typer.Argument(metavar="DIR", help="An output folder.")]
Output = Annotated[str, typer.Option("--output", "-o", metavar="DIR", help="The folder for the results.")]
Elsewhere = Annotated[
    str | None, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that exist.")]


def build_app(command: str | None = None) -> typer.Typer:
    """The whole program, or only as much as one `command` needs."""
    app, helps = make_app(), help_by_command()
    for name in [command] if command in helps else helps:
        function = _analysis_command(name) if name in ANALYSES else globals()[name]
        app.command(name, cls=PlainCommand, **helps[name])(as_process(function))
    return app


def run(
    config: Annotated[str, typer.Argument(metavar="CONFIG.yaml", help="The job's config.")],
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a key of the config.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the inputs and the output, and print the plan.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Short for --set overwrite=true.")] = False,
) -> None:
    from ..jobs.config import load_config

    job = load_config(config, [*(overrides or []), *["overwrite=true"] * overwrite])
    if dry_run:
        with messages_as_asked(job.messages):
            return _print_plan(job)
    from ..jobs.many_inputs import run_job

    outcome = run_job(job)
    answer(outcome)
    if outcome.failures:
        raise RunError(
            _listed(f"{len(outcome.failures)} failed:", [f"{k}: {v}" for k, v in outcome.failures.items()])
        )
    return None


def _print_plan(job: Job) -> None:
    import yaml

    from ..jobs.dry_run import check_inputs, check_outputs

    answer(yaml.safe_dump(job.resolved(), sort_keys=False, allow_unicode=True).rstrip())
    if problems := check_inputs(job):
        raise UsageError(_listed(f"{len(problems)} of {len(job.inputs)} inputs cannot be read:", problems))
    if problems := check_outputs(job):
        raise UsageError(_listed("the job would stop:", problems))
    note(f"Checked {len(job.inputs)} input{'s' * (len(job.inputs) > 1)} and the output. Nothing was run.")


def _listed(heading: str, items: list[str]) -> str:
    return "\n  ".join([heading, *items])


@with_flags({"Running": RunOptions, "Reading": ReadOptions}, only=("device",))
def inspect(
    edges: Edges,
    as_json: Annotated[bool, typer.Option("--json", help="Print the form that summary.json has.")] = False,
    *,
    flags: Flags,
) -> None:
    from ..graphs.reading import checksum_of
    from ..graphs.summary import describe
    from ..jobs.sources import read_input
    from ..storage.summary import base_summary, input_summary

    job = Job.single(None, [edges], None, flags)
    (graph,) = read_input(job, None, True, {}).subjects
    if not as_json:
        return answer(describe(graph))
    summary = base_summary({"input": job.inputs[0].resolved()}, graph.device.name)
    read = {"input": input_summary(graph.origin, checksum_of(graph)), "graph": graph.summary}
    return answer(json.dumps(summary | read, indent=2))


def _analysis_command(name: str) -> Command:
    def one(edges: Edges, output: Output, flags: Flags) -> int:
        return _analyse(name, Job.single(name, [edges], output, flags))

    def pair(
        a: Annotated[str, typer.Argument()],
        b: Annotated[str, typer.Argument()],
        output: Elsewhere = None,
        *,
        flags: Flags,
    ) -> int:
        return _analyse(name, Job.single(name, [a, b], output, flags))

    def many(
        files: Annotated[list[str], typer.Argument(metavar="FILE...")], output: Output, flags: Flags
    ) -> int:
        return _analyse(name, Job.single(name, files, output, flags))

    commands: dict[str, Command] = {"one": one, "pair": pair, "many": many}
    return with_flags({key: group for key, group in option_groups(name).items() if key != "Messages"})(
        commands[ANALYSES[name].inputs]
    )


def _analyse(name: str, job: Job) -> int:
    if job.running.device == "gpu" and job.cluster.workers is None and job.cluster.scheduler is None:
        start_cuda()
    from ..jobs.outcome import exit_code
    from ..jobs.runner import run_input

    saved = run_input(job).saved
    answer(saved.describe([name]) if job.output else saved.headline)
    if saved.failure:
        raise RunError(saved.failure)
    return exit_code(saved, name)


@with_flags({"Running": RunOptions}, only=("device", "overwrite"))
def graphbplus(
    source: Annotated[str, typer.Argument(metavar="IN.csv", help="A header, then source,target,sign rows.")],
    trees: Annotated[int, typer.Argument(metavar="TREES", help="Spanning trees to draw.")],
    target: Annotated[str, typer.Argument(metavar="OUT.csv", help="The file to write.")],
    flags: Flags,
) -> None:
    from ..jobs.graphbplus import run_graphbplus

    run_graphbplus(location(source), trees, user_path(target), RunOptions.parse(flags))
    answer(f"Wrote {target}")


@with_flags({"Diff": DiffOptions})
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The earlier output folder.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The later output folder.")],
    output: Output,
    flags: Flags,
) -> None:
    from ..jobs.diffing import run_diff
    from ..jobs.diffing.kinds import load_one

    answer(run_diff(load_one(old), load_one(new), location(output), DiffOptions.parse(flags)))


def report(
    results: Results,
    output: Elsewhere = None,
    overwrite: Overwrite = False,
    figures: Annotated[FigureFormat | None, typer.Option(help="Also save each chart as a file.")] = None,
) -> None:
    for kind in filter(None, ["report", figures]):
        _make_extra(kind, results, output, overwrite)


def export(
    results: Results,
    to: Annotated[ExportFormat, typer.Option(help="CSV for spreadsheets, or GraphML for Gephi.")] = "csv",
    output: Elsewhere = None,
    overwrite: Overwrite = False,
) -> None:
    _make_extra(to, results, output, overwrite)


def _make_extra(kind: str, results: str, output: str | None, overwrite: bool) -> None:
    from ..jobs.extras import make_extra
    from ..storage.saved import load

    _print_files(make_extra(kind, load(results), location(output) if output else None, overwrite))


@with_flags({"Graph": GenerateOptions})
def generate(
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .parquet file.")],
    overwrite: Overwrite = False,
    *,
    flags: Flags,
) -> None:
    options = GenerateOptions.parse(flags)
    from ..graphs import synthetic
    from ..jobs.generated import Generated, output_paths

    output_paths(output, overwrite)  # refuses before the work
    _print_files(Generated(*synthetic.generate(options)).write(output, overwrite))


def _print_files(files: Sequence[Location]) -> None:
    answer(f"Wrote {', '.join(map(str, files)) or 'no figure, since the report has no chart'}")


def schema() -> None:
    from ..jobs.config.schema import config_schema

    answer(json.dumps(config_schema(), indent=2))


def warm(
    analyses: Annotated[
        list[str] | None, typer.Argument(metavar="ANALYSIS", help="Only these. Unset, all.")
    ] = None,
    device: Annotated[
        Literal["auto", "cpu", "gpu"], typer.Option(help="auto is the CPU, and also the GPU if there is one.")
    ] = "auto",
) -> None:
    from ..jobs.warming import warm_caches

    devices = warm_caches(analyses or (), device)
    answer(f"The kernels are compiled for the {' and the '.join(map(str.upper, devices))}.")


def doctor() -> None:
    from .doctor import examine

    for line in examine():
        answer(line)
