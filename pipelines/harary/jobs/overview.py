"""One table across the inputs of a batch, with each one's headline figures."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pyarrow as pa

from ..core.columns import Column, to_arrow
from ..storage.saved import SavedResult
from .job import Job
from .registry import ANALYSES


def overview_table(
    job: Job, results: Mapping[str, SavedResult], failures: Mapping[str, str], stale: Collection[str]
) -> pa.Table:
    """A row for each input. The figures are the numbers and flags of the sections of its summary."""
    names = [str(entry.name) for entry in job.inputs]
    figures = [_figures(results[name].summary) if name in results else {} for name in names]
    keys = dict.fromkeys(key for row in figures for key in row)
    columns = {
        "input": Column(_texts(names), "The input's name, which is also its folder"),
        "path": Column(_texts(entry.resolved().get("path") for entry in job.inputs), "What was read"),
        "failed": Column(
            pa.array([name in failures for name in names]), "Whether the input failed in the last run"
        ),
        "error": Column(_texts(map(failures.get, names)), "Why it failed"),
    }
    for key in keys:
        column = Column(pa.array([row.get(key) for row in figures]), f"{key} in the input's summary.json")
        columns[column_name(key.removeprefix("graph."))] = column
    if any(flags := [name in stale for name in names]):
        columns["stale"] = Column(pa.array(flags), "Whether its folder holds the results of other contents")
    return to_arrow(columns)


def _texts(texts: Iterable[str | None]) -> pa.Array:
    """Arrow holds only UTF-8, which the name of a file need not be."""
    return pa.array([text and text.encode(errors="backslashreplace") for text in texts], pa.string())


def column_name(figure: str) -> str:
    return figure.replace(".", "_").replace("-", "_")


def figures_of(section: Mapping[str, Any], texts: Collection[str] = ()) -> dict[str, Any]:
    """The numbers, flags and `texts` of a summary's section. A dot leads into a mapping or a list."""
    figures: dict[str, Any] = {}
    for key, value in section.items():
        value = dict(enumerate(value)) if isinstance(value, list) else value
        if isinstance(value, Mapping):
            figures |= {f"{key}.{inner}": each for inner, each in figures_of(value).items()}
        elif isinstance(value, int | float) or (key in texts and value is not None):
            figures[key] = value
    return figures


def _figures(summary: dict[str, Any]) -> dict[str, Any]:
    texts = {name: analysis.text_figures for name, analysis in ANALYSES.items() if name in summary}
    return {
        f"{section}.{key}": value
        for section in ["graph", *summary["analyses"]]
        for key, value in figures_of(summary[section], texts.get(section, ())).items()
    }
