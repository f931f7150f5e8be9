"""Whether two graphs are the same."""

from collections.abc import Iterator

from ...report.comparisons import MEANING, first_rows
from ...report.contents import Contents
from ...report.page import Finding, Section, Table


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
