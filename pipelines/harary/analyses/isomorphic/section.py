"""Whether graphs are the same: the short page for `isomorphic` and `classes`."""

from collections.abc import Iterator
from typing import Any

from ...report.page import Finding, Name, Section, Table
from ...report.wording import LONGEST_NAME, counted, shown
from ...storage.saved import SavedResult

LISTED = 20
MEANING = "Two graphs are isomorphic if renaming the vertices of one gives exactly the other."


def sections(saved: SavedResult) -> Iterator[Section]:
    records = saved.summary["analyses"]
    if "isomorphic" in records:
        blocks = [_inputs(saved.summary["config"]["inputs"])]
        if "mapping" in saved.table_names:
            blocks.append(
                _first_rows(saved, "mapping", "Each vertex of a, and the one in b that it becomes.")
            )
        finding = Finding("Are the graphs the same?", records["isomorphic"]["headline"], MEANING)
        yield Section("isomorphic", "The two graphs", "", blocks, finding)
    if "classes" in records:
        table = _first_rows(saved, "classes", "Graphs with the same class are isomorphic.")
        finding = Finding("Which graphs are the same?", records["classes"]["headline"], MEANING)
        yield Section("classes", "Classes", "", [table], finding)


def _inputs(inputs: list[dict[str, Any]]) -> Table:
    rows = [(letter, each.get("path") or "not a file") for letter, each in zip("ab", inputs, strict=False)]
    return Table("Inputs", "", (), rows, text_columns=2)


def _first_rows(saved: SavedResult, name: str, caption: str) -> Table:
    first: list[dict[str, Any]] = next((batch.to_pylist() for batch in saved.batches(name, rows=LISTED)), [])
    rows = [
        [Name("undecided" if value is None else shown(value, LONGEST_NAME)) for value in row.values()]
        for row in first
    ]
    total, headers = saved.summary["tables"][name]["rows"], saved.schema(name).names
    if total > len(rows):
        caption += f" These are the first {len(rows)} of {counted(total, 'row')}."
    return Table(f"{name}.parquet", caption, headers, rows, text_columns=len(headers))
