"""What all groups of options share: strict validation, and messages that name the nearest right key."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_serializer, field_validator

from ..addresses import Address
from ..errors import OptionError
from ..paths import is_address, location

FILE_OPTIONS = ("attributes", "labels", "pairs", "init", "must_link", "cannot_link")  # each may be an address


class NoEffectOnResult:
    """In `Annotated`, marks an option that changes how a result is computed but never its values."""


class Options(BaseModel):
    """A group of options. Each field needs a default and a one-line description, which is its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any], where: str = "") -> Self:
        """The options in `values`, or an `OptionError` that starts with `where`."""
        reject_unknown(values, cls.model_fields, where)
        values = {key: _plain(value) for key, value in values.items()}
        for key, value in values.items():
            if isinstance(value, bool) and not cls.takes(key, bool):
                raise OptionError(f"{where}{key} = {value!r}: must be a value, not a switch", key)
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ").replace("Input should", "must")
            if not first["loc"]:
                raise OptionError(where + cause) from None
            key = str(first["loc"][0])
            raise OptionError(f"{where}{key} = {values.get(key)!r}: {cause}", key) from None

    @field_validator(*FILE_OPTIONS, mode="wrap", check_fields=False)
    @classmethod
    def _allow_addresses(cls, given: Any, validate: Any) -> Any:
        if isinstance(given, list | tuple):
            return tuple(location(each) if is_address(each) else validate([each])[0] for each in given)
        return location(given) if is_address(given) else validate(given)

    @field_serializer(*FILE_OPTIONS, when_used="json-unless-none", check_fields=False)
    def _paths_as_text(self, given: Path | Address | tuple[Path | Address, ...]) -> Any:
        return list(map(str, given)) if isinstance(given, tuple) else str(given)

    @classmethod
    def takes(cls, key: str, kind: type) -> bool:
        """Whether the option `key` is declared as `kind`, alone or in a union."""
        declared = cls.model_fields[key].annotation
        return kind in (declared, *get_args(declared))

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of `values` that belong to this group."""
        return {key: value for key, value in values.items() if key in cls.model_fields}

    @classmethod
    def parse_own(cls, values: Mapping[str, Any]) -> Self:
        return cls.parse(cls.pick(values))

    def files(self) -> dict[str, tuple[Any, ...]]:
        """The files that its options name, by option."""
        named = {key: value for key, value in self if value and self.takes(key, Path)}
        return {key: value if isinstance(value, tuple) else (value,) for key, value in named.items()}

    def with_files(self, change: Callable[[Any], Any]) -> Self:
        """These options, with `change` of each file that they name in its place."""
        changed = {key: tuple(map(change, files)) for key, files in self.files().items()}
        return self.model_copy(
            update={
                key: each if isinstance(getattr(self, key), tuple) else each[0]
                for key, each in changed.items()
            }
        )

    def settings(self) -> dict[str, Any]:
        """Every value that affects the result, fit for JSON. Fingerprints are made of these."""
        fields = type(self).model_fields
        return self.model_dump(
            mode="json", include={key for key in fields if NoEffectOnResult not in fields[key].metadata}
        )


def _plain(value: Any) -> Any:
    """A NumPy scalar as Python's own. pydantic would take an integer through a float, and round it."""
    return value.item() if getattr(value, "shape", None) == () else value


def reject_unknown(keys: Iterable[object], known: Iterable[str], where: str = "", kind: str = "key") -> None:
    """Raise an `OptionError` for the first of `keys` that is not `known`, naming the nearest one that is."""
    known = list(known)
    for key in keys:
        if key not in known:
            nearest = difflib.get_close_matches(str(key), known, n=1)
            hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(sorted(known))}."
            raise OptionError(f"{where}unknown {kind} {key!r}. {hint}", key)


Seed = Annotated[int, Field(ge=0, lt=2**63, description="Seed of all random draws.")]
Components = Annotated[Literal["largest", "all"], Field(description="Which connected components to analyse.")]
