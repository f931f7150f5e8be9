"""The file formats, recognised by their content.

To add one, write a module with `recognises(text, options) -> bool` and `read(text, options) -> EdgeList`,
and list it in `FORMATS`. Vertices that no row names go in `EdgeList.vertices`.
"""

from typing import Any, Protocol

from ...core.errors import InputError
from ...core.options.base import reject_unknown
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..open import InputFile
from . import (
    arrays,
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


class Format(Protocol):
    def recognises(self, text: TextFile, options: ReadOptions) -> bool: ...
    def read(self, text: TextFile, options: ReadOptions) -> EdgeList: ...


# Tried in this order; the last takes whatever is left.
FORMATS: dict[str, Format] = {
    "parquet": parquet,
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
BINARY = ("parquet", "numpy")


def read_file(file: InputFile, options: ReadOptions, several: bool = False) -> EdgeList:
    """With `several`, the file may be a collection of graphs."""
    text = TextFile(file, options)
    with parquet.explaining_damage(file, options):
        name = _format_of(text, options)
        listed = FORMATS[name].read(text, options)
    if options.relation is not None and "relation" not in listed.detected:
        raise InputError(text.name, "has no relations or named matrices for --relation to choose from")
    if not several and listed.sizes is not None and len(listed.sizes) > 1:
        cause = (
            f"holds {len(listed.sizes):,} graphs; sort them with `harary classes`, where --hash adds their "
            "canonical hashes, or save one line as a file"
        )
        raise InputError(text.name, cause)
    listed.detected = _outline(name, file) | listed.detected
    return listed


def check_file(file: InputFile, options: ReadOptions) -> dict[str, Any]:
    """What the start of `file` shows: its format and, for a table, its columns."""
    text = TextFile(file, options)
    with parquet.explaining_damage(file, options):
        name = _format_of(text, options)
        detect = getattr(FORMATS[name], "detect", None)
        return _outline(name, file) | (detect(text, options) if detect else {})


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
