"""Makes a command's flags from groups of options."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from ..core.options.base import FILE_OPTIONS, Options

Command = Callable[..., Any]


def with_flags(
    groups: Mapping[str, type[Options]], only: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """Give a command a flag for each option of `groups`, under the group's heading in `--help`.

    The command's last parameter receives those that the user gave, as a dict. `only` limits the `Running`
    group.
    """
    flags = _flags_of(groups, only)

    def decorate(command: Command) -> Command:
        *own, receiver = inspect.signature(command).parameters.values()

        def call(context: typer.Context, **values: Any) -> Any:
            given = {flag.name: values.pop(flag.name) for flag in flags}
            chosen = {name: value for name, value in given.items() if _was_given(context, name)}
            return command(**values, **{receiver.name: chosen})

        context = inspect.Parameter(
            "context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context
        )
        return _declared(call, command, [context, *own, *flags])

    return decorate


def with_more_flags(command: Command, call: Command, groups: Mapping[str, type[Options]]) -> Command:
    """`call`, with the parameters of `command` and the flags of `groups`, which it receives as `flags`."""
    flags = _flags_of(groups)

    def outer(**values: Any) -> Any:
        given = {flag.name: value for flag in flags if (value := values.pop(flag.name)) != flag.default}
        return call(flags=given, **values)

    return _declared(outer, command, [*inspect.signature(command).parameters.values(), *flags])


def _declared(call: Command, like: Command, parameters: list[inspect.Parameter]) -> Command:
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    call.__name__, call.__doc__ = like.__name__, like.__doc__
    return call


def _flags_of(groups: Mapping[str, type[Options]], only: tuple[str, ...] = ()) -> list[inspect.Parameter]:
    return [
        _flag(name, field, heading)
        for heading, group in groups.items()
        for name, field in group.model_fields.items()
        if heading != "Running" or not only or name in only
    ]


def _flag(name: str, field: FieldInfo, heading: str) -> inspect.Parameter:
    kind: Any = field.annotation
    default, spelling = field.default, "--" + name.replace("_", "-")
    if kind == Path | None and name in FILE_OPTIONS:  # as text, since a Path would spoil an address
        kind = str | None
    if float in get_args(kind) and type(None) not in get_args(kind):  # a number or a word
        kind = str
    if get_origin(kind) is tuple:
        kind, default = list[str] | None, None
    if bool in (kind, *get_args(kind)):
        spelling += f"/--no-{spelling[2:]}" if default is not False else ""
    shown = default is not None and default is not False
    metavar = "FILE" if name in FILE_OPTIONS else None
    option = typer.Option(
        spelling, metavar=metavar, help=field.description, rich_help_panel=heading, show_default=shown
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def _was_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"
