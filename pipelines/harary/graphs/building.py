"""Builds a `Log` from an `EdgeList` by numbering it, and a `SignedGraph` from a log by cleaning it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import CPU, Array, Device, device_of, to_host

from ..core.arrays import numbers_of, text_array
from ..core.columns import described, to_arrow
from ..core.errors import InputError
from ..core.graph import GRAPH_COLUMNS, Origin, Rows, SignedGraph, ValueRange
from ..core.many import ManyGraphs, starts_of
from ..core.options.reading import ReadOptions
from ..io.edge_list import BadRow, EdgeList, Place
from ..io.limits import MAX_ID_BYTES, MAX_ROWS, MAX_VERTICES
from ..io.table.keys import ranked_keys, take_times
from .cleaning import RepeatedPairError, apply_sign_map, clean, cleaner_of, weigh_rows
from .logs import Key, Log
from .modes import mixed_modes
from .numbering import Numbered, Ranker, number_vertices, rank_ids, rank_integers, with_text_ids
from .projection import members_of, project
from .signs import about_signs, range_of
from .warnings import about_conflicts, about_few_ids, about_rows, about_text_ids


def build_log(
    name: str, listed: EdgeList, options: ReadOptions, device: Device, by: Sequence[str] = ()
) -> Log:
    """The numbered rows of `listed`, which it uses up. Warnings wait in the origin to be issued."""
    time, keys = take_times(name, listed, options), []
    ids, part, source, target = number_rows(name, listed, options, device)
    for key in by if len(listed) else ():
        index = options.extra_columns.index(key)
        own = listed.extra_names[index] if key.isdigit() else key
        keys.append(_key(name, own, listed.extra[index], device))
    value, unmapped = _mapped_values(name, listed, options, device)
    values = range_of(value) if listed.value is not None and len(value) else None
    origin, listed.value = _origin(name, listed, len(listed), ids, part, values, unmapped, options), None
    origin = about_ids(origin, ids, source, target, options)
    declares = listed.vertices is not None
    return Log(ids, part, source, target, value, time, keys, origin, options, listed.locate, declares)


def build_sample(name: str, listed: EdgeList, options: ReadOptions, rows: int, unmapped: int) -> Log:
    """The log of some `listed` rows that stand for this many, with the origin and id type of them all."""
    ids, part, source, target = number_rows(name, listed, options, CPU)
    ids, value = (
        ids.cast(_id_type(name, ids, listed, rows, options)),
        _mapped_values(name, listed, options, CPU)[0],
    )
    origin = _origin(
        name, listed, rows, ids, part, None if listed.value is None else range_of(value), unmapped, options
    )
    return Log(ids, part, source, target, value, None, [], origin, options, None)


def about_ids(origin: Origin, ids: pa.Array, source: Array, target: Array, options: ReadOptions) -> Origin:
    """`origin` with the warnings that need all of a graph's ids."""
    is_text = origin.detected["ids"] == "text" and not (origin.detected["bipartite"] or options.text_ids)
    warnings = [*origin.warnings, *(about_text_ids(ids) if is_text else ())]
    mixed = mixed_modes(origin.detected, source, target, options)
    return replace(
        origin, mixed_modes=mixed, warnings=(*warnings, *[f"In {origin.name}, {mixed}."] * bool(mixed))
    )


def build_graph(log: Log, vertex_starts: np.ndarray | None = None) -> SignedGraph:
    """The cleaned graph of `log`, projected if its options say so, with counts and warnings in its origin.

    `vertex_starts` parts a log of several graphs, each of which then has a projection of its own.
    A caller that keeps no reference to `log` lets its values go before the edges are made.
    """
    rows, origin = weigh_rows(log.source, log.target, log.value, log.options), log.origin
    log, options = replace(log, value=None), log.options
    min_abs = 0.0 if options.project else options.min_abs
    with explaining_cleaning(origin.name, log.place_of):
        edges, cleaned = clean(len(log.ids), rows, options, log.time, origin.detected.get("format"), min_abs)
    origin = replace(
        origin,
        detected=origin.detected | {"cleaner": cleaner_of(rows.source)},
        counts={"rows": len(log)} | cleaned | origin.counts,
        warnings=(*origin.warnings, *about_conflicts(cleaned["conflicting_pairs"], log.options)),
    )
    graph = SignedGraph(log.ids, log.part, rows, edges, origin, options, log.time)
    if not options.project:
        return graph
    return project(graph, np.array([0, graph.node_count]) if vertex_starts is None else vertex_starts)


def build_many(
    log: Log, vertex_starts: np.ndarray, row_starts: np.ndarray, positions: np.ndarray | None
) -> ManyGraphs:
    """The cleaned graphs of the partitions that stand side by side in `log`, on the device of its rows."""
    with device_of(log.source).pooled():
        union = build_graph(log, vertex_starts)
    if union.projection:
        vertex_starts = starts_of(members_of(union.projection.two_mode))[vertex_starts]
    return ManyGraphs(union, vertex_starts, row_starts, positions)


def merge_arcs(graph: SignedGraph, rows: Rows, time: np.ndarray | None) -> Rows:
    """Some `rows` of `graph`, merged by its rule for each ordered pair. Unlike in cleaning, loops stay."""
    vertices, origin = graph.node_count, graph.origin
    apart = rows._replace(target=rows.target + vertices)
    try:
        arcs, _ = clean(2 * vertices, apart, graph.options, time, origin.detected.get("format"))
    except OverflowError:
        raise InputError(origin.name, "a weight overflows a 64-bit float after the sum") from None
    except RepeatedPairError as error:
        ends = " and ".join(repr(graph.ids[int(end[error.args[0]])].as_py()) for end in rows[:2])
        raise InputError(origin.name, f"two rows join {ends}, which --duplicates error forbids") from None
    return Rows(arcs.source, arcs.target - vertices, arcs.weight, arcs.sign)


@contextmanager
def explaining_cleaning(name: str, place_of: Callable[[int], Place]) -> Iterator[None]:
    try:
        yield
    except OverflowError:
        raise InputError(name, "a weight overflows a 64-bit float after the threshold or the sum") from None
    except RepeatedPairError as error:
        earlier, later = map(place_of, error.args)
        raise later.error(f"repeats the pair of {earlier}, which --duplicates error forbids") from None


def _origin(
    name: str,
    listed: EdgeList,
    rows: int,
    ids: pa.Array,
    part: np.ndarray | None,
    values: ValueRange | None,
    unmapped: int,
    options: ReadOptions,
) -> Origin:
    counts = {"rows": rows, "bad_rows": len(listed.bad_rows), **+listed.counts}
    detected = listed.detected | {
        "signed": listed.value is not None,
        "ids": "integer" if pa.types.is_integer(ids.type) else "text",
        "bipartite": part is not None,
        "reader": "cudf" if options.reader == "cudf" else "arrow",
    }
    warnings = [
        *listed.warnings,
        *about_rows(listed.bad_rows, unmapped),
        *about_signs(values, options),
        *about_few_ids(ids, rows, detected, options),
    ]
    bad_rows = _bad_row_table(listed.bad_rows)
    return Origin(
        name, None, detected, counts, tuple(warnings), bad_rows, listed.sizes, listed.skipped, values
    )


def _key(source: str, name: str, column: pa.ChunkedArray, device: Device) -> Key:
    if not pa.types.is_signed_integer(column.type) or column.null_count:
        return Key(name, *ranked_keys(source, name, column))
    values, codes = rank_integers(
        [device.put(numbers_of(each), np.int64) for each in column.chunks if len(each)]
    )
    return Key(name, values.cast(column.type), to_host(codes))


def _ranker(options: ReadOptions) -> Ranker:
    if options.reader != "cudf":
        return rank_ids
    from . import cudf_numbering

    return cudf_numbering.rank_ids


def number_rows(name: str, listed: EdgeList, options: ReadOptions, device: Device) -> Numbered:
    if len(listed) > MAX_ROWS:
        raise InputError(name, f"has {len(listed):,} rows, and the limit is {MAX_ROWS:,}")
    announce_first_use(device, "reading")
    numbered = number_vertices(listed, options.bipartite or listed.bipartite, device, _ranker(options))
    _check_size(name, numbered.ids, listed)
    listed.source, listed.target = numbered.source, numbered.target  # frees the ids, which take the most room
    pa.default_memory_pool().release_unused()
    if options.text_ids:
        numbered = with_text_ids(numbered, device)
    return numbered._replace(
        ids=numbered.ids.cast(_id_type(name, numbered.ids, listed, len(listed), options))
    )


def _id_type(name: str, ids: pa.Array, listed: EdgeList, rows: int, options: ReadOptions) -> pa.DataType:
    """The input's own integer type, or Arrow's usual text type wherever a column of edges fits in it."""
    if pa.types.is_integer(ids.type):
        return listed.id_type or ids.type
    longest = pc.max(pc.binary_length(ids)).as_py()
    if longest > MAX_ID_BYTES:
        raise InputError(name, f"has an id that is longer than the limit of {MAX_ID_BYTES:,} bytes")
    edges = MAX_ROWS if options.project else rows  # ties may far outnumber the rows
    return pa.string() if longest * max(edges, len(ids)) < 2**31 else pa.large_string()


def _check_size(name: str, ids: pa.Array, listed: EdgeList) -> None:
    if len(ids) == 0:
        first = listed.bad_rows[0] if listed.bad_rows else None
        why = f": every row is unreadable, such as {first.place}: {first.cause}" if first else ""
        if not first and listed.counts["comment_lines"]:
            why = ", only comments; if its ids start with # or %, give --comments none"
        raise InputError(name, f"has no edges{why}")
    if len(ids) > MAX_VERTICES:
        raise InputError(name, f"has {len(ids):,} vertices, and the limit is {MAX_VERTICES:,}")


def _mapped_values(name: str, listed: EdgeList, options: ReadOptions, device: Device) -> tuple[Array, int]:
    if listed.value is None:
        if options.threshold or options.sign_map:
            raise InputError(name, "has no sign column for --threshold or --sign-map to act on")
        return device.xp.ones(len(listed)), 0
    value = device.put(listed.value, np.float64)
    return apply_sign_map(value, options.sign_map) if options.sign_map else (value, 0)


def _bad_row_table(bad_rows: list[BadRow]) -> pa.Table | None:
    if not bad_rows:
        return None
    columns = {
        "file": text_array([row.place.file for row in bad_rows]),
        "line": np.array([row.place.number for row in bad_rows], np.int64),
        "cause": text_array([row.cause for row in bad_rows]),
        "text": text_array([row.text for row in bad_rows]),
    }
    return to_arrow(described(columns, GRAPH_COLUMNS["bad_rows"]))
