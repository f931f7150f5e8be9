"""Reads a file by graphB+'s rules: a first line that is skipped, then rows of three integers and commas.

graphB+ stops without a word at a row that it cannot read; here that is an error.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.device import Device

from ..core.arrays import arrow, flags_of, whole
from ..core.errors import InputError
from ..core.graph import SignedGraph
from ..core.messages import warn
from ..core.options.reading import ReadOptions
from ..core.paths import Given, name_of
from ..io.edge_list import Columns, EdgeList, excerpt
from ..io.formats.text.blocks import TextFile
from ..io.formats.text.dialect import Dialect
from ..io.formats.text.reader import read_delimited
from ..io.formats.text.records import Syntax
from ..io.source import Source
from .building import build_graph, build_log

DIALECT = Dialect(Syntax(",", "", ""), Columns(0, 1, 2), width=None)
OPTIONS = ReadOptions.parse(
    {"duplicates": "first", "zeros": "positive", "skip_lines": 1, "decimal": "point", "reader": "arrow"}
)


def read_graphbplus(path: Given, source: Source, device: Device) -> SignedGraph:
    (_, listed), *others = source.each(lambda file: read_delimited(TextFile(file, OPTIONS), OPTIONS, DIALECT))
    if others:
        raise InputError(path, f"names {len(others) + 1} files, and graphB+'s input is one")
    listed = _within_range(listed)
    graph = build_graph(build_log(name_of(path), listed, OPTIONS, device))
    origin = replace(graph.origin, warnings=tuple(listed.warnings))
    for message in origin.warnings:
        warn(message)
    return replace(graph, origin=origin)


def _within_range(listed: EdgeList) -> EdgeList:
    """`listed` with integer ids, less the rows whose weight is outside -1..1."""
    assert listed.value is not None
    source, target = _integers(listed, listed.source), _integers(listed, listed.target)
    for row in np.flatnonzero(listed.value != np.round(listed.value))[:1].tolist():
        raise listed.place_of(row).error(
            f"the weight {listed.value[row]} is not an integer, as graphB+ requires"
        )
    kept = np.abs(listed.value) <= 1
    listed.counts["out_of_range"] = dropped = len(kept) - int(kept.sum())
    if dropped and not kept.any():
        raise InputError(listed.place_of(0).file, "has no edges: every weight is outside -1..1")
    warnings = [f"Rows dropped, as by graphB+, for a weight outside -1..1: {dropped:,}."] if dropped else []
    return EdgeList(
        source.filter(arrow(kept)),
        target.filter(arrow(kept)),
        listed.value[kept],
        detected={"format": "graphbplus"},
        counts=listed.counts,
        warnings=warnings,
    )


def _integers(listed: EdgeList, ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """`ids` as C reads them, to which 007 and +7 are 7."""
    if pa.types.is_integer(ids.type):
        return ids
    is_integer = flags_of(whole(pc.match_substring_regex(ids, r"^[+-]?0*[0-9]{1,18}$")))
    for row in np.flatnonzero(~is_integer)[:1].tolist():
        raise listed.place_of(row).error(
            f"the id {excerpt(ids[row].as_py())} is not an integer, as graphB+ requires"
        )
    return pc.ascii_ltrim(ids, "+").cast(pa.int64())
