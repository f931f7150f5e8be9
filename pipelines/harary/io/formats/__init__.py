"""The file formats, recognised by their content.

To add one, write a module with `recognises(text, options) -> bool` and `read(text, options) -> EdgeList`,
and list it in `FORMATS`. Vertices that no row names go in `EdgeList.vertices`. A format whose columns have to
be found is a `Table`: it is detected once for all parts of an input, and each part is only parsed.
"""

from typing import Any, NamedTuple, Protocol

from ...core.errors import InputError
from ...core.options.base import reject_unknown
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..open import InputFile
from . import (
    arrays,
    arrow_files,
    dimacs,
    edges,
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


class Table(Protocol):
    def detect(self, text: TextFile, options: ReadOptions) -> Any:
        """The file's schema, which has `described()`."""

    def reuse(self, text: TextFile, options: ReadOptions, schema: Any) -> Any:
        """Another file's `schema` as it holds for this one, or None if a glance leaves that in doubt."""

    def read(self, text: TextFile, options: ReadOptions, schema: Any) -> EdgeList: ...


class Detection(NamedTuple):
    """All that parsing needs beside the bytes. It can be pickled."""

    format: str
    schema: Any  # None unless the format is a `Table`
    options: ReadOptions


# Tried in this order; the last takes whatever is left.
FORMATS: dict[str, Any] = {
    "parquet": parquet,
    "orc": arrow_files,
    "feather": arrow_files,
    "numpy": arrays,
    "matlab": arrays,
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
    "edges": edges,
}
TABLES: dict[str, Table] = {"parquet": parquet, "json-lines": json_lines, "edges": edges}
BINARY = ("parquet", "orc", "numpy")


def detect(text: TextFile, options: ReadOptions, earlier: Detection | None = None) -> Detection:
    """How to parse `text`. `earlier` is that of another part of the same input."""
    with parquet.explaining_damage(text.file, options):
        is_alike = earlier and earlier.schema and earlier.options == options
        if earlier and is_alike and (schema := TABLES[earlier.format].reuse(text, options, earlier.schema)):
            return earlier._replace(schema=schema)
        name = _format_of(text, options)
        return Detection(name, TABLES[name].detect(text, options) if name in TABLES else None, options)


def parse(text: TextFile, detection: Detection, several: bool = False) -> EdgeList:
    """With `several`, the file may be a collection of graphs."""
    name, schema, options = detection
    with parquet.explaining_damage(text.file, options):
        listed = (
            TABLES[name].read(text, options, schema) if name in TABLES else FORMATS[name].read(text, options)
        )
    if options.relation is not None and "relation" not in listed.detected:
        raise InputError(text.name, "has no relations or named matrices for --relation to choose from")
    if not several and listed.sizes is not None and len(listed.sizes) > 1:
        cause = (
            f"holds {len(listed.sizes):,} graphs; sort them with `harary classes`, where --hash adds their "
            "canonical hashes, or save one line as a file"
        )
        raise InputError(text.name, cause)
    listed.detected = _outline(name, text.file) | listed.detected
    return listed


def check_file(file: InputFile, options: ReadOptions) -> dict[str, Any]:
    """What the start of `file` shows: its format and, for a table, its columns."""
    text = TextFile(file, options)
    name, schema, _ = detect(text, options)
    encoding = {"encoding": text.encoding or "utf-8"} if name == "edges" else {}
    return _outline(name, file) | encoding | (schema.described() if schema else {})


def _format_of(text: TextFile, options: ReadOptions) -> str:
    if options.format in ("edges", "matrix"):  # these also say what a binary table holds
        return next((name for name in BINARY if FORMATS[name].recognises(text, options)), options.format)
    if options.format is not None:
        reject_unknown([options.format], FORMATS, kind="format")
        return options.format
    foreign.refuse_foreign(text)
    likely = (name for name in FORMATS if not (options.extra_columns and name in ("sif", "matrix")))
    name = next(name for name in likely if FORMATS[name].recognises(text, options))
    if name == "edges":
        foreign.refuse_lists(text, options)
    return name


def _outline(name: str, file: InputFile) -> dict[str, Any]:
    return {"format": name, "compression": ", ".join(file.compression) or None}
