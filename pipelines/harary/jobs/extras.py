"""The report and the exports: files made from the finished tables, and made again when those change."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ..core.errors import UsageError
from ..core.graph import GRAPH_COLUMNS
from ..core.options.output import FIGURE_FORMATS
from ..core.paths import Location
from ..storage.checksums import checksum_of_file
from ..storage.files import replacing
from ..storage.folder import OutputFolder, open_folder
from ..storage.parquet import written_by_harary
from ..storage.saved import EXTRAS, SHARED, SavedResult
from .registry import ANALYSES

FIGURE = "figure-"


def add_extras(folder: OutputFolder, kinds: Iterable[str], repair: bool) -> None:
    """Write those files of `kinds` that the folder lacks. One that was changed needs `repair`."""
    for kind in sorted(kinds):
        writers, summary = _writers(kind, folder.saved), folder.saved.summary
        folder.claim(writers)
        for name in () if repair else sorted(folder.changed_extras & writers.keys()):
            raise UsageError(
                f"{folder.path / name} is damaged, or was changed. Use --overwrite to replace it."
            )
        if not folder.own >= writers.keys() or kind not in summary.get("extras", ()):
            folder.publish(summary | {"extras": summary.get("extras", {}) | {kind: list(writers)}})
        stored = summary.get("extra_checksums", {})
        checksums = dict(stored)
        for name, write in writers.items():
            file = folder.path / name
            if not file.exists() or name in folder.changed_extras:
                with replacing(file) as draft:
                    write(draft)
                    checksums[name] = checksum_of_file(draft)
        if checksums != stored:
            folder.publish(folder.saved.summary | {"extra_checksums": checksums})


def orphans_in(folder: Location) -> dict[str, list[str]]:
    """By kind, the tables and extras that no summary may account for. They are known by how they start."""
    declared = {
        table: columns for each in ANALYSES.values() for table, columns in each.columns.items()
    } | GRAPH_COLUMNS
    tables = [table for table in declared if written_by_harary(folder / f"{table}.parquet")]
    optional = ("part", "parts", "root_part", "flipped")
    starts = {
        f"{table}.csv": "".join(f"(?:,?{name}){'?' * (name in optional)}" for name in columns) + "\\b"
        for table, columns in declared.items()
        if table in tables or table in SHARED
    }
    starts |= {
        "report.html": r"(?s).*<title>[^<]*Harary",
        "graph.graphml": r'(?s).*<key id="label".*"signed_weight"',
    }

    def is_own(name: str) -> bool:
        with suppress(OSError, KeyError), (folder / name).open("rb") as file:
            return bool(re.match(starts[name], file.read(1 << 16).decode(errors="replace")))
        return False

    found = {kind: list(filter(is_own, file_names(kind, declared))) for kind in EXTRAS}
    for kind in FIGURE_FORMATS:
        found[kind] = [
            file.name for file in folder.glob(f"{FIGURE}*.{kind}") if b"Harary figure" in file.read_bytes()
        ]
    return {"parquet": [f"{table}.parquet" for table in tables]} | found if tables else {}


def make_extra(kind: str, saved: SavedResult, elsewhere: Location | None, overwrite: bool) -> list[Location]:
    """Write one kind of file for `saved`: into its own folder, or into the folder `elsewhere`."""
    writers = _writers(kind, saved)
    if not writers and kind not in FIGURE_FORMATS:
        raise UsageError(f"{saved.path} holds no table to export")
    if elsewhere is None or elsewhere.resolve() == saved.path.resolve():
        with open_folder(saved.path) as folder:
            add_extras(folder, [kind], overwrite)
        return [saved.path / name for name in writers]
    for name in writers:
        if (elsewhere / name).exists() and not overwrite:
            raise UsageError(f"{elsewhere / name} exists. Use --overwrite to replace it.")
    for name, write in writers.items():
        with replacing(elsewhere / name) as draft:
            elsewhere.mkdir(parents=True, exist_ok=True)
            write(draft)
    return [elsewhere / name for name in writers]


def file_names(kind: str, tables: Iterable[str]) -> list[str]:
    """Those that are known beforehand. Which figures there are depends on the results."""
    if kind in FIGURE_FORMATS:
        return []
    return {"report": ["report.html"], "graphml": ["graph.graphml"]}.get(kind) or [
        f"{name}.csv" for name in tables
    ]


def _writers(kind: str, saved: SavedResult) -> dict[str, Callable[[Path], None]]:
    """For each file of one kind, by name, the function that writes it to a path."""
    if kind in FIGURE_FORMATS:
        from ..report import charts_of

        charts = charts_of(saved, ANALYSES.values())
        return {
            f"{FIGURE}{name}.{kind}": partial(_write_figure, each.image, kind)
            for name, each in charts.items()
        }
    if kind == "graphml" and "edges" not in saved.table_names:
        raise UsageError(f"{saved.path} holds a comparison, not a graph, so it has no GraphML form")
    if kind == "graphml" and "partitions" in saved.summary:
        raise UsageError(f"{saved.path} holds many graphs, and GraphML holds one. Export it as csv")
    return {
        name: partial(_write, kind, saved, Path(name).stem) for name in file_names(kind, saved.table_names)
    }


def _write_figure(image: Any, kind: str, path: Path) -> None:
    path.write_bytes(image.render(kind))


def _write(kind: str, saved: SavedResult, table: str, path: Path) -> None:
    if kind == "report":
        from ..report import write_report

        return write_report(saved, ANALYSES.values(), path)
    from ..storage.export import write_csv, write_graphml

    return write_graphml(saved, path) if kind == "graphml" else write_csv(saved.table(table), path)
