"""Which graphs are the same."""

from collections.abc import Iterator

from ...report.comparisons import MEANING, first_rows
from ...report.contents import Contents
from ...report.page import Finding, Section


def sections(contents: Contents) -> Iterator[Section]:
    table = first_rows(contents, "classes", "Graphs with the same class are isomorphic.")
    headline = contents.summary["analyses"]["classes"]["headline"]
    yield Section("classes", "Classes", "", [table], Finding("Which graphs are the same?", headline, MEANING))
