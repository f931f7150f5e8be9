"""A sweep: the values that some options take in turn, and the settings of each combination."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ..core.errors import OptionError
from ..core.options.base import Options, reject_unknown
from ..core.options.reading import ReadOptions

Sweep: TypeAlias = Mapping[str, Sequence[Any]]
"""By an option's name, which may start with that of one analysis, as in `balance.seed`."""

# The reading options that act after parsing, and leave the vertices and the columns as they are.
CLEANING = (
    "threshold",
    "zeros",
    "duplicates",
    "min_abs",
    "min_common",
    "agreement_threshold",
    "significance",
)
PROJECTING = ("project", "backbone")
READING = ""
MAX_COMBINATIONS = 10_000


class Combination(NamedTuple):
    values: dict[str, Any]  # by the sweep's names
    reading: ReadOptions
    analyses: dict[str, Options]


def combinations(sweep: Sweep, reading: ReadOptions, analyses: Mapping[str, Options]) -> list[Combination]:
    """One for each choice of values, the last option's changing fastest. Without a sweep there is one."""
    if (count := math.prod(map(len, sweep.values()))) > MAX_COMBINATIONS:
        raise OptionError(f"the sweep has {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}")
    owners, found = {name: _owners(name, analyses) for name in sweep}, []
    for values in product(*sweep.values()):
        groups: dict[str, Any] = {READING: reading, **analyses}
        for owner, options in groups.items():
            chosen = zip(sweep, values, strict=True)
            if changes := {_option(name): value for name, value in chosen if owner in owners[name]}:
                groups[owner] = options.parse(dict(options) | changes, "sweep: ")
        parsed = {name: getattr(groups[owners[name][0]], _option(name)) for name in sweep}
        found.append(Combination(parsed, groups.pop(READING), groups))
    for name in sweep:  # its values become one column
        if {str, float} <= {type(each.values[name]) for each in found}:
            for each in found:
                each.values[name] = str(each.values[name])
    if len({tuple(each.values.values()) for each in found}) < len(found):
        raise OptionError("the sweep gives one value of an option twice")
    return found


def _option(name: str) -> str:
    return name.rpartition(".")[2]


def _owners(name: str, analyses: Mapping[str, Options]) -> list[str]:
    if name in ReadOptions.model_fields and name not in CLEANING:
        cause = f"{name} changes how the input is parsed, and a sweep reads it once"
        cause = f"{name} changes what the tables hold" if name in PROJECTING else cause
        raise OptionError(f"{cause}. List the input once for each value, under inputs", name)
    known = {key: [READING] for key in CLEANING}
    for analysis, options in analyses.items():
        for key in (key for key in type(options).model_fields if not options.takes(key, Path)):
            known.setdefault(key, []).append(analysis)
            known[f"{analysis}.{key}"] = [analysis]
    reject_unknown([name], known, "sweep: ", "option")
    return known[name]
