"""Every way in which a user can run an analysis, through public interfaces alone. Each gives an `Outcome`."""

import json
import re
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow.compute as pc
import yaml
from typer.testing import CliRunner

import harary
from harary.cli.commands import build_app

COMPARISONS = ("isomorphic", "classes")


@dataclass
class Outcome:
    tables: dict
    answer: str
    warnings: list
    exit_code: int | None = None  # of a command for one analysis

    @property
    def kinds_of_warning(self):
        """The warnings without their counts, which a job with partitions adds up."""
        return sorted(re.sub(r"\d[\d,]*", "N", each) for each in self.warnings)

    def within(self, **keys):
        """The outcome of one partition."""
        tables = {
            name: table for name, table in self.tables.items() if name not in ("overview", "fingerprints")
        }
        for key, value in keys.items():
            tables = {
                name: each.filter(pc.field(key) == value).drop_columns(key) for name, each in tables.items()
            }
        return replace(self, tables=tables)


@dataclass
class Case:
    """An analysis with its options, on `graph.csv` in the folder `inputs`, or on that group of `log.csv`."""

    name: str
    options: dict
    inputs: Path
    output: Path
    shared: dict = field(default_factory=dict)  # the options that are not the analysis's own
    client: object = None

    @property
    def files(self):
        return [self.inputs / name for name in ["graph.csv", "other.csv"][: 1 + (self.name in COMPARISONS)]]

    def sharing(self, **options):
        return replace(self, shared=self.shared | options)


def write_inputs(folder, rows):
    """The graph, a copy with other ids and its rows reversed, and a log that interleaves the two."""
    other = [(100 - source, 100 - target, value) for source, target, value in reversed(rows)]
    log = [row for ours, theirs in zip(rows, other, strict=True) for row in [(*theirs, "a"), (*ours, "b")]]
    for name, lines in {"graph": rows, "other": other, "log": log}.items():
        header = ["source", "target", "weight", "group"][: len(lines[0])]
        (folder / f"{name}.csv").write_text(
            "".join(",".join(map(str, row)) + "\n" for row in [header, *lines])
        )
    return folder


def _tables_in(folder):
    saved = harary.load(folder)
    return {name: saved.table(name) for name in saved.table_names}


def _invoked(case, *words):
    result = CliRunner().invoke(build_app(words[0]), [*map(str, words), "--log-format=json"])
    assert result.exit_code in (0, 1, 3), result.output
    events = [json.loads(line) for line in result.stderr.splitlines()]
    assert events[-1]["exit_code"] == result.exit_code
    said = [event["message"] for event in events if event["event"] == "warning"]
    return Outcome(_tables_in(case.output), result.stdout, said, result.exit_code)


def command(case, files=None):
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in (case.options | case.shared).items()
    ]
    return _invoked(case, case.name, *(files or case.files), "-o", case.output, *flags)


def config(case):
    files = list(map(str, case.files))
    job = {"inputs": files} if case.name in COMPARISONS else {"input": files[0]}
    job |= {"output": str(case.output), "analyses": {case.name: case.options}} | case.shared
    (file := case.output.with_suffix(".yaml")).write_text(yaml.safe_dump(job))
    outcome = _invoked(case, "run", file)
    assert outcome.exit_code == 0  # a config exits with 0 whatever its analyses answer
    return replace(outcome, exit_code=None)


def python(case, files=None):
    graphs = [case.files] if case.name == "classes" else files or case.files
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = getattr(harary, case.name.replace("-", "_"))(*graphs, **case.options, **case.shared)
    shared = {} if case.name in COMPARISONS else {"nodes": result.nodes, "edges": result.edges}
    said = [str(each.message) for each in caught if each.category is harary.HararyWarning]
    return Outcome(shared | result.tables, result.headline, said)


def partitions(case, way=command):
    return way(case.sharing(by="group"), [case.inputs / "log.csv"]).within(group="b")


def sweep(case):
    return config(case.sharing(sweep={"threshold": [0.25, 0]})).within(threshold=0)


def on_dask(way):
    return lambda case: way(case.sharing(scheduler=case.client.scheduler.address))


WAYS = {
    "command": command,
    "config": config,
    "python": python,
    "python, saved": lambda case: python(case.sharing(output=case.output)),
    "config on dask": on_dask(config),
}
WAYS_OF_ONE_GRAPH = {
    "partitions": partitions,
    "partitions from python": lambda case: partitions(case, python),
    "sweep": sweep,
    "command on dask": on_dask(command),
    "python on dask": lambda case: python(case.sharing(client=case.client)),
    "partitions on dask": on_dask(partitions),
}


def ways_of(name):
    return WAYS | ({} if name in COMPARISONS else WAYS_OF_ONE_GRAPH)
