"""The page of a diff: how many ties and vertices changed, and the first of each kind of change."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import filled
from .contents import Contents, largest
from .page import Cell, Finding, Name, Page, Section, Table
from .provenance import run_section
from .wording import LONGEST_NAME, number, shown

LISTED = 20


def page_of(contents: Contents) -> Page:
    summary, saved, figures = contents.summary, contents.saved, contents.summary["diff"]
    nodes, edges = saved.table("changed_nodes"), saved.table("changed_edges")
    keys = nodes.column_names[: nodes.column_names.index("node")]
    who = [*keys, *(name for name in ("node", "part", "name") if name in nodes.column_names)]
    of_vertices = []
    for name in (
        name.removeprefix("old_") for name in nodes.column_names[len(keys) :] if name.startswith("old_")
    ):
        own = nodes.filter(nodes[f"{name}_changed"]).select([*who, f"old_{name}", f"new_{name}"])
        step = abs(filled(own[f"new_{name}"]) - filled(own[f"old_{name}"])) if name == "status" else None
        of_vertices.append(_listed(f"Changed {name}", own, len(who), step))
    for change in ("added", "removed"):
        own = nodes.filter(pc.equal(nodes["change"], change)).select(who)
        of_vertices.append(_listed(f"Vertices {change}", own, len(who)))
    of_ties = []
    for change, ages in (("flipped", ("old", "new")), ("added", ("new",)), ("removed", ("old",))):
        weights = [f"{age}_weight" for age in ages]
        own = edges.filter(pc.equal(edges["change"], change)).select([*keys, "source", "target", *weights])
        of_ties.append(
            _listed(f"Ties {change}", own, len(keys) + 2, sum(abs(filled(own[each])) for each in weights))
        )
    meaning = (
        "A tie is flipped if its sign changed. Groups are matched so that the most vertices stay in theirs."
    )
    finding = Finding("What changed?", saved.headline, meaning)
    kept, reweighted = (number(figures[name]) for name in ("kept", "reweighted"))
    lead = f"Ties that kept their sign: {kept}, of which {reweighted} have another weight."
    sections = [
        Section("ties", "Ties", lead, of_ties, finding, figures["warnings"]),
        *[Section("vertices", "Vertices", "", of_vertices)] * bool(len(nodes)),
    ]
    if figures.get("changed_partitions"):
        table = saved.table("changed_partitions")
        size = sum(filled(table[name]) for name in ("added", "removed", "flipped"))
        sections.append(
            Section("partitions", "Partitions", "", [_listed("Changed partitions", table, len(keys), size)])
        )
    old, new = (summary["config"]["analyses"]["diff"][age] or "a result in memory" for age in ("old", "new"))
    return Page("What changed", f"From {old} to {new}.", [*sections, run_section(summary)])


def _listed(title: str, table: pa.Table, text_columns: int, size: Any = None) -> Table:
    """The first rows of `table`, or those with the largest `size`."""
    chosen = table.take(largest(LISTED, np.zeros(len(table)) if size is None else size))
    rows = [
        [_cell(value, at < text_columns) for at, value in enumerate(row.values())]
        for row in chosen.to_pylist()
    ]
    which = f"The {'first' if size is None else 'largest'} {LISTED} of {number(len(table))}."
    headers = [name.replace("_", " ").capitalize() for name in table.column_names]
    return Table(title, which * (len(table) > LISTED), headers, rows, text_columns, wide=len(headers) > 4)


def _cell(value: Any, is_text: bool) -> Cell:
    if value is None:
        return "none"
    if is_text:
        return Name(shown(str(value).removesuffix("+00:00").removesuffix(" 00:00:00"), LONGEST_NAME))
    return number(float(f"{value:.3g}") if isinstance(value, float) else value)
