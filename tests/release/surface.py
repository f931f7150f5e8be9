"""Describes what programs can rely on, as plain data. Run under a release, it prints that release's pin."""

import inspect
import json
import sys
import tempfile
import warnings
from dataclasses import fields, is_dataclass
from hashlib import sha256
from pathlib import Path

import pyarrow as pa
import typer
from typer.testing import CliRunner

import harary
from harary.cli.commands import app

ROWS = [(1, 2, 1), (2, 3, 1), (1, 3, -1), (3, 4, -2), (4, 5, 3), (8, 9, 1)]
MEASURED = {"timings", "versions", "path", "output", "bytes"}


def surface():
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        returned = _returned(Path(folder))
        return {
            "parameters": {name: _parameters(getattr(harary, name)) for name in harary.__all__},
            "returned": {call: _described(value) for call, value in returned.items()},
            "commands": {name: _flags(each) for name, each in typer.main.get_command(app).commands.items()},
            "config": _keys(json.loads(CliRunner().invoke(app, ["schema"]).stdout)),
        }


def _returned(folder):
    (folder / "in.csv").write_text("".join(f"{a},{b},{value}\n" for a, b, value in ROWS))
    (folder / "job.yaml").write_text("inputs: [in.csv]\noutput: out\nanalyses: [match, classes]")
    graph = harary.read(ROWS)
    analyses = ("balance", "frustration", "match", "cluster")
    return {
        "read": graph,
        **{name: getattr(harary, name)(graph) for name in analyses},
        **{f"{name}, bipartite": getattr(harary, name)(ROWS, bipartite=True) for name in analyses},
        "balance, sampled": harary.balance(graph, 8, sampler="uniform", components="all"),
        "isomorphic": harary.isomorphic(graph, graph, switching=True),
        "classes": harary.classes([graph, ROWS[:3], ROWS]),
        "generate": harary.generate(nodes=5),
        "run": harary.run(folder / "job.yaml"),
        "load": harary.load(folder / "out" / "in"),
        "write_report": {"file": harary.write_report(folder / "out" / "in").name},
        "export": {"files": [file.name for file in harary.export(folder / "out" / "in")]},
    }


def _parameters(public):
    """Those that can be given by position, by their position, and the others by name."""
    if inspect.isclass(public) and issubclass(public, BaseException):
        return {"bases": dict.fromkeys(each.__name__ for each in public.__mro__)} | {
            "exit_code": getattr(public, "exit_code", None)
        }
    given = inspect.signature(public).parameters.values() if callable(public) else []
    return {
        each.name: at if each.kind == each.POSITIONAL_OR_KEYWORD else None
        for at, each in enumerate(given)
        if each.kind != each.VAR_KEYWORD
    }


def _described(value, top=True):
    if isinstance(value, pa.Table):
        columns = [f"{f.name} ({f.type}): {f.metadata[b'description'].decode()}" for f in value.schema]
        rows = json.dumps(value.drop_columns(_paths(value)).to_pydict())
        return {"columns": columns, "rows": rows if len(value) < 20 else sha256(rows.encode()).hexdigest()}
    if isinstance(value, dict):
        return {key: None if key in MEASURED else _described(each, False) for key, each in value.items()}
    if isinstance(value, list | int | float | str | None):
        return value
    if not top:
        return "method" if callable(value) else type(value).__name__
    names = {*dir(value), *getattr(value, "tables", ()), *getattr(value, "table_names", ())}
    attributes = {name: getattr(value, name) for name in sorted(names) if not name.startswith("_")}
    described = _described(attributes) | {"class": type(value).__name__}
    return described | {"fields": dict.fromkeys(f.name for f in fields(value)) if is_dataclass(value) else {}}


def _paths(table):
    return ["path"] if "path" in table.column_names else []


def _flags(command):
    return {
        spelling: {"default": each.default}
        for each in command.params
        for spelling in [*each.opts, *each.secondary_opts]
    }


def _keys(schema):
    """Each key that a config may hold, with its default, its choices and the keys below it."""
    keys = {
        name: _keys(each) for name, each in (schema.get("properties", {}) | schema.get("$defs", {})).items()
    }
    keys |= dict.fromkeys(schema.get("enum", ()))
    for choice in schema.get("anyOf", ()):
        keys |= _keys(choice)
    return keys | ({"default": schema["default"]} if "default" in schema else {})


if __name__ == "__main__":
    json.dump(surface(), sys.stdout, indent=1)
