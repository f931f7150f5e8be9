"""The file formats, recognised by their content.

To add one, write a module with `recognises(text, options) -> bool` and `read(text, options) -> EdgeList`,
and list it in `TEXTS`. Vertices that no row names go in `EdgeList.vertices`. A format whose columns have to
be found is also a `Table`: it is detected once for all parts of an input, and each part is only parsed.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ...core.errors import InputError
from ...core.options.base import reject_unknown
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..open import InputFile
from . import (
    arrays,
    arrow_files,
    dimacs,
    foreign,
    gml,
    graph6,
    graphml,
    json_lines,
    konect,
    matrix,
    matrix_market,
    multicut,
    pajek,
    parquet,
    printed,
    sif,
    ucinet,
)
from .text.blocks import TextFile
from .text.dialect import detect_dialect, reuse_dialect
from .text.reader import read_delimited


class Table(NamedTuple):
    detect: Callable[[TextFile, ReadOptions], Any]  # gives a schema, which has `described()`
    reuse: Callable[[TextFile, ReadOptions, Any], Any]  # another file's schema as it holds here, or None
    read: Callable[[TextFile, ReadOptions, Any], EdgeList]


class Detection(NamedTuple):
    """All that parsing needs beside the bytes. It can be pickled."""

    format: str
    schema: Any  # None unless the format is a `Table`
    options: ReadOptions


# The first bytes, and the module. A text may start with the gene ORC1 or PAR1, but holds no control codes.
BINARIES: dict[str, tuple[bytes, Any]] = {
    "parquet": (rb"PAR1(\x15|[^\0]*+\0|\Z)|PARE[^\0]*+\0", parquet),
    "orc": (rb"ORC[^\0-\x08]*+[\0-\x08]", arrow_files),
    "feather": (rb"ARROW1\0\0", arrow_files),
    "numpy": (rb"\x93NUMPY|PK\x03\x04", arrays),  # the only zip that reaches a format is one of arrays
    "matlab": (rb"MATLAB 5\.0", arrays),
}
# Tried in this order. Whatever is left is `edges`.
TEXTS: dict[str, Any] = {
    "graphml": graphml,
    "gml": gml,
    "ucinet": ucinet,
    "matrix-market": matrix_market,
    "konect": konect,
    "multicut": multicut,
    "pajek": pajek,
    "json-lines": json_lines,
    "networkx": printed,
    "dimacs": dimacs,
    "graph6": graph6,
    "sparse6": graph6,
    "sif": sif,
    "matrix": matrix,
}
TABLES = {
    "parquet": Table(parquet.detect, parquet.reuse, parquet.read),
    "json-lines": Table(json_lines.detect, json_lines.reuse, json_lines.read),
    "edges": Table(detect_dialect, reuse_dialect, read_delimited),
}
OF_ONE_MODE = ("gml", "dimacs", "graph6", "sparse6")


def detect(text: TextFile, options: ReadOptions, earlier: Detection | None = None) -> Detection:
    """How to parse `text`. `earlier` is that of another part of the same input."""
    is_alike = earlier and earlier.schema and earlier.options == options
    if earlier and is_alike and (schema := TABLES[earlier.format].reuse(text, options, earlier.schema)):
        return earlier._replace(schema=schema)
    name = _format_of(text, options)
    if options.bipartite and name in OF_ONE_MODE:
        raise InputError(text.name, "lists one set of vertices, so --bipartite does not apply")
    return Detection(name, TABLES[name].detect(text, options) if name in TABLES else None, options)


def parse(text: TextFile, detection: Detection, several: bool = False) -> EdgeList:
    """With `several`, the file may be a collection of graphs."""
    name, schema, options = detection
    if name in TABLES:
        listed = TABLES[name].read(text, options, schema)
    else:
        listed = (TEXTS.get(name) or BINARIES[name][1]).read(text, options)
    if options.relation is not None and "relation" not in listed.detected:
        raise InputError(text.name, "has no relations or named matrices for --relation to choose from")
    if not several and listed.sizes is not None and len(listed.sizes) > 1:
        cause = (
            f"holds {len(listed.sizes):,} graphs; sort them with `harary classes`, where --hash adds their "
            "canonical hashes, or save one line as a file"
        )
        raise InputError(text.name, cause)
    listed.detected = _outline(name, text) | listed.detected
    return listed


def check_file(file: InputFile, options: ReadOptions) -> dict[str, Any]:
    """What the start of `file` shows: its format and, for a table, its columns."""
    text = TextFile(file, options)
    name, schema, _ = detect(text, options)
    return _outline(name, text) | (schema.described() if schema else {})


def _format_of(text: TextFile, options: ReadOptions) -> str:
    if options.format not in (None, "edges", "matrix"):  # these two also say what a binary table holds
        reject_unknown([str(options.format)], [*BINARIES, *TEXTS, "edges"], kind="format")
        return str(options.format)
    binary = next((name for name, (start, _) in BINARIES.items() if re.match(start, text.file.head)), None)
    if name := binary or options.format:
        return name
    foreign.refuse_foreign(text)
    likely = (name for name in TEXTS if not (options.extra_columns and name in ("sif", "matrix")))
    name = next((name for name in likely if TEXTS[name].recognises(text, options)), "edges")
    if name == "edges":
        foreign.refuse_lists(text, options)
    return name


def _outline(name: str, text: TextFile) -> dict[str, Any]:
    encoding = {} if name in (*BINARIES, "graphml") else {"encoding": text.encoding or "utf-8"}
    return {"format": name, "compression": ", ".join(text.file.compression) or None, **encoding}
