"""Spells out a call's `**keywords` at run time, for `help`, `inspect.signature` and notebooks."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar, get_args

from pydantic.fields import FieldInfo

from ..core.options.base import Options, reject_unknown

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# The keywords that belong to no group of options.
CALL_FIELDS = {
    "output": FieldInfo(default=None, description="A folder to write the tables to as well."),
    "client": FieldInfo(default=None, description="A Dask client to run on. It stays open."),
}


def with_options(
    *groups: type[Options],
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """Give each of a call's `**keywords: Unpack[...]` the default and description that `groups` declare.

    A misspelt keyword is answered as in a config, with the nearest right one.
    """
    fields = CALL_FIELDS | {name: field for group in groups for name, field in group.model_fields.items()}

    def decorate(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        declared = inspect.signature(function)
        *own, unpacked = declared.parameters.values()
        types = get_args(unpacked.annotation)[0].__annotations__
        spelt_out = [
            inspect.Parameter(name, unpacked.KEYWORD_ONLY, default=field.default, annotation=types[name])
            for name, field in fields.items()
            if name in types
        ]
        signature = declared.replace(parameters=own + spelt_out)

        @functools.wraps(function)
        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
            reject_unknown(keywords, signature.parameters)
            return function(*arguments, **keywords)

        lines = [f"    {name}: {fields[name].description}" for name in signature.parameters if name in fields]
        call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *lines])
        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate
