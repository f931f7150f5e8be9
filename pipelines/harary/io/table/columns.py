"""Chooses the source, target and sign columns of a table, from their names and a sample of their values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import ROLES, Columns, Schema, excerpt
from .column_names import (
    is_bystander,
    is_likely_sign,
    is_sign_name,
    is_significance,
    is_time,
    named_ends,
    named_signs,
    numbered_ends,
)
from .plausibility import plausible
from .values import ValueReader

EDGE_TYPES = {"directed", "undirected", "mixed"}  # Gephi's Type column


def choose_columns(
    name: str, header: Sequence[str] | None, sample: Sequence[Sequence[str]], options: ReadOptions
) -> Columns:
    """The columns of the input `name`. `sample` holds the first values of each column, as text."""
    table = _Table(name, header, sample, ValueReader(options))
    extra = tuple(table.positions([each], "--by or --time")[0] for each in options.extra_columns)
    if options.columns:
        return table.given(options.columns)._replace(extra=extra)
    if extra:
        return _among_the_others(table, extra, options)
    if len(sample) < 2:
        raise InputError(name, "has one column, and an edge needs a source and a target")
    columns = table.by_name(header) if header else table.by_position()
    return plausible(name, header, sample, columns, options)


def _among_the_others(table: "_Table", extra: tuple[int, ...], options: ReadOptions) -> Columns:
    """An extra column is neither an end nor the sign, unless its name says so."""
    header, width = table.header, len(table.sample)
    named = [index for group in named_ends(header or []) or () for index in group]
    named += [index for index in extra if header and is_sign_name(header[index])]
    others = [index for index in range(width) if index in named or index not in extra]
    names, sample = header and [header[index] for index in others], [table.sample[index] for index in others]
    try:
        chosen = choose_columns(table.name, names, sample, options.with_extra_columns(()))
    except InputError as error:
        cause = f"{error.cause}. That leaves out the columns of --by and --time, which --columns counts too"
        raise InputError(table.name, cause) from None
    sign, weight = (None if index is None else others[index] for index in (chosen.sign, chosen.unused_weight))
    return Columns(others[chosen.source], others[chosen.target], sign, weight, extra)


def counts_rows(values: Sequence[str]) -> bool:
    """Whether `values` are 0, 1, 2... or 1, 2, 3..., as an index column's are."""
    return any(list(values) == [str(start + row) for row in range(len(values))] for start in (0, 1))


@dataclass
class _Table:
    name: str
    header: Sequence[str] | None
    sample: Sequence[Sequence[str]]
    values: ValueReader

    def positions(self, wanted: Sequence[str], flag: str) -> list[int]:
        by_name = [self._position_of(column) for column in wanted]
        positions = []
        for column, position in zip(wanted, by_name, strict=True):
            if column.isascii() and column.isdigit() and None in by_name and len(column) < 10:
                position = int(column) - 1
            if position is None or not 0 <= position < len(self.sample):
                raise InputError(self.name, f"has no column {excerpt(column)} for {flag}; {self._listing()}")
            positions.append(position)
        return positions

    def given(self, columns: str) -> Columns:
        positions = self.positions([column.strip() for column in columns.split(",")], "--columns")
        if len(set(positions)) < len(positions):
            raise InputError(self.name, "--columns names one column twice")
        return Columns(positions[0], positions[1], positions[2] if len(positions) == 3 else None)

    def by_position(self) -> Columns:
        if len(self.sample) == 2:
            return Columns(0, 1, None)
        has_index = len(self.sample) > 3 and len(self.sample[0]) > 1 and counts_rows(self.sample[0])
        if has_index and not self._holds_values(2) and self._holds_values(3):
            return Columns(1, 2, 3)
        return Columns(0, 1, 2)

    def by_name(self, header: Sequence[str]) -> Columns:
        ends = self._named_ends(header)
        groups = [[index for index in group if index not in (ends or ())] for group in named_signs(header)]
        signs = next(filter(None, groups), [])
        if len(signs) > 1:
            self._stop(f"both {self._shown(signs[0])} and {self._shown(signs[1])} may hold the signs")
        source, target = ends or self._leading_ends(header, signs[0] if signs else None)
        if not signs:
            return Columns(source, target, self._unnamed_sign(header, (source, target)))
        weights = [index for index in groups[1] if index not in (source, target, signs[0])]
        return Columns(source, target, signs[0], weights[0] if weights else None)

    def _named_ends(self, header: Sequence[str]) -> tuple[int, int] | None:
        ends = named_ends(header)
        if ends is None:
            return numbered_ends(header)
        for role, found in zip(ROLES, ends, strict=False):
            if len(found) > 1:
                self._stop(f"both {self._shown(found[0])} and {self._shown(found[1])} may be the {role}")
        return ends[0][0], ends[1][0]

    def _leading_ends(self, header: Sequence[str], sign: int | None) -> tuple[int, int]:
        """The first two columns that are not the sign, an index or a time."""
        others = [index for index in range(len(header)) if index != sign]
        if len(others) < 2:
            self._stop("beside the sign there is one column, and an edge needs a source and a target")
        likely = [index for index in others if not is_bystander(header[index])]
        if len(likely) < 2 or (sign is None and len(header) == 3 and not counts_rows(self.sample[0])):
            likely = [index for index in others if not is_time(header[index])]
            likely = [index for index in likely if header[index]] if len(likely) > 2 else likely
        if len(likely) < 2 or (sign is not None and len([index for index in likely if index < sign]) > 2):
            self._stop("the names do not say which columns are the source and the target")
        return likely[0], likely[1]

    def _unnamed_sign(self, header: Sequence[str], ends: tuple[int, int]) -> int | None:
        others = [
            index
            for index, values in enumerate(self.sample)
            if index not in ends and not is_bystander(header[index]) and not is_significance(header[index])
            if not values or not {value.casefold() for value in values} <= EDGE_TYPES
        ]
        readable = [index for index in others if self._holds_values(index)]
        likely = [index for index in readable if is_likely_sign(header[index])]
        signed = [
            index for index in readable if any(self.values.read_one(each) < 0 for each in self.sample[index])
        ]
        if len(signed) == 1 and signed[0] in likely:
            return signed[0]
        if len(readable) > 1 and readable[0] != max(ends) + 1:
            self._stop(f"both {self._shown(readable[0])} and {self._shown(readable[1])} may hold the signs")
        if readable and others[0] == max(ends) + 1 != readable[0] and any(self.sample[others[0]]):
            self._stop(f"both {self._shown(others[0])} and {self._shown(readable[0])} may hold the signs")
        return next(iter(readable or others), None)

    def _position_of(self, column: str) -> int | None:
        header = list(self.header or ())
        for names, key in ((header, column), ([name.casefold() for name in header], column.casefold())):
            if names.count(key) == 1:
                return names.index(key)
        return None

    def _holds_values(self, index: int) -> bool:
        return 2 * sum(map(self.values.is_value, self.sample[index])) > len(self.sample[index])

    def _shown(self, index: int) -> str:
        return excerpt(self.header[index]) if self.header else f"column {index + 1}"

    def _listing(self) -> str:
        if not self.header:
            return f"its columns are numbered 1 to {len(self.sample)}"
        return (
            "its columns are " + ", ".join(map(excerpt, self.header[:12])) + "..." * (len(self.header) > 12)
        )

    def _stop(self, cause: str) -> NoReturn:
        raise InputError(self.name, f"{cause}; choose with --columns SOURCE,TARGET,SIGN ({self._listing()})")


def choose_attribute(
    name: str, sample: Mapping[str, Sequence[str]], options: ReadOptions
) -> tuple[str | None, list[str]]:
    """Which of the edges' attributes holds the signs. `sample` has the first values of each, as text."""
    header, values, options = (
        ["source", "target", *sample],
        ValueReader(options),
        options.with_extra_columns(()),
    )
    columns = choose_columns(name, header, [[] for _ in header], options)
    if columns.used[:2] != (0, 1):
        raise InputError(name, "--columns must be source,target and then the attribute that holds the signs")
    if not options.columns and not (columns.sign and is_sign_name(header[columns.sign])):
        likely = [
            key
            for key, own in sample.items()
            if is_likely_sign(key) and own and all(map(values.is_value, own))
        ]
        if len(likely) != 1:
            listing = ", ".join(map(excerpt, header[2:14]))
            hint = "--columns source,target,NAME chooses one"
            warning = f"No edge attribute ({listing}) is named like a sign; {hint}."
            return None, [warning] if columns.sign else []
        columns = Columns(0, 1, header.index(likely[0], 2))
    if not options.columns:
        plausible(name, header, [[], [], *sample.values()], columns, options)
    return None if columns.sign is None else header[columns.sign], Schema(header, columns).warnings()
