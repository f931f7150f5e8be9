"""Described columns that stay where they were made, until they are asked for or written."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import pyarrow as pa

from harary_kernels.runtime.device import Array, to_host

from .arrays import arrow, take
from .errors import UsageError

DESCRIPTION = b"description"


@dataclass(frozen=True, eq=False)
class Column:
    values: Array  # on either device, or an Arrow array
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
        shares = None if self.divisor is None else to_host(self.values) / to_host(self.divisor)
        array = arrow(self.values if shares is None else shares, self.valid)
        return array if self.ids is None else take(self.ids, array)


Columns: TypeAlias = dict[str, Column]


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
    arrays = [column.to_arrow() for column in columns.values()]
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
