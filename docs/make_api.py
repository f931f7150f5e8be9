"""Prints `api.md` from the code: `make docs` writes it, and a test fails if it is stale."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from pydantic.fields import FieldInfo

import harary
from harary.api.signatures import CALL_FIELDS
from harary.core.comparison import Classes, Verdict
from harary.core.graph import GRAPH_COLUMNS
from harary.core.options.diffing import DiffOptions
from harary.core.options.generate import GenerateOptions
from harary.jobs.diffing.changes import COLUMNS as DIFF_COLUMNS
from harary.jobs.generated import Generated
from harary.jobs.job import option_groups
from harary.jobs.many_inputs import JobOutcome
from harary.jobs.registry import ANALYSES
from harary.storage.saved import SavedResult

OPENING = """# API reference

<!-- Written by `make docs`. Edit the code, not this page. -->

What this page lists is public. All else is internal, `harary_kernels` included. Each option is a keyword, a
config key and, with hyphens for underscores, a flag.
"""
ANALYSES_OPENING = """## Analyses

A graph is a `SignedGraph` or anything that `read` takes. One that is already read keeps the reading options
that it was read with. With `output`, the tables are written to that folder too, and an interrupted `balance`
resumes. `client` is a Dask client to run on. Each analysis also takes the [shared options](#shared-options).
"""
SHARED_OPENING = """## Shared options

Every analysis takes the options for running, output, reading and messages. An analysis of one graph also
takes those for a cluster, partitions, rows and attributes.
"""
RETURNED_OPENING = """## What the functions return

An analysis of one graph returns a `Result`. With `by` or `window`, its tables start with the keys, `overview`
is one of them, its `summary` is the section `partitions` of summary.json, and it has no `graph`.
"""
ISOMORPHISM = ANALYSES["isomorphic"].options
# The members that users need, of each class that a function returns.
MEMBERS = {
    harary.SignedGraph: "ids origin device node_count edge_count negative_edge_count summary node_table "
    "to_arrow to_pandas to_polars to_cudf to_scipy to_networkx to_cugraph",
    harary.Result: "graph headline summary tables timings config nodes edges to_pandas to_polars to_cudf",
    harary.Multicut: "labels energy lower time_limit_reached",
    Verdict: "headline summary answer reason mapping",
    Classes: "headline summary classes",
    harary.Diff: "headline summary tables changed_edges changed_nodes",
    SavedResult: "summary table_names headline failure table schema batches",
    JobOutcome: "results failures overview",
    Generated: "edges truth write",
}


def table(header: str, rows: Iterable[Iterable[str]]) -> str:
    cells = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {header} |", "|---" * (header.count("|") + 1) + "|", *cells, ""])


def first_line(thing: Any) -> str:
    return (inspect.getdoc(thing) or "").partition("\n")[0]


def options_table(fields: Mapping[str, FieldInfo]) -> str:
    def kind(annotation: Any) -> str:
        text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
        text = re.sub(r"typing.Optional\[(.*)\]", r"\1 | None", text)
        return re.sub(r"typing.Literal\[(.*?)\]", r"\1", re.sub(r"pathlib[\w.]*\.", "", text))

    rows = [
        (f"`{key}`", f"`{kind(field.annotation)}`", f"`{field.default!r}`", field.description or "")
        for key, field in fields.items()
    ]
    return table("Option | Type | Default | Meaning", rows)


def heading(function: Callable[..., Any]) -> str:
    """The call, with `...` for the keywords that are options."""
    parameters = inspect.signature(function).parameters.values()
    own = [
        each.replace(annotation=each.empty)
        for each in parameters
        if each.kind != each.KEYWORD_ONLY or each.name in CALL_FIELDS or not hasattr(function, "__wrapped__")
    ]
    call = [str(inspect.Signature(own))[1:-1], "..." if len(own) < len(parameters) else ""]
    return f"### `{function.__name__}({', '.join(filter(None, call))})`\n"


def analysis_part(name: str) -> Iterator[str]:
    function, options = getattr(harary, name.replace("-", "_")), ANALYSES[name].options
    fields = options.model_fields
    yield f"{heading(function)}\n{first_line(function)}\n"
    if issubclass(options, ISOMORPHISM):
        yield "It takes the [options for isomorphism](#isomorphism).\n"
        fields = {key: field for key, field in fields.items() if key not in ISOMORPHISM.model_fields}
    if fields:
        yield options_table(fields)


def function_part(function: Callable[..., Any]) -> Iterator[str]:
    yield heading(function)
    yield (inspect.getdoc(function) or "").partition("\n\nArgs:")[0] + "\n"
    if function is harary.read:
        yield "It takes `device` and the [options for reading](#reading).\n"
    if function is harary.diff:
        yield options_table(DiffOptions.model_fields)
    if function is harary.generate:
        yield options_table(GenerateOptions.model_fields)


def class_part(kind: type) -> Iterator[str]:
    yield f"### `{kind.__name__}`\n\n{inspect.getdoc(kind)}\n"
    members = {name: getattr(kind, name, None) for name in MEMBERS[kind].split()}
    rows = {
        name: (f"`{name}()`" if inspect.isfunction(member) else f"`{name}`", first_line(member))
        for name, member in members.items()
        if inspect.isfunction(member) or isinstance(member, property | cached_property)
    }
    yield f"Fields: {', '.join(f'`{name}`' for name in members if name not in rows)}.\n"
    if rows:
        yield table("Member | Meaning", rows.values())


def parts() -> Iterator[str]:
    public = {name: getattr(harary, name) for name in harary.__all__}
    yield f"{OPENING}\n{ANALYSES_OPENING}"
    for name in ANALYSES:
        yield from analysis_part(name)
    yield "## Other functions\n"
    for name, each in public.items():
        if inspect.isfunction(each) and name.replace("_", "-") not in ANALYSES:
            yield from function_part(each)
    yield SHARED_OPENING
    for title, group in [*list(option_groups("balance").items())[1:], ("Isomorphism", ISOMORPHISM)]:
        yield f"### {title}\n\n{options_table(group.model_fields)}"
    yield RETURNED_OPENING
    for kind in MEMBERS:
        yield from class_part(kind)
    yield "## Errors and warnings\n"
    errors = [each for each in public.values() if inspect.isclass(each) and issubclass(each, Exception)]
    yield table(
        "Class | Is a | Meaning",
        [(f"`{e.__name__}`", f"`{e.__bases__[0].__name__}`", first_line(e)) for e in errors],
    )
    yield "## Columns\n"
    givers = {"reading": GRAPH_COLUMNS} | {f"`{name}`": each.columns for name, each in ANALYSES.items()}
    givers["`diff`"] = DIFF_COLUMNS
    for name in dict.fromkeys(name for tables in givers.values() for name in tables):
        rows = [
            (f"`{key}`", giver, text)
            for giver, tables in givers.items()
            for key, text in tables.get(name, {}).items()
        ]
        yield f"### `{name}`\n\n{table('Column | From | Meaning', rows)}"


if __name__ == "__main__":
    print("\n".join(parts()), end="")
