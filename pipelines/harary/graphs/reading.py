"""Reads a `Source` into a log of numbered rows, or on into a cleaned graph, and issues its warnings."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import pyarrow as pa

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import CPU, GPU, Device, to_host

from ..core.errors import UsageError
from ..core.graph import SignedGraph
from ..core.memory import explaining_memory, require_memory
from ..core.messages import warn
from ..core.options.reading import ReadOptions
from ..io import Source
from ..io.source import LEAST_BYTES_PER_ROW
from .building import build_graph, build_log
from .logs import Log

Built = TypeVar("Built", SignedGraph, Log)

ROOM_PER_ROW = 400  # bytes. A log takes 16, and one partition may have all of its rows


def read(given: Any, options: ReadOptions, device: Device) -> SignedGraph:
    """The cleaned graph of anything that `Source` takes, on `device`."""
    with Source(given) as source:
        return read_graph(source, options, device)


def read_graph(source: Source, options: ReadOptions, device: Device) -> SignedGraph:
    """The cleaned graph of all rows of `source`, on `device`."""
    if isinstance(source.given, SignedGraph):
        return source.given.to(device)
    with _reading(source, device) as home:
        graph = build_graph(_numbered(source, options, (), device, home))
    return _finished(source, [graph.to(device)], options)[0]


def read_log(source: Source, options: ReadOptions, by: Sequence[str], device: Device) -> Log:
    """All rows of `source` with the keys `by`, numbered on `device`. They stay there if it has ample room."""
    if isinstance(source.given, SignedGraph):
        raise UsageError("this graph is already read and cleaned; to split it, give its file or table")
    with _reading(source, device) as home:
        log = _numbered(source, options, by, device, home)
        log = log.to(CPU if device == CPU or device.free_bytes() < ROOM_PER_ROW * len(log) else device)
    return _finished(source, [log], options)[0]


def read_apart(source: Source, options: ReadOptions, device: Device) -> list[SignedGraph]:
    """A graph for each file and archive member. That of a collection holds its graphs side by side."""
    if not source.files:
        return [read_graph(source, options, device)]
    graphs = source.read_each(
        options, lambda name, listed, chosen: build_graph(build_log(name, listed, chosen, device))
    )
    return _finished(source, graphs, options)


def checksum_of(graph: SignedGraph | Log) -> str:
    """The checksum of the graph's files, or for one that came from memory, of its ids and rows."""
    if graph.origin.checksum is not None:
        return graph.origin.checksum
    if isinstance(graph, SignedGraph) and graph.projection:
        graph = graph.projection.two_mode
    digest = hashlib.sha256(pa.record_batch([pa.concat_arrays([graph.ids])], ["id"]).serialize())
    columns = (
        list(graph.rows) if isinstance(graph, SignedGraph) else [graph.source, graph.target, graph.value]
    )
    for key in graph.keys if isinstance(graph, Log) else ():
        digest.update(repr(key.values.to_pylist()).encode())
        columns.append(key.codes)
    for column in columns if graph.time is None else [*columns, graph.time]:
        digest.update(to_host(column).data)
    return f"rows:{digest.hexdigest()}"


@contextmanager
def _reading(source: Source, device: Device) -> Iterator[Device]:
    """Yield the device on which the rows are numbered, and explain a lack of memory there."""
    home, work = GPU if source.is_on_gpu else device, f"reading {source.name}"
    require_memory(home, source.least_bytes(), work)
    with explaining_memory(home, work, source.likely_bytes()), home.pooled():
        yield home


def _numbered(source: Source, options: ReadOptions, by: Sequence[str], device: Device, home: Device) -> Log:
    chosen = source.with_reader(options, by, device)
    announce_first_use(home, "reading")
    listed = source.read(chosen)
    if home == CPU:  # where running out may end the process without a word
        require_memory(CPU, (LEAST_BYTES_PER_ROW - 24) * len(listed), f"reading {source.name}")
    return build_log(source.name, listed, chosen, home, by)


def issued(built: Built) -> Built:
    """`built`, once the warnings of its origin are issued."""
    for message in built.origin.warnings:
        warn(message)
    return built


def _finished(source: Source, built: list[Built], options: ReadOptions) -> list[Built]:
    pa.default_memory_pool().release_unused()
    built, checksum = list(map(issued, built)), source.checksum() if source.has_checksum else None
    return [replace(each, origin=replace(each.origin, checksum=checksum), options=options) for each in built]
