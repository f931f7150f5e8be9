"""Which results `diff` can compare, and which of their columns."""

from typing import Any

import pyarrow as pa

from ...core.errors import InputError, UsageError
from ...core.paths import location
from ...storage.saved import OVERVIEW, SUMMARY, SavedResult, load
from ..job import ATTRIBUTES
from ..registry import ANALYSES

STATUS = "status"


def load_one(folder: Any) -> SavedResult:
    """`load`, which also says what to do with the folder of a batch."""
    path = location(folder)
    if (path / OVERVIEW).exists() and not (path / SUMMARY).exists():
        raise InputError(path, "holds the results of several inputs. Give the folder of one of them")
    return load(path)


def check_kinds(old: SavedResult, new: SavedResult) -> None:
    """Refuse two results whose vertices could not be told to be the same."""
    for each in (old, new):
        if "nodes" not in each.table_names:
            names = ", ".join(each.summary["analyses"])
            raise InputError(each.path, f"is of another kind than diff takes: it holds {names}, not a graph")
        if (held := each.summary.get("partitions")) and held["failed"] == held["count"]:
            raise InputError(each.path, "holds no graph, since all of its partitions failed")
    for what, phrase, remedy in (
        ("are of different kinds", _shape, ""),
        ("are of different kinds", _modes, ""),
        ("have ids of different types", _id_type, " Read both inputs with --text-ids."),
    ):
        if (before := phrase(old)) != (now := phrase(new)):
            raise UsageError(f"the folders {what}: {old.path} holds {before}, and {new.path} {now}.{remedy}")
    if set(analyses_of(old)).isdisjoint(analyses_of(new)):
        before, now = (" and ".join(analyses_of(each)) for each in (old, new))
        raise UsageError(
            f"the folders are of different kinds: {old.path} holds {before}, and {new.path} {now}. "
            "Run one analysis into both."
        )


def analyses_of(result: SavedResult) -> list[str]:
    return [name for name in ANALYSES if name in result.summary["analyses"]]


def keys_of(result: SavedResult) -> list[str]:
    return list(result.summary.get("partitions", {}).get("keys", ()))


def attributes_of(result: SavedResult) -> list[str]:
    return list(result.summary["analyses"].get(ATTRIBUTES, {}).get("columns", {}).get("nodes", ()))


def has_two_modes(result: SavedResult) -> bool:
    return "part" in result.schema("nodes").names and "part" not in attributes_of(result)


def followed_columns(result: SavedResult) -> list[str]:
    """The columns of its `nodes` that hold groups, and then that of the status."""
    names = analyses_of(result)
    return [*filter(None, (ANALYSES[name].group_column for name in names)), *[STATUS] * ("balance" in names)]


def _shape(result: SavedResult) -> str:
    return f"partitions by {', '.join(sorted(keys))}" if (keys := keys_of(result)) else "one graph"


def _modes(result: SavedResult) -> str:
    if side := result.summary["identity"].get("project"):
        return f"a projection on the {side}s"
    return "a two-mode graph" if has_two_modes(result) else "a one-mode graph"


def _id_type(result: SavedResult) -> str:
    return "integer ids" if pa.types.is_integer(result.schema("nodes").field("node").type) else "text ids"
