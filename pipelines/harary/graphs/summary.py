"""Says in words what was detected in an input, and what cleaning did to it."""

from typing import Any

from ..core.graph import SignedGraph
from ..core.messages import printable

# Each count's phrase, for one and for many.
COUNTS = {
    "rows": ("row read", "rows read"),
    "bad_rows": ("unreadable row skipped", "unreadable rows skipped"),
    "out_of_range": ("weight outside -1..1 dropped", "weights outside -1..1 dropped"),
    "zero_rows": ("row of weight zero", "rows of weight zero"),
    "dropped_zeros": ("zero dropped", "zeros dropped"),
    "loops": ("loop dropped", "loops dropped"),
    "repeated_rows": ("repeated row merged", "repeated rows merged"),
    "conflicting_pairs": ("pair with both signs", "pairs with both signs"),
    "dropped_pairs": ("pair dropped", "pairs dropped"),
    "zero_entries": ("stored zero taken as no edge", "stored zeros taken as no edge"),
    "rows_of_other_relations": ("row of another relation skipped", "rows of other relations skipped"),
    "title_lines": ("title line skipped", "title lines skipped"),
    "repeated_headers": ("repeated header skipped", "repeated headers skipped"),
    "multiline_rows": ("row of several lines", "rows of several lines"),
    "comment_lines": ("comment line", "comment lines"),
    "empty_rows": ("empty row", "empty rows"),
}


def describe(graph: SignedGraph) -> str:
    """What was detected and what cleaning did, as `harary inspect` prints it."""
    origin = graph.origin
    sections = {
        "Detected": {key.replace("_", " "): plain_value(value) for key, value in origin.detected.items()},
        "Cleaning": {count_phrase(key, 2): f"{count:,}" for key, count in origin.counts.items()},
        "Graph": {
            "vertices": f"{graph.node_count:,}",
            "edges": f"{graph.edge_count:,}",
            "negative edges": f"{graph.negative_edge_count:,}",
            "components": f"{graph.summary['components']:,}",
        },
    }
    width = max(len(label) for section in sections.values() for label in section)
    lines = [origin.name]
    for title, section in sections.items():
        lines += ["", title, *(f"  {label:<{width}}  {text}" for label, text in section.items())]
    return printable("\n".join(lines))


def cleaning_line(graph: SignedGraph) -> str:
    """The graph's size, and every count of reading and cleaning that is not zero, in one line."""
    counts = graph.origin.counts.items()
    steps = ", ".join(f"{count:,} {count_phrase(key, count)}" for key, count in counts if count)
    vertices = f"{graph.node_count:,} {'vertex' if graph.node_count == 1 else 'vertices'}"
    edges = f"{graph.edge_count:,} edge{'s' * (graph.edge_count != 1)}"
    size = f"{vertices}, {edges} ({graph.negative_edge_count:,} negative)"
    return f"{size}; {steps}" if steps else size


def count_phrase(key: str, count: int) -> str:
    return COUNTS[key][count != 1] if key in COUNTS else key.replace("_", " ")


def plain_value(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {plain_value(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(plain_value, value))
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return str(value).replace("\n", r"\n")
