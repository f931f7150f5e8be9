"""Makes a command's flags from groups of options."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from ..core.options.base import Options

Command = Callable[..., Any]


class PlainSwitches(typer.core.TyperCommand):
    """A switch takes no value, so its help names no type."""

    def get_params(self, context: Any) -> list[Any]:
        parameters = super().get_params(context)
        for each in parameters:
            each.metavar = "" if getattr(each, "is_flag", False) else each.metavar
        return parameters


def with_flags(
    groups: Mapping[str, type[Options]], only: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """Give a command a flag for each option of `groups`, under the group's heading in `--help`.

    The command's last parameter receives those that the user gave, as a dict. `only` limits the `Running`
    group.
    """
    flags = [
        _flag(name, field, heading)
        for heading, group in groups.items()
        for name, field in group.model_fields.items()
        if heading != "Running" or not only or name in only
    ]

    def decorate(command: Command) -> Command:
        *own, receiver = inspect.signature(command).parameters.values()

        def call(context: typer.Context, **values: Any) -> Any:
            given = {flag.name: values.pop(flag.name) for flag in flags}
            chosen = {name: value for name, value in given.items() if _was_given(context, name)}
            return command(**values, **{receiver.name: chosen})

        context = inspect.Parameter(
            "context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context
        )
        call.__signature__ = inspect.Signature([context, *own, *flags])  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in [context, *own, *flags]}
        call.__name__, call.__doc__ = command.__name__, command.__doc__
        return call

    return decorate


def _flag(name: str, field: FieldInfo, heading: str) -> inspect.Parameter:
    kind: Any = field.annotation
    default, spelling = field.default, "--" + name.replace("_", "-")
    if get_origin(kind) is tuple:
        kind, default = list[get_args(kind)[0]] | None, None  # type: ignore[misc]
    if bool in (kind, *get_args(kind)):
        spelling += f"/--no-{spelling[2:]}" if default is not False else ""
    shown = default is not None and default is not False
    option = typer.Option(spelling, help=field.description, rich_help_panel=heading, show_default=shown)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def _was_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"
