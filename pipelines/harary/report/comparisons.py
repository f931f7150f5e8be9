"""What the sections of `isomorphic` and `classes` share."""

from typing import Any

from .contents import Contents
from .page import Name, Table
from .wording import LONGEST_NAME, counted, shown

LISTED = 20
MEANING = "Two graphs are isomorphic if renaming the vertices of one gives exactly the other."


def first_rows(contents: Contents, name: str, caption: str) -> Table:
    saved = contents.saved
    first: list[dict[str, Any]] = next((batch.to_pylist() for batch in saved.batches(name, rows=LISTED)), [])
    rows = [
        [Name("undecided" if value is None else shown(value, LONGEST_NAME)) for value in row.values()]
        for row in first
    ]
    total, headers = saved.summary["tables"][name]["rows"], saved.schema(name).names
    if total > len(rows):
        caption += f" These are the first {len(rows)} of {counted(total, 'row')}."
    return Table(f"{name}.parquet", caption, headers, rows, text_columns=len(headers))
