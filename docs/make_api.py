"""Prints `api.md` from the code: `make docs` writes it, and a test fails if it is stale."""

import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

import harary
from harary.core.comparison import Classes, Verdict
from harary.core.graph import GRAPH_COLUMNS
from harary.core.options.base import Options
from harary.core.options.generate import GenerateOptions
from harary.core.options.reading import ReadOptions
from harary.jobs.calls import SplitResult
from harary.jobs.job import option_groups
from harary.jobs.registry import ANALYSES
from harary.jobs.runner import JobOutcome
from harary.jobs.synthetic import Generated
from harary.storage.saved import SavedResult

OPENING = """# API reference

<!-- Written by `make docs`. Edit the code, not this page. -->

What this page lists is public, and keeps working in every later release. All else is internal,
`harary_kernels` included. Each option is a keyword, a config key and, with hyphens for underscores, a flag. A
graph that is already read keeps the reading options that it was read with.
"""
INTERNAL = ("node_columns", "edge_columns")  # of a graph
RETURNED = (
    harary.SignedGraph,
    harary.Result,
    SplitResult,
    Verdict,
    Classes,
    SavedResult,
    JobOutcome,
    Generated,
)


def table(header: str, rows: Iterable[Iterable[str]]) -> str:
    cells = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {header} |", "|---" * (header.count("|") + 1) + "|", *cells, ""])


def first_line(thing: Any) -> str:
    return (inspect.getdoc(thing) or "").partition("\n")[0]


def groups_of(name: str) -> dict[str, type[Options]]:
    if name.replace("_", "-") in ANALYSES:
        return option_groups(name.replace("_", "-"))
    if name == "read":
        return {"Reading": ReadOptions}
    return {"Analysis": GenerateOptions} if name == "generate" else {}


def options_table(group: type[Options]) -> str:
    def kind(annotation: Any) -> str:
        text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
        text = re.sub(r"typing.Optional\[(.*)\]", r"\1 | None", text)
        return re.sub(r"typing.Literal\[(.*?)\]", r"\1", re.sub(r"pathlib[\w.]*\.", "", text))

    rows = [
        (f"`{key}`", f"`{kind(field.annotation)}`", f"`{field.default!r}`", field.description or "")
        for key, field in group.model_fields.items()
    ]
    return table("Option | Type | Default | Meaning", rows)


def function_part(name: str) -> Iterator[str]:
    function, groups = getattr(harary, name), dict(groups_of(name))
    signature, options = (
        inspect.signature(function),
        {key for each in groups.values() for key in each.model_fields},
    )
    own = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name not in options or each.kind != each.KEYWORD_ONLY
    ]
    call = ", ".join(filter(None, [str(inspect.Signature(own))[1:-1], "..." if options else ""]))
    yield f"### `{name}({call})`\n"
    yield (inspect.getdoc(function) or "").partition("\n\nArgs:")[0] + "\n"
    if (own_group := groups.pop("Analysis", Options)).model_fields:
        yield options_table(own_group)
    if groups:
        yield f"Shared options: {', '.join(f'[{each.lower()}](#{each.lower()})' for each in groups)}.\n"


def class_part(kind: type) -> Iterator[str]:
    yield f"### `{kind.__name__}`\n\n{inspect.getdoc(kind)}\n"
    if is_dataclass(kind):
        yield f"Fields: {', '.join(f'`{field.name}`' for field in fields(kind))}.\n"
    rows = [
        (
            f"`{name}()`" if inspect.isfunction(member) else f"`{name}`",
            first_line(member) if member.__doc__ else "",
        )
        for name, member in vars(kind).items()
        if name[0] != "_"
        and name not in INTERNAL
        and (inspect.isfunction(member) or isinstance(member, property | cached_property))
    ]
    if rows:
        yield table("Member | Meaning", rows)


def parts() -> Iterator[str]:
    public = {name: getattr(harary, name) for name in harary.__all__}
    yield f"{OPENING}\n## Functions\n"
    for name in (name for name, each in public.items() if inspect.isfunction(each)):
        yield from function_part(name)
    yield "## Shared options\n"
    for heading, group in list(option_groups("balance").items())[1:]:
        yield f"### {heading}\n\n{options_table(group)}"
    yield "## What the functions return\n"
    for kind in RETURNED:
        yield from class_part(kind)
    yield "## Errors and warnings\n"
    errors = [each for each in public.values() if inspect.isclass(each) and issubclass(each, Exception)]
    yield table(
        "Class | Is a | Meaning",
        [(f"`{e.__name__}`", f"`{e.__bases__[0].__name__}`", first_line(e)) for e in errors],
    )
    yield "## Columns\n"
    givers = {"reading": GRAPH_COLUMNS} | {f"`{name}`": each.columns for name, each in ANALYSES.items()}
    for name in dict.fromkeys(name for tables in givers.values() for name in tables):
        rows = [
            (f"`{key}`", giver, text)
            for giver, tables in givers.items()
            for key, text in tables.get(name, {}).items()
        ]
        yield f"### `{name}`\n\n{table('Column | From | Meaning', rows)}"


if __name__ == "__main__":
    print("\n".join(parts()), end="")
