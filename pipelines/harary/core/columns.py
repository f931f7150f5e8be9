"""Described columns that stay where they were made, until they are asked for or written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import pyarrow as pa

from harary_kernels.runtime.device import Array, to_host

from .arrays import arrow, numbers_of, take, whole
from .deferred import Deferred, Reader, Span
from .errors import UsageError

DESCRIPTION = b"description"


@dataclass(frozen=True, eq=False)
class Column:
    values: Array  # on either device, an Arrow array, or `Deferred`
    description: str = ""
    valid: Array | None = None  # a mask, false where the column is null
    divisor: Array | int | None = None  # makes a share of each count: one for all rows, or one for each
    ids: pa.Array | None = None  # `values` are vertices, and the column holds these ids of theirs

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice) -> "Column":
        parts = {name: getattr(self, name) for name in ("values", "valid", "divisor")}
        return replace(self, **{name: part[rows] for name, part in parts.items() if hasattr(part, "__len__")})

    def numbers(self) -> Array:
        """The values or shares, where they are."""
        return self.values if self.divisor is None else self.values / self.divisor

    def to_arrow(self) -> pa.Array | pa.ChunkedArray:
        if isinstance(self.values, Deferred):
            return next(loaded([{"": self}]))[""].to_arrow()
        shares = None if self.divisor is None else to_host(self.values) / to_host(self.divisor)
        array = arrow(self.values if shares is None else shares, self.valid)
        return array if self.ids is None else take(self.ids, array)


Columns: TypeAlias = dict[str, Column]

SentIds: TypeAlias = dict[int, Any]
"""libcudf's copies of columns' `ids`, by the `id` of each. It must not outlive those columns."""


def described(columns: Mapping[str, Column | Array], descriptions: Mapping[str, str]) -> Columns:
    """Columns or plain arrays, each with the description that is declared for its name."""
    return {
        name: replace(
            column if isinstance(column, Column) else Column(column), description=descriptions[name]
        )
        for name, column in columns.items()
    }


def side_by_side(*tables: Columns) -> Columns:
    """The columns of equally long tables as one table."""
    joined: Columns = {}
    for table in tables:
        for name in joined.keys() & table.keys():
            raise UsageError(f"two columns of one table are named {name!r}")
        joined |= table
    return joined


def to_arrow(columns: Columns) -> pa.Table:
    """Parquet keeps the descriptions as field metadata."""
    arrays = [
        each.to_arrow() for each in (next(loaded([columns])) if is_deferred(columns) else columns).values()
    ]
    fields = [
        pa.field(name, array.type, metadata={DESCRIPTION: column.description})
        for (name, column), array in zip(columns.items(), arrays, strict=True)
    ]
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def from_arrow(table: pa.Table) -> Columns:
    return {
        field.name: Column(column, (field.metadata or {}).get(DESCRIPTION, b"").decode(errors="replace"))
        for field, column in zip(table.schema, table.columns, strict=True)
    }


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def sliced(columns: Columns, rows: int) -> Iterator[Columns]:
    """The table in slices of this many `rows`: at least one."""
    for start in range(0, max(row_count(columns), 1), rows):
        yield {name: column[start : start + rows] for name, column in columns.items()}


def schema_of(columns: Columns) -> pa.Schema:
    return to_arrow({name: column[:0] for name, column in columns.items()}).schema


def deferred(schema: pa.Schema, readers: Sequence[tuple[Reader, int]]) -> Columns:
    """The table whose rows these `readers` give in turn. Each comes with its number of rows."""
    return {
        name: replace(
            empty,
            values=Deferred([Span(each, name, range(rows)) for each, rows in readers], empty.values.type),
        )
        for name, empty in from_arrow(pa.Table.from_batches([], schema)).items()
    }


def is_deferred(columns: Columns, of: Callable[[Iterable[bool]], bool] = any) -> bool:
    """Whether any of the `columns` is deferred, or with `of=all` every one."""
    return of(isinstance(column.values, Deferred) for column in columns.values())


def loaded(slices: Iterable[Columns]) -> Iterator[Columns]:
    """Each of a table's `slices`, with its deferred columns read. Neighbours share what both need."""
    tables: dict[Reader, pa.Table] = {}
    for columns in slices:
        waiting = {name: each.values for name, each in columns.items() if isinstance(each.values, Deferred)}
        needed = {reader for each in waiting.values() for reader in each.readers}
        tables = {reader: table for reader, table in tables.items() if reader in needed}
        tables |= {reader: reader() for reader in needed - tables.keys()}
        columns = dict(columns)
        for name, values in waiting.items():
            found, column = values.load(tables.__getitem__), columns[name]
            columns[name] = replace(column, values=found if column.ids is None else numbers_of(whole(found)))
        yield columns


def concatenated(tables: Sequence[Columns]) -> Columns:
    """The rows of `tables` in turn, without a copy. A column that some lack is null in their rows."""
    if not any(map(is_deferred, tables)):
        return from_arrow(pa.concat_tables(list(map(to_arrow, tables)), promote_options="permissive"))

    def runs_of(table: Columns, name: str) -> list[object]:
        if name not in table:
            return [Span(None, name, range(row_count(table)))]
        return values.runs if isinstance(values := table[name].values, Deferred) else [table[name].to_arrow()]

    schema = pa.unify_schemas(list(map(schema_of, tables)), promote_options="permissive")
    return {
        name: replace(
            empty, values=Deferred([run for each in tables for run in runs_of(each, name)], empty.values.type)
        )
        for name, empty in deferred(schema, []).items()
    }
