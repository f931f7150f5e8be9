"""Reads the graphs to compare, onto one device."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from harary_kernels.runtime.device import Device

from ... import io
from ...core.devices import choose_device
from ...core.errors import HararyWarning, UsageError
from ...core.graph import SignedGraph
from ...core.messages import warn
from ...core.options.reading import ReadOptions
from ...io.building import build_graph
from ...io.collections import graph6
from ...io.files import find_files
from ...io.formats import FORMATS, check_file, read_file
from ...io.streams import InputFile, open_files
from ...io.text.blocks import TextFile
from .options import IsomorphicOptions

CPU_SECONDS_PER_ROW = 2e-7


class Input(NamedTuple):
    """One file or object. If it holds several graphs, `graph` is their union."""

    graph: SignedGraph
    sizes: np.ndarray  # the vertices of each graph
    reading: ReadOptions  # whose `duplicates` says how to merge its rows

    @property
    def name(self) -> str:
        return self.graph.origin.name


def read_inputs(
    sources: Sequence[Any], reading: ReadOptions, options: IsomorphicOptions, device: str, each_file: bool
) -> list[Input]:
    """With `each_file`, every file of a glob, a folder or an archive is an input, not a part of one."""
    chosen = choose_device(device, CPU_SECONDS_PER_ROW * sum(map(_estimate_rows, sources)))
    # The reader would take a row and its reverse for a repeat.
    lenient = options.directed and reading.duplicates == "error"
    parsing = reading.model_copy(update={"duplicates": None}) if lenient else reading
    inputs = []
    with _without_idle_warnings(options):
        for source in sources:
            for graph, sizes in _read(source, parsing, chosen, each_file):
                _warn_of_tiny_matrix(graph)
                inputs.append(Input(graph, sizes, reading if reading.duplicates else graph.options))
    if options.labels and len(options.labels) != len(inputs):
        raise UsageError(
            f"labels needs a table for each of the {len(inputs)} inputs, not {len(options.labels)}"
        )
    return inputs


def _estimate_rows(source: Any) -> int:
    return len(source.rows.sign) if isinstance(source, SignedGraph) else io.estimate_rows(source)


@contextmanager
def _without_idle_warnings(options: IsomorphicOptions) -> Iterator[None]:
    """Row order never matters here, an adjacency matrix needs no negative entry, and signs may be ignored."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Pairs with rows of both signs", HararyWarning)
        values = ": they run from 1 to 1[.] " if options.signs else ""
        warnings.filterwarnings("ignore", f"No value is negative{values}", HararyWarning)
        yield


def _warn_of_tiny_matrix(graph: SignedGraph) -> None:
    """Two or three columns are read as an edge list, even where they are square and hold only signs."""
    detected, rows = graph.origin.detected, len(graph.rows.sign)
    is_square = detected.get("format") == "edges" and rows == 2 + detected["signed"]
    if is_square and graph.options.format is None and set(graph.ids.to_pylist()) <= {-1, 0, 1}:
        warn(f"{graph.origin.name} is read as {rows} edges. If it is a matrix, give --format matrix.")


def _read(
    source: Any, reading: ReadOptions, device: Device, each_file: bool
) -> list[tuple[SignedGraph, np.ndarray]]:
    if each_file and isinstance(source, str | os.PathLike):
        return [_read_file(file, reading, device) for file in open_files(find_files(source))]
    graph = source.to(device) if isinstance(source, SignedGraph) else io.read(source, reading, device)
    return [(graph, np.array([graph.node_count]))]


def _read_file(file: InputFile, reading: ReadOptions, device: Device) -> tuple[SignedGraph, np.ndarray]:
    if FORMATS[check_file(file, reading)["format"]] is graph6:
        listed, sizes = graph6.read_collection(TextFile(file, reading), reading)
    else:
        listed, sizes = read_file(file, reading), None
    graph = build_graph(file.name, listed, reading, device)
    for message in graph.origin.warnings:
        warn(message)
    return graph, np.array([graph.node_count]) if sizes is None else sizes
