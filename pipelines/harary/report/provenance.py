"""What was read, what cleaning dropped, and how the results were made."""

from typing import Any

from ..graphs.summary import count_phrase, plain_value
from .page import Section, Table
from .wording import counted, number, percent

MOST_LINES = 30
CLEANING_OPTIONS = ("sign_map", "threshold", "zeros", "duplicates")
SPLIT_OPTIONS = ("by", "window", "step", "cumulative", "sweep")

Summary = dict[str, Any]


def input_section(summary: Summary) -> Section:
    read, graph = summary["input"], summary["graph"]
    counts = [
        (_sentence(count_phrase(key, 2)), number(count)) for key, count in read["counts"].items() if count
    ]
    negative = graph["negative_edges"]
    size = [
        ("Vertices", number(graph["nodes"])),
        ("Positive edges", number(graph["edges"] - negative)),
        ("Negative edges", number(negative)),
        ("Connected components", number(graph["components"])),
    ]
    if joined := summary.get("attributes"):
        size.append(("Vertices with attributes", number(joined["matched"])))
    caption = _cleaning_caption(read["counts"].get("rows"), graph["edges"])
    if side := summary["config"]["input"].get("project"):
        caption = f"The rows have two kinds of vertex. The graph ties the {side}s by how far they agree."
    blocks = [
        Table("Reading and cleaning", caption, (), counts),
        Table("The graph after cleaning", "Edges have no direction, and a pair has at most one.", (), size),
    ]
    return Section("input", "What was read", "", blocks, notes=read["warnings"][:MOST_LINES])


def _cleaning_caption(rows: int | None, edges: int) -> str:
    if not rows:
        return ""
    if rows == edges:
        return "Every row became an edge."
    return f"{counted(rows - edges, 'row')} ({percent(rows - edges, rows)}) made no new edge."


def run_section(summary: Summary) -> Section:
    run: dict[str, Any] = {
        name: _settings(settings) for name, settings in summary["config"]["analyses"].items()
    }
    if split := {key: value for key in SPLIT_OPTIONS if (value := summary["config"].get(key))}:
        run["partitions"] = _settings(split)
    devices = sorted({record.get("device", summary["device"]) for record in summary["analyses"].values()})
    run |= {"device": devices, "version": f"Harary {summary['versions']['harary']}"}
    tables = [f"{name}.parquet" for name in summary["tables"]]
    blocks = [_pairs("Settings", run | {"tables": tables})]
    if "graph" in summary:
        read, options = summary["input"], summary["config"]["input"]
        shown = CLEANING_OPTIONS + ("min_abs",) * bool(options.get("min_abs"))
        if options.get("project"):
            shown += ("project", "min_common")
            shown += ("backbone", "significance") if options["backbone"] else ("agreement_threshold",)
        cleaning = _settings({key: options[key] for key in shown})
        blocks.append(
            _pairs(
                "Input",
                {
                    "path": read["path"],
                    **read["detected"],
                    "cleaning": cleaning,
                    "checksum": read["checksum"],
                },
            )
        )
    lead = "The tables beside this page hold every row, and summary.json holds every setting."
    return Section("run", "How this was made", lead, blocks)


def _settings(settings: dict[str, Any]) -> str:
    return plain_value(
        {key.replace("_", " "): value for key, value in settings.items() if value not in (None, [])}
    )


def _pairs(title: str, values: dict[str, Any]) -> Table:
    rows = [(_sentence(key), plain_value(value)) for key, value in values.items() if value is not None]
    return Table(title, "", (), rows[:MOST_LINES], text_columns=2)


def _sentence(label: str) -> str:
    return label[:1].upper() + label[1:].replace("_", " ")
