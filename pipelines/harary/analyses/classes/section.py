"""Which graphs are the same."""

from collections.abc import Iterator

from ...report.contents import Contents
from ...report.page import Finding, Section
from ..isomorphic.section import MEANING, first_rows


def sections(contents: Contents) -> Iterator[Section]:
    table = first_rows(contents, "classes", "Graphs with the same class are isomorphic.")
    headline = contents.summary["analyses"]["classes"]["headline"]
    yield Section("classes", "Classes", "", [table], Finding("Which graphs are the same?", headline, MEANING))
