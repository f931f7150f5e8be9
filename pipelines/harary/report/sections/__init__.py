"""The sections of the report, a module for each."""

from pathlib import PurePath

from ...analyses.balance import contested
from ...analyses.balance import section as balance
from ...analyses.cluster import section as factions
from ...analyses.frustration import section as frustration
from ...analyses.isomorphic import section as comparison
from ...analyses.match import section as matching
from ...storage.saved import SavedResult
from .. import network, provenance
from ..contents import Contents
from ..page import Page
from ..wording import counted, percent, vertices


def page_of(saved: SavedResult) -> Page:
    summary = saved.summary
    if "nodes" not in saved.table_names:
        return Page(
            "Comparison of graphs", "", [*comparison.sections(saved), provenance.run_section(summary)]
        )
    contents, graph = Contents(saved), summary["graph"]
    parts = (network, balance, contested, frustration, factions, matching)
    found = [section for part in parts if (section := part.section(contents))]
    size = (
        f"{vertices(graph['nodes'])} and {counted(graph['edges'], 'edge')}, "
        f"{percent(graph['negative_edges'], graph['edges'])} of them negative."
    )
    sections = [provenance.input_section(summary), *found, provenance.run_section(summary)]
    return Page(PurePath(summary["input"]["path"]).name, size, sections)
