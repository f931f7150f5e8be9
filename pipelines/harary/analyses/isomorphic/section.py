"""Whether two graphs are the same."""

from collections.abc import Iterator
from typing import Any

from ...report.contents import Contents
from ...report.page import Finding, Name, Section, Table
from ...report.wording import LONGEST_NAME, counted, shown

LISTED = 20
MEANING = "Two graphs are isomorphic if renaming the vertices of one gives exactly the other."


def sections(contents: Contents) -> Iterator[Section]:
    inputs = zip("ab", contents.summary["config"]["inputs"], strict=False)
    paths = [(letter, each.get("path") or "not a file") for letter, each in inputs]
    blocks = [Table("Inputs", "", (), paths, text_columns=2)]
    if "mapping" in contents.saved.table_names:
        blocks.append(first_rows(contents, "mapping", "Each vertex of a, and the one in b that it becomes."))
    headline = contents.summary["analyses"]["isomorphic"]["headline"]
    yield Section(
        "isomorphic", "The two graphs", "", blocks, Finding("Are the graphs the same?", headline, MEANING)
    )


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
