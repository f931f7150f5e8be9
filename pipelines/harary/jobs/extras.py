"""The report and the exports: files made from the finished tables, and made again when those change."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ..core.errors import UsageError
from ..storage.files import replacing
from ..storage.folder import OutputFolder, files_of, open_folder
from ..storage.saved import SavedResult
from .registry import ANALYSES


def add_extras(folder: OutputFolder, kinds: Iterable[str]) -> None:
    """Write those files of `kinds` ("report", "csv", "graphml") that the folder lacks."""
    saved = folder.saved
    for kind in sorted(kinds):
        writers = _writers(kind, saved)
        folder.claim(writers)
        own = files_of(folder.summary)
        if not own >= writers.keys():
            summary = folder.saved.summary
            folder.publish(summary | {"extras": summary.get("extras", {}) | {kind: list(writers)}})
        for name, write in writers.items():
            if not (folder.path / name).exists():
                with replacing(folder.path / name) as draft:
                    write(draft)


def make_extra(kind: str, saved: SavedResult, elsewhere: Path | None, overwrite: bool) -> list[Path]:
    """Write one kind of file for `saved`: into its own folder, or into the folder `elsewhere`."""
    writers = _writers(kind, saved)
    if not writers:
        raise UsageError(f"{saved.path} holds no table to export")
    if elsewhere is None or elsewhere.resolve() == saved.path.resolve():
        with open_folder(saved.path) as folder:
            add_extras(folder, [kind])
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
    return {"report": ["report.html"], "graphml": ["graph.graphml"]}.get(kind) or [
        f"{name}.csv" for name in tables
    ]


def _writers(kind: str, saved: SavedResult) -> dict[str, Callable[[Path], None]]:
    """For each file of one kind, by name, the function that writes it to a path."""
    if kind == "graphml" and "edges" not in saved.table_names:
        raise UsageError(f"{saved.path} holds a comparison, not a graph, so it has no GraphML form")
    return {
        name: partial(_write, kind, saved, Path(name).stem) for name in file_names(kind, saved.table_names)
    }


def _write(kind: str, saved: SavedResult, table: str, path: Path) -> None:
    if kind == "report":
        from ..report import write_report

        return write_report(saved, ANALYSES.values(), path)
    from ..storage.export import write_csv, write_graphml

    return write_graphml(saved, path) if kind == "graphml" else write_csv(saved.table(table), path)
