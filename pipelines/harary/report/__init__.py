"""`report.html`: an output folder as one page that needs no network and runs no script.

`contents` reads the folder, each analysis gives its sections, `charts` draws, and the
template lays the sections out. Every list and picture has a fixed largest size, and so the page has one too.
"""

import os
import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path, PurePath

import jinja2

from ..core.analysis import Analysis
from ..core.errors import InputError
from ..storage.saved import SavedResult
from . import changes, network, partitions, provenance
from .contents import Contents
from .page import Chart, Page
from .wording import counted, percent, shown, vertices


def write_report(saved: SavedResult, analyses: Iterable[Analysis], path: str | os.PathLike[str]) -> None:
    """Write the report on those of `analyses` that `saved` holds."""
    page = page_of(saved, analyses)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["shown"] = shown
    folder = files(__name__)
    template = environment.from_string((folder / "template.html").read_text("utf-8"))
    html = template.render(page=page, style=(folder / "style.css").read_text("utf-8"))
    Path(path).write_text(html, "utf-8")


def charts_of(saved: SavedResult, analyses: Iterable[Analysis]) -> dict[str, Chart]:
    """Each chart of the report, by a name that is fit for a file."""
    return {
        re.sub(r"[^a-z0-9]+", "-", f"{section.anchor} {block.title}".lower()).strip("-"): block
        for section in page_of(saved, analyses).sections
        for block in section.blocks
        if isinstance(block, Chart)
    }


def page_of(saved: SavedResult, analyses: Iterable[Analysis]) -> Page:
    try:
        return _page_of(Contents(saved), analyses)
    except KeyError as error:
        raise InputError(saved.path, f"a key or a column that Harary writes is missing: {error}") from error


def _page_of(contents: Contents, analyses: Iterable[Analysis]) -> Page:
    summary = contents.summary
    if "diff" in summary:
        return changes.page_of(contents)
    held = [analysis for analysis in analyses if analysis.name in summary["analyses"]]
    if "partitions" in summary:
        return partitions.page_of(contents, held)
    found = [section for analysis in held for section in analysis.sections(contents)]
    if "nodes" not in summary["tables"]:
        return Page("Comparison of graphs", "", [*found, provenance.run_section(summary)])
    graph = summary["graph"]
    size = (
        f"{vertices(graph['nodes'])} and {counted(graph['edges'], 'edge')}, "
        f"{percent(graph['negative_edges'], graph['edges'])} of them negative."
    )
    picture = network.section(contents, next((each.groups for each in reversed(found) if each.groups), None))
    sections = [provenance.input_section(summary), picture, *found, provenance.run_section(summary)]
    return Page(PurePath(summary["input"]["path"]).name, size, list(filter(None, sections)))
