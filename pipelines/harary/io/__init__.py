"""Reading: from a path, a glob, a folder or an object in memory to a `SignedGraph`.

A file's bytes are decompressed (`streams`), recognised (`formats`) and read into an `EdgeList`, as an object
is (`exchange`). Then `building` numbers the vertices and cleans the rows.
"""

import importlib
import os
import sys
from dataclasses import replace
from typing import Any

import pyarrow as pa

from harary_kernels.runtime.device import CPU, GPU, Device

from ..core.devices import INSTALL_HINT
from ..core.errors import UsageError
from ..core.graph import SignedGraph
from ..core.messages import warn
from ..core.options.reading import ReadOptions
from .building import build_graph
from .exchange.importing import count_rows, kind_of, read_object
from .files import checksum_in_background, checksum_of, find_files
from .formats import check_file, parquet, read_file
from .joining import join_files
from .limits import MAX_ROWS
from .streams import InputFile, open_files
from .summary import cleaning_line, describe
from .text.reader import arrow_threads

__all__ = ["check", "checksum", "cleaning_line", "describe", "device_of_source", "estimate_rows", "read"]

# Arrow parses about this many rows, on each of its threads, in the time that cuDF needs to start and do so.
ROWS_PER_THREAD_FOR_CUDF = 7_000_000
FILES_SAMPLED = 8


def read(source: Any, options: ReadOptions, device: Device) -> SignedGraph:
    """The cleaned graph of `source`, on `device`."""
    graph = (_read_files if _is_path(source) else _read_object)(source, options, device)
    pa.default_memory_pool().release_unused()
    for message in graph.origin.warnings:
        warn(message)
    return graph


def check(source: Any, options: ReadOptions) -> dict[str, Any]:
    """What the start of `source` shows, without reading the rest."""
    if not _is_path(source):
        return {"format": kind_of(source)}
    files = open_files(find_files(source))
    return check_file(files[0], options) | ({"files": len(files)} if len(files) > 1 else {})


def checksum(source: str | os.PathLike[str]) -> str:
    """The `Origin.checksum` that reading `source` would give."""
    return checksum_of(find_files(source))


def estimate_rows(source: Any) -> int:
    """About how many rows `source` has, judging by the starts of a few of its files."""
    if not _is_path(source):
        return count_rows(source)
    paths = find_files(source)
    sampled = paths[:: -(-len(paths) // FILES_SAMPLED)]
    rows = sum(map(_estimate_rows_of, open_files(sampled)))
    all_bytes, sampled_bytes = (sum(path.stat().st_size for path in each) for each in (paths, sampled))
    return rows * all_bytes // max(sampled_bytes, 1)


def device_of_source(source: Any) -> Device | None:
    """The GPU for an object that lives there; None for anything that can be read on either device."""
    return GPU if not _is_path(source) and kind_of(source) in ("cuDF frame", "cuGraph graph") else None


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _read_files(source: str | os.PathLike[str], options: ReadOptions, device: Device) -> SignedGraph:
    paths = find_files(source)
    with checksum_in_background(paths) as digest:
        chosen = options.model_copy(update={"reader": _choose_reader(source, options, device)})
        listed = join_files([(file.name, read_file(file, chosen)) for file in open_files(paths)])
        graph = build_graph(os.fspath(source), listed, chosen, device)
        return replace(graph, origin=replace(graph.origin, checksum=digest.result()), options=options)


def _read_object(source: Any, options: ReadOptions, device: Device) -> SignedGraph:
    home = device_of_source(source)
    chosen = options.model_copy(
        update={"reader": "cudf" if home else _choose_reader(source, options, device)}
    )
    graph = build_graph(kind_of(source), read_object(source, chosen), chosen, home or device)
    return replace(graph.to(device), options=options)


def _choose_reader(source: Any, options: ReadOptions, device: Device) -> str:
    if options.reader == "cudf":
        if device == CPU:
            raise UsageError("reader cudf needs a GPU: give --device gpu, or --reader arrow")
        if problem := _cudf_problem():
            raise UsageError(f"reader cudf was asked for, but {problem}. {INSTALL_HINT}")
    if options.reader != "auto":
        return options.reader
    return "cudf" if device == GPU and _cudf_pays(source) and not _cudf_problem() else "arrow"


def _cudf_pays(source: Any) -> bool:
    if "cudf" in sys.modules:
        return True
    return (
        _is_path(source)
        and ROWS_PER_THREAD_FOR_CUDF * arrow_threads() < estimate_rows(source) < MAX_ROWS // 2
    )


def _cudf_problem() -> str | None:
    """Why cuDF cannot be used, or None if it can. It imports cuDF."""
    try:
        importlib.import_module("cudf")
    except Exception as error:  # a mismatch among its libraries raises almost anything
        return f"cuDF cannot be imported ({error})"
    return None


def _estimate_rows_of(file: InputFile) -> int:
    if parquet.is_parquet(file):
        return parquet.count_rows(file)
    lines = max(file.head.count(b"\n"), file.head.count(b"\r"), 1)
    return lines * file.estimate_bytes() // max(len(file.head), 1)
